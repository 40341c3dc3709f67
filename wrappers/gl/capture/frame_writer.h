// The frame's calls in their one order, on their way to the server, with the program's writes to
// persistent mappings set in their places. Used under the recording's lock.
#pragma once

#include "wrappers/gl/capture/mapped_buffers.h"
#include "wrappers/inject/take.h"

namespace stillframe::gl {

class FrameWriter {
public:
    explicit FrameWriter(inject::Take& take) : m_take(take) {}

    CallBuffer& calls() { return m_calls; }
    // Those since it was last asked. Ask before anything that may settle or send.
    ByteView newCalls();
    MappedBuffers& mappedBuffers(const ShareGroup& group) { return m_mapped[group.id]; }

    // Around each call that a context in the recording makes.
    void before(Context& context, Arguments call, std::uint8_t flags);
    void after(Context& context, Arguments call, std::uint8_t flags);
    // Before the context changes, or its memory may go.
    void settle();
    // After each call. What stays unsent is put where it outlives a crash.
    void sendIfLarge();
    void keepUnsent();
    // Sends what is left of the frame, and returns how many draws it had.
    std::uint32_t endFrame();

private:
    void send();

    inject::Take& m_take;
    std::uint32_t m_draws = 0;
    CallBuffer m_calls;
    std::size_t m_newFrom = 0;
    std::map<std::uint32_t, MappedBuffers> m_mapped;
    std::uint64_t m_comparingNanoseconds = 0;

    // Where the calls begin that ran without a comparison, and whose mappings they may have read.
    std::size_t m_uncomparedFrom = 0;
    MappedBuffers* m_uncompared = nullptr;
};

} // namespace stillframe::gl
