#include "wrappers/vk/replay/command_stream.h"

#include "wrappers/vk/replay/adaptation.h"

#include <fmt/format.h>

namespace stillframe::vk {
namespace {

// The reverse of what the layer does to store it.
template <class Item>
void unflatten(const auto& call, const Item* const*& each, Arena& arena) {
    const auto* next = reinterpret_cast<const Item*>(each);
    auto** all = static_cast<const Item**>(arena.take(call.infoCount * sizeof(void*)));
    for (std::uint32_t at = 0; at < call.infoCount; next += call.pInfos[at++].geometryCount)
        all[at] = next;
    each = all;
}

} // namespace

void CommandStream::issue(std::size_t position, bool resumed) {
    const StoredCall& call = m_calls[position];
    m_arena.clear();
    void* arguments = m_objects.translate(call, m_arena, m_work.commands(), resumed);
    adaptCall(call.command(), arguments, m_arena);
    if (call.is(args::CmdBuildAccelerationStructuresKHR::entry)) {
        auto& build = *static_cast<args::CmdBuildAccelerationStructuresKHR*>(arguments);
        unflatten(build, build.ppBuildRangeInfos, m_arena);
    } else if (call.is(args::CmdBuildAccelerationStructuresIndirectKHR::entry)) {
        auto& build = *static_cast<args::CmdBuildAccelerationStructuresIndirectKHR*>(arguments);
        unflatten(build, build.ppMaxPrimitiveCounts, m_arena);
    }
    if (call.command().has(Trait::NeedsSameDriver))
        m_objects.requireSameDriver();
    m_objects.invoke(call, arguments);
}

// It loads and stores more than the program's did, which no barrier of the program's allows for.
void CommandStream::beginPass(bool resumed) {
    const OpenPass pass = m_now.pass.value_or(OpenPass());
    if (!m_gpu.onlyChecks() || m_survey.passes[m_survey.passAt.at(pass.position)].resumes)
        m_work.barrier();
    issue(pass.position, resumed);
    for (std::uint32_t at = 0; at < pass.subpass; ++at)
        m_gpu.call.CmdNextSubpass(m_work.commands(), VK_SUBPASS_CONTENTS_INLINE);
}

void CommandStream::endPass() {
    const OpenPass open = m_now.pass.value_or(OpenPass());
    const Pass& pass = m_survey.passes[m_survey.passAt.at(open.position)];
    VkCommandBuffer commands = m_work.commands();
    for (std::size_t at = open.subpass + 1; at < pass.subpasses.size(); ++at)
        m_gpu.call.CmdNextSubpass(commands, VK_SUBPASS_CONTENTS_INLINE);
    if (m_calls[open.position].is(args::CmdBeginRendering::entry))
        either(m_gpu.call.CmdEndRenderingKHR, m_gpu.call.CmdEndRendering)(commands);
    else
        m_gpu.call.CmdEndRenderPass(commands);
    // The other subpasses have resolved their samples out of turn.
    m_spoiled |= pass.subpasses.size() > 1 &&
                 std::ranges::any_of(pass.attachments, &Pass::Attachment::multisampled);
}

void CommandStream::cut() {
    if (std::exchange(m_isCut, true))
        return;
    VkCommandBuffer commands = m_work.commands();
    if (m_now.feedback) {
        m_gpu.call.CmdEndTransformFeedbackEXT(commands, 0, 0, nullptr, nullptr);
        m_spoiled = true; // how far it had written is lost
    }
    if (m_now.condition && m_now.condition->inPass)
        m_gpu.call.CmdEndConditionalRenderingEXT(commands);
    if (m_now.pass && !m_now.pass->skipped)
        endPass();
    if (m_now.condition && !m_now.condition->inPass)
        m_gpu.call.CmdEndConditionalRenderingEXT(commands);
    m_work.barrier();
}

void CommandStream::issueState() {
    std::vector<std::size_t> positions;
    positions.reserve(m_now.state.size());
    for (const auto& [slot, position] : m_now.state)
        positions.push_back(position);
    std::ranges::sort(positions);
    for (const std::size_t position : positions)
        issue(position);
    m_stateIsOurs = false;
}

VkCommandBuffer CommandStream::resume() {
    if (!std::exchange(m_isCut, false)) {
        if (m_stateIsOurs)
            issueState();
        return m_work.commands();
    }
    if (m_now.condition && !m_now.condition->inPass)
        issue(m_now.condition->position);
    if (m_now.pass && !m_now.pass->skipped)
        beginPass(true);
    issueState();
    if (m_now.condition && m_now.condition->inPass)
        issue(m_now.condition->position);
    if (m_now.feedback)
        issue(m_now.feedback->position);
    return m_work.commands();
}

void CommandStream::issueChanged(const std::function<void()>& draw) {
    m_stateIsOurs = true;
    draw();
}

void CommandStream::skip(std::size_t position) {
    if (!m_calls[position].command().has(Trait::BeginsPass))
        return;
    cut();
    m_now.pass = {position};
}

void CommandStream::forgetState() {
    m_now.state.clear();
    m_now.lackingState.clear();
}

void CommandStream::reset(Standing to) {
    cut();
    m_now = std::move(to);
    m_spoiled = false;
}

bool CommandStream::lacksStateFor(const Command& command) const {
    const std::optional<std::uint32_t> bindPoint = command.bindPoint();
    return bindPoint && std::ranges::any_of(m_now.lackingState, [&](const auto& one) {
               return m_survey.states[one.second].bindPoint.value_or(*bindPoint) == bindPoint;
           });
}

void CommandStream::follow(const StoredCall& call, std::size_t position) {
    const Bracket here{position, m_now.pass.has_value()};
    if (call.command().has(Trait::SetsState)) {
        m_now.state[m_survey.states[position].slot] = position;
        m_now.lackingState.erase(m_survey.states[position].slot);
    } else if (call.is(args::CmdBeginConditionalRenderingEXT::entry)) {
        m_now.condition = here;
    } else if (call.is(args::CmdEndConditionalRenderingEXT::entry)) {
        m_now.condition.reset();
    } else if (call.is(args::CmdBeginTransformFeedbackEXT::entry)) {
        m_now.feedback = here;
    } else if (call.is(args::CmdEndTransformFeedbackEXT::entry)) {
        m_now.feedback.reset();
    }
}

bool CommandStream::record(std::size_t position) {
    const StoredCall& call = m_calls[position];
    const Command& command = call.command();
    // Within a pass, the barrier before it has done what waiting for events would.
    if (command.has(Trait::Unreplayed | Trait::Labels) ||
        (command.has(Trait::WaitsForEvents) && m_now.pass))
        return true;
    const bool inSkippedPass = m_now.pass && m_now.pass->skipped && !command.has(Trait::SetsState);
    resume();
    if (m_now.pass && command.has(Trait::NextSubpass))
        ++m_now.pass->subpass;
    if (command.has(Trait::EndsPass))
        m_now.pass.reset();
    if (inSkippedPass || lacksStateFor(command) ||
        (call.is(args::CmdEndConditionalRenderingEXT::entry) && !m_now.condition) ||
        (call.is(args::CmdEndTransformFeedbackEXT::entry) && !m_now.feedback))
        return false;
    try {
        if (command.has(Trait::BeginsPass)) {
            m_now.pass = {position};
            beginPass(false);
        } else if (command.has(Trait::WaitsForEvents)) {
            m_work.barrier();
        } else if (command.has(Trait::Uncaptured)) {
            throw Unavailable("");
        } else {
            issue(position);
        }
    } catch (const Unavailable& error) {
        if (!command.has(Trait::Uncaptured)) // the capture says that itself
            warnings.insert(fmt::format("{} is left out, with the draws that need it: {}.",
                                        command.name, error.what()));
        if (command.has(Trait::BeginsPass))
            m_now.pass = {position, 0, true};
        if (command.has(Trait::SetsState)) {
            m_now.state.erase(m_survey.states[position].slot);
            m_now.lackingState[m_survey.states[position].slot] = position;
        }
        return false;
    }
    follow(call, position);
    return true;
}

} // namespace stillframe::vk
