// The part of Backend that counts and times.
#include "player/profile/portable_counters.h"
#include "wrappers/vk/backend/backend.h"
#include "wrappers/vk/backend/queries.h"
#include "wrappers/vk/backend/vendor_counters.h"

#include <chrono>

namespace stillframe::vk {
namespace {

using player::DrawId;
using player::Portable;

// In the order of VkQueryPipelineStatisticFlagBits.
constexpr std::array statistics{Portable::VerticesSubmitted,
                                Portable::PrimitivesSubmitted,
                                Portable::VsInvocations,
                                Portable::GsInvocations,
                                Portable::GsPrimitives,
                                Portable::ClipperInputPrimitives,
                                Portable::ClipperOutputPrimitives,
                                Portable::PsInvocations,
                                Portable::HsPatches,
                                Portable::DsInvocations,
                                Portable::CsInvocations};

std::vector<Portable> offeredBy(const Gpu& gpu) {
    std::vector<Portable> all{Portable::GpuTime, gpu.features.occlusionQueryPrecise != VK_FALSE
                                                     ? Portable::SamplesPassed
                                                     : Portable::AnySamplesPassed};
    if (gpu.features.pipelineStatisticsQuery != VK_FALSE)
        std::ranges::copy(statistics, std::back_inserter(all));
    std::ranges::sort(all.begin() + 2, all.end());
    return all;
}

// Timestamps between the draws of a pass say little, so each draw gets a pass of its own.
player::CounterColumn timeDraws(Replayer& replayer, const Survey& survey, DrawId first,
                                DrawId last) {
    const Queries stamps(replayer.gpu(), replayer.work().commands(), VK_QUERY_TYPE_TIMESTAMP,
                         2 * (last + 1 - first));
    for (DrawId draw = first; draw <= last; ++draw) {
        for (const std::uint32_t side : {0, 1}) {
            replayer.runTo(side == 0 ? survey.draws[draw].begin : survey.draws[draw].end, false);
            if (side == 0)
                replayer.prepare();
            replayer.stream().cut();
            stamps.stamp(replayer.work().commands(), 2 * (draw - first) + side);
        }
    }
    replayer.settle();
    player::CounterColumn times;
    for (DrawId draw = first; draw <= last; ++draw)
        times.push_back(replayer.wasLeftOut(survey.draws[draw].begin)
                            ? std::nullopt
                            : stamps.milliseconds(2 * (draw - first)));
    return times;
}

class DrawCounter {
public:
    DrawCounter(Replayer& replayer, const Survey& survey, DrawId first, DrawId last)
        : m_replayer(replayer), m_survey(survey), m_first(first) {
        for (DrawId draw = first; draw <= last; ++draw) {
            const Survey::DrawPlace& place = survey.places[draw];
            const std::uint32_t views =
                place.pass ? survey.passes[*place.pass].subpasses[place.subpass].viewMask : 0;
            m_starts.push_back(m_starts.back() + std::max(std::popcount(views), 1));
        }
        constexpr auto ofCompute = VK_QUERY_PIPELINE_STATISTIC_COMPUTE_SHADER_INVOCATIONS_BIT;
        VkCommandBuffer commands = replayer.work().commands();
        m_ofDraws.emplace_back(m_gpu, commands, VK_QUERY_TYPE_OCCLUSION, m_starts.back());
        if (m_gpu.features.pipelineStatisticsQuery != VK_FALSE) {
            constexpr auto type = VK_QUERY_TYPE_PIPELINE_STATISTICS;
            m_ofDraws.emplace_back(m_gpu, commands, type, m_starts.back(), ofCompute - 1);
            m_ofDispatches.emplace_back(m_gpu, commands, type, m_starts.back(), ofCompute);
        }
        for (DrawId draw = first; draw <= last; ++draw)
            if (!player::clearsOrCopies(survey.draws[draw].kind))
                measure(draw);
        replayer.settle();
    }

    std::optional<double> valueOf(Portable counter, DrawId draw) const {
        const player::Draw& span = m_survey.draws[draw];
        if (m_replayer.wasLeftOut(span.begin))
            return std::nullopt;
        const bool ofDispatch = counter == Portable::CsInvocations;
        if (span.kind != (ofDispatch ? player::DrawKind::Dispatch : player::DrawKind::Geometry))
            return 0;
        const std::uint32_t query = m_starts[draw - m_first];
        const std::uint32_t count = m_starts[draw + 1 - m_first] - query;
        if (ofDispatch)
            return m_ofDispatches.at(0).sum(query, count);
        if (const auto* known = std::ranges::find(statistics, counter); known != statistics.end())
            return m_ofDraws.at(1).sum(query, count, known - statistics.begin());
        const std::optional<double> passed = m_ofDraws[0].sum(query, count);
        return passed && counter == Portable::AnySamplesPassed ? std::min(*passed, 1.0) : passed;
    }

private:
    // lavapipe crashes if a query begins while a stage that has no pipeline has been given
    // constants. So only a dispatch is asked about its stage, and before its state is set.
    void measure(DrawId draw) {
        const bool dispatches = m_survey.draws[draw].kind == player::DrawKind::Dispatch;
        const std::deque<Queries>& pools = dispatches ? m_ofDispatches : m_ofDraws;
        const std::uint32_t query = m_starts[draw - m_first];
        m_replayer.runTo(m_survey.draws[draw].begin, false);
        m_replayer.prepare();
        if (dispatches)
            m_replayer.settle();
        VkCommandBuffer commands =
            dispatches ? m_replayer.work().commands() : m_replayer.stream().resume();
        const bool precise = m_gpu.features.occlusionQueryPrecise != VK_FALSE;
        for (const Queries& one : pools)
            m_gpu.call.CmdBeginQuery(commands, one.pool, query,
                                     precise && &one == &m_ofDraws[0] ? VK_QUERY_CONTROL_PRECISE_BIT
                                                                      : 0);
        m_replayer.runTo(m_survey.draws[draw].end, false);
        if (dispatches)
            m_replayer.stream().cut();
        for (const Queries& one : pools)
            m_gpu.call.CmdEndQuery(commands, one.pool, query);
    }

    Replayer& m_replayer;
    const Gpu& m_gpu = m_replayer.gpu();
    const Survey& m_survey;
    DrawId m_first;
    std::vector<std::uint32_t> m_starts{0};
    std::deque<Queries> m_ofDraws; // samples, and then any statistics
    std::deque<Queries> m_ofDispatches;
};

} // namespace

std::vector<protocol::Counter> Backend::counters() {
    std::vector<protocol::Counter> all;
    std::ranges::transform(offeredBy(replayer().gpu()), std::back_inserter(all),
                           player::portableCounter);
    std::ranges::copy(VendorCounters(replayer().gpu()).all(), std::back_inserter(all));
    return all;
}

std::vector<player::CounterColumn> Backend::count(DrawId first, DrawId last,
                                                  const std::vector<std::uint32_t>& counters) {
    std::vector<player::CounterColumn> columns;
    driving([&](Replayer& player) {
        const std::vector<Portable> offered = offeredBy(player.gpu());
        player.restart();
        if (counters.at(0) >= offered.size()) {
            std::vector<std::uint32_t> own = counters;
            for (std::uint32_t& one : own)
                one -= offered.size();
            columns = VendorCounters(player.gpu()).measure(player, m_survey, first, last, own);
            return;
        }
        std::vector<Portable> wanted(counters.size());
        std::ranges::transform(counters, wanted.begin(), [&](auto one) { return offered.at(one); });
        if (wanted[0] == Portable::GpuTime)
            return columns.push_back(timeDraws(player, m_survey, first, last));
        const DrawCounter counter(player, m_survey, first, last);
        columns.resize(wanted.size());
        for (std::size_t at = 0; at < wanted.size(); ++at)
            for (DrawId draw = first; draw <= last; ++draw)
                columns[at].push_back(counter.valueOf(wanted[at], draw));
    });
    return columns;
}

void Backend::testTimer(const std::function<void(const player::TimerTest&)>& use) {
    Replayer& player = replayer();
    const Gpu& gpu = player.gpu();
    if (gpu.timestampBits == 0)
        return;
    awaitIdle();
    OwnObjects own(gpu);
    VkBuffer buffer = own.buffer(64 << 20, VK_BUFFER_USAGE_TRANSFER_DST_BIT, false).handle;
    use([&](std::uint32_t load) {
        OwnWork& work = player.work();
        const Queries stamps(gpu, work.commands(), VK_QUERY_TYPE_TIMESTAMP, 2);
        stamps.stamp(work.commands(), 0);
        for (std::uint32_t turn = 0; turn < load; ++turn) {
            gpu.call.CmdFillBuffer(work.commands(), buffer, 0, VK_WHOLE_SIZE, turn);
            work.barrier();
        }
        stamps.stamp(work.commands(), 1);
        const auto start = std::chrono::steady_clock::now();
        work.finish();
        const std::chrono::duration<double, std::milli> wall =
            std::chrono::steady_clock::now() - start;
        return player::TimerReading{stamps.milliseconds(0).value_or(0), wall.count()};
    });
}

std::vector<player::FrameStep> Backend::listSteps() {
    using Role = player::FrameStep::Role;
    std::vector<player::FrameStep> steps;
    const std::vector<StoredCall>& calls = m_recording.file().calls();
    DrawId draw = 1;
    std::uint64_t line = 0;
    for (std::size_t position = 0; position < calls.size(); ++position) {
        const StoredCall& call = calls[position];
        const Command& command = call.command();
        line += command.has(Trait::Pseudo) ? 0 : 1;
        player::FrameStep step{Role::Call, command.cost, command.name,
                               position,   position + 1, line};
        if (call.time)
            step.inProgram = double(call.time->end - call.time->start) / 1e6;
        if (draw <= draws().count() && draws()[draw].begin == position) {
            step.role = Role::Draw;
            ++draw;
        } else if (call.is(args::SfWriteBuffer::entry)) {
            step.name = player::mappedWrites;
            step.bytes = call.arguments.size();
        } else if (call.is(args::SfEndSubmit::entry)) {
            step.name = "vkQueueSubmit";
            step.kind = Cost::Wait;
        } else if (command.cost == Cost::Compile) {
            step.role = Role::Unrepeatable;
        } else if (!command.has(Trait::Recorded) ||
                   command.has(Trait::Labels | Trait::Unreplayed)) {
            continue;
        }
        steps.push_back(step);
    }
    return steps;
}

std::string Backend::textOf(const player::FrameStep& step) {
    const StoredCall& call = m_recording.file().calls()[step.begin];
    return std::string(step.name) + '(' + traceOf(call).arguments + ')';
}

void Backend::restart() {
    driving([](Replayer& player) { player.restart(); });
}

void Backend::runTo(std::size_t position) {
    driving([&](Replayer& player) { player.runTo(position, false); });
}

void Backend::awaitIdle() {
    driving([](Replayer& player) { player.settle(); });
}

} // namespace stillframe::vk
