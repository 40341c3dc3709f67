#include "server/analysis/outline.h"

#include "server/support/error.h"
#include "server/support/words.h"

#include <algorithm>
#include <map>

namespace stillframe::server::analysis {
namespace {

using protocol::Event;
using protocol::OutlineNode;
using Kind = OutlineNode::Kind;

constexpr std::size_t top = OutlineNode::top;
// A program that forgets to end its groups would nest deeper than XML readers allow.
constexpr std::size_t deepest = 64;

class Builder {
public:
    // Groups that are open stay under the frame in which they began.
    void enterFrame(const Event& event) {
        if (event.frame <= m_frame)
            return;
        leavePass();
        m_frame = event.frame;
        m_targets.reset();
        m_root = add(Kind::Frame, top, fmt::format("Frame {}", m_frame),
                     std::uint32_t(m_outline.draws.size()));
    }

    void beginGroup(const Event& event) {
        std::vector<std::size_t>& open = m_open[event.context];
        if (open.empty())
            leavePass();
        m_tooDeep |= open.size() >= deepest;
        const std::size_t parent =
            open.empty() ? m_root : open[std::min(open.size(), deepest - 1) - 1];
        open.push_back(add(Kind::Group, parent, event.parameters, event.draw));
    }

    void endGroup(const Event& event) {
        std::vector<std::size_t>& open = m_open[event.context];
        if (open.empty())
            ++m_strayEnds;
        else
            open.pop_back();
    }

    void marker(const Event& event) {
        // Only the next draw shows whether it lies inside a pass or between two.
        if (const std::vector<std::size_t>& open = m_open[event.context]; open.empty())
            m_waiting.push_back(&event);
        else
            add(Kind::Marker, open.back(), event.parameters, event.draw);
    }

    void draw(const Event& event, const protocol::DrawBindings& bindings) {
        std::vector<protocol::Pass>& passes = m_outline.passes;
        if (bindings.targets != m_targets) {
            m_targets = bindings.targets;
            passes.push_back({fmt::format("Pass {}: {}", passes.size() + 1, bindings.targets)});
            leavePass();
        }
        passes.back().draws.add(event.draw);
        const std::vector<std::size_t>& open = m_open[event.context];
        const std::size_t node = add(Kind::Draw, open.empty() ? enterPass(event) : open.back(),
                                     event.call, std::uint32_t(m_outline.draws.size()));
        for (std::size_t at = node; at != top; at = m_outline.nodes[at].parent)
            m_outline.nodes[at].draws.add(event.draw);
        m_outline.draws.push_back({node, passes.size() - 1, bindings.program});
    }

    protocol::Outline finish() {
        leavePass();
        std::size_t unclosed = 0;
        for (const auto& [context, open] : m_open) {
            unclosed += open.size();
            for (const std::size_t group : open)
                m_outline.nodes[group].unclosed = true;
        }
        if (m_strayEnds != 0)
            m_outline.warnings.push_back(
                fmt::format("The frame ends {} that it did not begin; those are not shown.",
                            counted(m_strayEnds, "group")));
        if (unclosed != 0)
            m_outline.warnings.push_back(
                fmt::format("The frame begins {} that it does not end; those run to its end.",
                            counted(unclosed, "group")));
        if (m_tooDeep)
            m_outline.warnings.push_back(
                fmt::format("Groups nested more than {} deep are shown side by side.", deepest));
        return std::move(m_outline);
    }

private:
    std::size_t add(Kind kind, std::size_t parent, const std::string& name, std::uint32_t after) {
        m_outline.nodes.push_back({kind, parent, name, {}, after});
        return m_outline.nodes.size() - 1;
    }

    void placeWaiting(std::size_t parent) {
        for (const Event* marker : std::exchange(m_waiting, {}))
            add(Kind::Marker, parent, marker->parameters, marker->draw);
    }

    void leavePass() {
        m_passNode = top;
        placeWaiting(m_root);
    }

    std::size_t enterPass(const Event& draw) {
        placeWaiting(m_passNode == top ? m_root : m_passNode);
        if (m_passNode == top)
            m_passNode = add(Kind::Pass, m_root, m_outline.passes.back().name, draw.draw - 1);
        return m_passNode;
    }

    protocol::Outline m_outline;
    std::map<std::uint32_t, std::vector<std::size_t>> m_open; // each context's groups
    std::vector<const Event*> m_waiting;
    std::optional<std::string> m_targets;
    std::uint64_t m_frame = 0;
    std::size_t m_root = top;
    std::size_t m_passNode = top;
    std::size_t m_strayEnds = 0;
    bool m_tooDeep = false;
};

} // namespace

protocol::Outline makeOutline(const std::vector<Event>& events,
                              const std::vector<protocol::DrawBindings>& bindings) {
    if (std::ranges::count(events, Event::Kind::Draw, &Event::kind) != std::ssize(bindings))
        throw Error(Fault::Failed, "the player's lists of draws disagree. Ask again.");
    Builder builder;
    auto next = bindings.begin();
    for (const Event& event : events) {
        if (events.front().frame != events.back().frame)
            builder.enterFrame(event);
        switch (event.kind) {
        case Event::Kind::Draw:
            builder.draw(event, *next++);
            break;
        case Event::Kind::MarkerBegin:
            builder.beginGroup(event);
            break;
        case Event::Kind::MarkerEnd:
            builder.endGroup(event);
            break;
        case Event::Kind::Marker:
            builder.marker(event);
            break;
        }
    }
    return builder.finish();
}

protocol::Outline outlineOf(replay::Capture& capture, Caller& caller) {
    return makeOutline(capture.events(caller), capture.ask(protocol::GetBindings{}, caller));
}

std::string markerPath(const protocol::Outline& outline, std::size_t node) {
    std::vector<std::string> names;
    for (std::size_t at = node; at != top; at = outline.nodes[at].parent)
        if (outline.nodes[at].kind == Kind::Group)
            names.push_back(outline.nodes[at].name);
    std::ranges::reverse(names);
    return join(names, " / ");
}

} // namespace stillframe::server::analysis
