#include "wrappers/gl/capture/frame_writer.h"

#include "base/os/clock.h"
#include "wrappers/inject/own_time.h"

#include <utility>

namespace stillframe::gl {
namespace {

// Comparing before each draw is right even for a program that never waits for the GPU, but costs
// draws times bytes. Past this much, mappings are compared only where the program may wait: until
// then it must not change what an earlier draw uses, so its writes can all go before those draws.
constexpr std::uint64_t comparingBudgetNanoseconds = 250'000'000;
constexpr std::uint64_t budgetWhenLookingBack = 2'000'000;

bool mayUseBuffers(const Command& command, std::uint8_t flags) {
    return (flags & (CallFlag::DrawBegin | CallFlag::DrawEnd)) != 0 ||
           command.has(Trait::WritesBuffer | Trait::WritesTexture) ||
           command.find(Data::PackOutput);
}

} // namespace

ByteView FrameWriter::newCalls() {
    return m_calls.bytes().subspan(std::exchange(m_newFrom, m_calls.size()));
}

void FrameWriter::before(Context& context, Arguments call, std::uint8_t flags) {
    if (context.inPrimitive)
        return;
    const Command& command = call.command();
    MappedBuffers& mapped = mappedBuffers(*context.group);
    if (command.has(Trait::Syncs) || command.action == Action::Unmap ||
        (command.action == Action::Delete && command.find(NameClass::Buffer)))
        settle();
    if (mayUseBuffers(command, flags) && m_uncompared == nullptr && mapped.anyPersistent()) {
        if (m_comparingNanoseconds <
                (m_take.looksBack() ? budgetWhenLookingBack : comparingBudgetNanoseconds) ||
            mapped.anyReadable()) {
            const std::uint64_t start = os::realNanoseconds();
            mapped.writeChanges(m_calls);
            m_comparingNanoseconds += os::realNanoseconds() - start;
        } else {
            m_uncompared = &mapped;
            m_uncomparedFrom = m_calls.size();
        }
    }
    if (mayUseBuffers(command, flags))
        mapped.writeLentChanges(m_calls, context);
    mapped.before(m_calls, context, call);
}

void FrameWriter::after(Context& context, Arguments call, std::uint8_t flags) {
    if (context.inPrimitive)
        return;
    MappedBuffers& mapped = mappedBuffers(*context.group);
    mapped.after(m_calls, context, call);
    if (mayUseBuffers(call.command(), flags) && mapped.anyReadable()) {
        inject::OwnTime::awaitDrawing(glFinish);
        mapped.acceptChanges();
    }
}

void FrameWriter::settle() {
    if (m_uncompared == nullptr)
        return;
    const Bytes all = m_calls.take();
    m_calls.append(ByteView(all).first(m_uncomparedFrom));
    std::exchange(m_uncompared, nullptr)->writeChanges(m_calls);
    m_calls.append(ByteView(all).subspan(m_uncomparedFrom));
    send();
}

void FrameWriter::sendIfLarge() {
    if (m_calls.size() >=
        (m_uncompared != nullptr ? 8 * Snapshot::slabBytes : Snapshot::slabBytes / 8)) {
        settle();
        send();
    }
    keepUnsent();
}

void FrameWriter::keepUnsent() {
    m_take.keepCalls(Block::frame, m_calls.bytes());
}

void FrameWriter::send() {
    for (const Call call : m_calls.calls())
        m_draws += call.is(CallFlag::DrawBegin) ? 1 : 0;
    if (m_calls.size() != 0)
        m_take.sendCalls(Block::frame, m_calls.bytes());
    m_calls.clear();
    m_newFrom = 0;
}

std::uint32_t FrameWriter::endFrame() {
    settle();
    send();
    m_comparingNanoseconds = 0;
    for (auto& [group, mapped] : m_mapped)
        mapped.beginFrame();
    return std::exchange(m_draws, 0);
}

} // namespace stillframe::gl
