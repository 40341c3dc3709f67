#include "wrappers/gl/backend/profile/counters.h"

#include "wrappers/gl/backend/inspect/resource_ids.h"

namespace stillframe::gl {

Counters::Counters(Replayer& replayer) : m_replayer(replayer) {
    const std::vector<ContextLayout>& contexts = replayer.file().layout().contexts;
    std::vector<Features> features;
    features.reserve(contexts.size());
    for (const ContextLayout& context : contexts)
        features.push_back(replayer.device().featuresOf(context.id));
    addSource(queryCounters(features));
    for (const auto& [extension, open] :
         {std::pair(amdExtension, &amdCounters), std::pair(intelExtension, &intelCounters)}) {
        for (std::size_t at = 0; at < contexts.size(); ++at) {
            if (!features[at].has(extension))
                continue;
            const ScopedContext able(replayer.device(), contexts[at].id);
            player::reportActivity("listing the driver's counters");
            addSource(open());
            clearErrors();
            break;
        }
    }
}

void Counters::addSource(const std::shared_ptr<CounterSource>& source) {
    const std::uint32_t firstPass = m_all.empty() ? 0 : m_all.back().pass + 1;
    for (std::size_t at = 0; at < source->counters().size(); ++at) {
        m_all.emplace_back(source->counters()[at]).pass += firstPass;
        m_origins.push_back({source, at});
    }
}

std::vector<player::CounterColumn> Counters::count(std::uint32_t first, std::uint32_t last,
                                                   const std::vector<std::uint32_t>& pass) {
    constexpr std::size_t drawsInABatch = 256;
    const CaptureFile& file = m_replayer.file();
    CounterSource& source = *m_origins[pass[0]].source;
    std::vector columns(pass.size(), player::CounterColumn(last + 1 - first));
    // Even if a replay fails, no result may be left to be written into columns that are gone.
    const ScopeExit collect([&] { source.collect(m_replayer.device().features()); });
    for (std::uint32_t draw = first; draw <= last; ++draw) {
        m_replayer.seekBefore(draw);
        const Features& features = m_replayer.device().features();
        std::vector<Cell> cells;
        for (std::size_t at = 0; at < pass.size(); ++at)
            if (const std::size_t counter = m_origins[pass[at]].counter;
                source.worksIn(features, counter))
                cells.push_back({counter, &columns[at][draw - first]});
        if (!cells.empty() && !m_replayer.inList()) {
            if (source.begin(cells)) {
                const ScopeExit end([&] { source.end(); });
                m_replayer.seekAfter(draw);
            } else if (cells.size() > 1) {
                return {};
            }
        }
        // A query belongs to its context.
        if (draw == last || draw % drawsInABatch == 0 ||
            file.draw(draw + 1).context != file.draw(draw).context)
            source.collect(features);
    }
    return columns;
}

} // namespace stillframe::gl
