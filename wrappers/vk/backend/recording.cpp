#include "wrappers/vk/backend/recording.h"

#include "player/player_loop.h"
#include "wrappers/vk/backend/targets.h"

#include <fmt/format.h>

namespace stillframe::vk {
namespace {

using protocol::Event;

// Labels need not nest with passes or command buffers, whereas groups must. So each draw gets the
// groups that are open at it, and one that is cut through is shown in parts.
class EventLister {
public:
    explicit EventLister(const PlayedRecording& recording)
        : m_recording(recording), m_catalog(recording.file().catalog()) {}

    void add(const StoredCall& call, std::size_t position) {
        const Command& command = call.command();
        if (call.is(args::SfBeginSubmit::entry)) {
            m_queue = wordOf(call.as<args::SfBeginSubmit>(m_arena).queue);
            m_submit = {position, fmt::format("Submit {}: {}", ++m_submits,
                                              m_catalog.titleOf({VK_OBJECT_TYPE_QUEUE, m_queue}))};
        } else if (call.is(args::SfBeginCommands::entry)) {
            const std::uint64_t buffer =
                wordOf(call.as<args::SfBeginCommands>(m_arena).commandBuffer);
            m_structure.push_back(
                {position, m_catalog.titleOf({VK_OBJECT_TYPE_COMMAND_BUFFER, buffer})});
        } else if (call.is(args::SfEndCommands::entry) && !m_structure.empty()) {
            m_structure.pop_back();
        } else if (command.has(Trait::BeginsPass | Trait::NextSubpass | Trait::EndsPass)) {
            m_passBegin = position;
        } else if (command.has(Trait::Labels)) {
            addLabel(call, position);
        }
        const player::DrawList& draws = m_recording.draws();
        if (m_draw < draws.count() && draws[m_draw + 1].begin == position)
            addDraw(call);
    }

    std::vector<Event> finish() {
        enter({});
        return std::move(m_events);
    }

private:
    struct Group {
        std::size_t position = 0; // where it begins
        std::string title;

        bool operator==(const Group&) const = default;
    };

    void addLabel(const StoredCall& call, std::size_t position) {
        const Command& command = call.command();
        m_arena.clear();
        Translator asStored;
        // Each has the queue or the command buffer, and then a structure that starts with the text.
        const auto& label =
            *static_cast<args::CmdBeginDebugUtilsLabelEXT*>(call.decode(m_arena, asStored));
        const bool ofQueue = !command.has(Trait::Recorded);
        std::vector<Group>& open =
            ofQueue ? m_queueLabels[wordOf(label.commandBuffer)] : m_labels[m_queue];
        if (command.has(Trait::BeginsLabel)) {
            open.push_back({position, label.pLabelInfo->pLabelName});
        } else if (command.has(Trait::EndsLabel)) {
            open.resize(std::max<std::size_t>(open.size(), 1) - 1);
        } else {
            enter(ofQueue ? open : path({}));
            m_events.push_back(
                {Event::Kind::Marker, m_draw, command.name, label.pLabelInfo->pLabelName});
        }
    }

    std::vector<Group> path(const std::optional<Group>& pass) {
        std::vector<Group> all = m_queueLabels[m_queue];
        all.push_back(m_submit);
        std::vector<Group> inner = m_labels[m_queue];
        inner.insert(inner.end(), m_structure.begin(), m_structure.end());
        if (pass)
            inner.push_back(*pass);
        std::ranges::sort(inner, {}, &Group::position);
        all.insert(all.end(), inner.begin(), inner.end());
        return all;
    }

    void enter(std::vector<Group> groups) {
        const auto [left, entered] = std::ranges::mismatch(m_open, groups);
        m_events.insert(m_events.end(), m_open.end() - left, {Event::Kind::MarkerEnd, m_draw});
        for (const Group& group : std::span(entered, groups.end()))
            m_events.push_back(
                {Event::Kind::MarkerBegin, m_draw,
                 m_recording.file().calls()[group.position].command().has(Trait::Pseudo)
                     ? ""
                     : m_recording.file().calls()[group.position].command().name,
                 group.title});
        m_open = std::move(groups);
    }

    void addDraw(const StoredCall& call) {
        const Survey::DrawPlace& place = m_recording.survey().places[m_draw + 1];
        const protocol::DrawBindings bindings = m_recording.bindingsOf(m_draw + 1);
        std::optional<Group> pass;
        if (place.pass)
            pass = {m_passBegin,
                    fmt::format("{}: {}",
                                place.subpass == 0 ? "Render pass"
                                                   : fmt::format("Subpass {}", place.subpass),
                                bindings.targets)};
        enter(path(pass));
        m_events.push_back({Event::Kind::Draw, ++m_draw, call.command().name,
                            traceOf(call).arguments,
                            base::hashOf(bindings.program, base::hashOf(bindings.targets))});
    }

    const PlayedRecording& m_recording;
    const Catalog& m_catalog;
    Arena m_arena;
    std::vector<Event> m_events;
    player::DrawId m_draw = 0;
    std::uint64_t m_queue = 0;
    std::uint32_t m_submits = 0;
    Group m_submit;
    std::size_t m_passBegin = 0;
    std::vector<Group> m_structure;
    std::map<std::uint64_t, std::vector<Group>> m_labels; // by queue
    std::map<std::uint64_t, std::vector<Group>> m_queueLabels;
    std::vector<Group> m_open;
};

} // namespace

std::vector<Event> PlayedRecording::events() const {
    EventLister lister(*this);
    for (std::size_t position = 0; position < m_file.calls().size(); ++position) {
        if (position % 4096 == 0)
            player::reportActivity("listing the draws");
        lister.add(m_file.calls()[position], position);
    }
    return lister.finish();
}

std::vector<player::LoggedCall> PlayedRecording::log() const {
    std::vector<player::LoggedCall> all;
    for (std::size_t position = 0; position < m_file.calls().size(); ++position) {
        const StoredCall& call = m_file.calls()[position];
        const CallTime time = call.time.value_or(CallTime());
        if (!call.command().has(Trait::Pseudo))
            all.push_back({position, call.command().name, call.command().cost, time.thread,
                           time.start, time.end});
    }
    return all;
}

std::vector<protocol::CallNote> PlayedRecording::errors() const {
    std::vector<protocol::CallNote> notes;
    const std::vector<player::LoggedCall> all = log();
    for (std::size_t line = 0; line < all.size(); ++line) {
        const StoredCall& call = m_file.calls()[all[line].position];
        if (call.command().type->members.back().type != &typeOf_VkResult)
            continue;
        if (const protocol::TracedCall text = traceOf(call); !text.error.empty())
            notes.push_back({line + 1, draws().leadUpTo(all[line].position),
                             fmt::format("{}({})", text.function, text.arguments), text.error});
    }
    return notes;
}

std::vector<player::Transfer> PlayedRecording::transfers() const {
    std::vector<player::Transfer> all;
    all.reserve(m_survey.transfers.size());
    for (const std::size_t position : m_survey.transfers)
        all.push_back({position, m_file.calls()[position].command().name});
    return all;
}

// Another pipeline, or another call of the same function, may have disturbed what a call had set.
std::vector<player::Waste> PlayedRecording::wastes() const {
    std::vector<player::Waste> all;
    std::map<Entry, ByteView> last;
    for (std::size_t position = 0; position < m_file.calls().size(); ++position) {
        const StoredCall& call = m_file.calls()[position];
        if (call.is(args::SfBeginCommands::entry) || call.is(args::SfEndCommands::entry))
            last.clear();
        if (!call.command().has(Trait::SetsState))
            continue;
        if (std::ranges::equal(last[call.command().base], call.arguments))
            all.push_back({player::Waste::Kind::Redundant, position, call.command().name});
        else if (call.is(args::CmdBindPipeline::entry))
            last.clear();
        last[call.command().base] = call.arguments;
    }
    return all;
}

protocol::CallNote PlayedRecording::callStackOf(player::DrawId draw) const {
    const player::Draw& span = draws()[draw];
    if (draw == 0)
        throw player::BadRequest(
            fmt::format("no draw is selected. Set FD/BreakPoint, or add draw=N, from 1 to {}.",
                        draws().count()));
    const std::vector<StoredCall>& calls = m_file.calls();
    if (span.end == calls.size() || !calls[span.end].is(args::SfCallStack::entry))
        throw player::BadRequest("the capture has no call stack of that draw. Give --call-stacks, "
                                 "which holds from the program's start, and capture again.");
    Arena arena;
    const protocol::TracedCall text = traceOf(calls[span.begin]);
    const auto line = std::ranges::count_if(std::span(calls).first(span.end), [](const auto& one) {
        return !one.command().has(Trait::Pseudo);
    });
    return {std::uint64_t(line),
            draw,
            fmt::format("{}({})", text.function, text.arguments),
            "",
            {},
            describeStack(calls[span.end].as<args::SfCallStack>(arena).stack)};
}

protocol::DrawBindings PlayedRecording::bindingsOf(player::DrawId draw) const {
    const Catalog& catalog = m_file.catalog();
    const std::uint64_t pipeline = m_survey.places[draw].pipeline;
    std::vector<std::string> targets;
    for (const TargetImage& target : targetsOf(m_file, m_survey, draw))
        if (target.slot != "stencil" && target.slot != "source")
            targets.push_back(catalog.titleOf(target.place.image));
    return {pipeline != 0 ? catalog.titleOf({VK_OBJECT_TYPE_PIPELINE, pipeline}) : "no pipeline",
            targets.empty() ? "no target" : fmt::to_string(fmt::join(targets, ", ")),
            base::hashOf(m_file.calls()[draws()[draw].begin].arguments.subspan(8))};
}

} // namespace stillframe::vk
