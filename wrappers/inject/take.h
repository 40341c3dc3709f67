// One recording's way to the server. What it has sent is a capture at each frame's end, and with
// its tail at each call. Used under its recording's lock, unless it says otherwise.
#pragma once

#include "protocol/link/channel.h"
#include "protocol/link/target_messages.h"
#include "wrappers/inject/clock.h"
#include "wrappers/inject/frame_page.h"

#include <deque>
#include <functional>

namespace stillframe::inject {

class Take {
public:
    // Tells the server. A take that `spansDraws` has one frame, which no present ends.
    Take(protocol::Channel& channel, protocol::CaptureStarted start,
         std::shared_ptr<const FramePage::Tail> tail, bool spansDraws);

    // Any thread.
    std::uint32_t number() const { return m_start.take; }
    protocol::TakePurpose purpose() const { return m_start.purpose; }
    std::uint64_t firstFrame() const { return m_start.firstFrame; }
    bool spansDraws() const { return m_spansDraws; }
    // It may run for hours, so it does nothing that only makes a replay quicker or better checked.
    bool looksBack() const { return purpose() == protocol::TakePurpose::LookBack; }
    bool running() const { return m_running.load(std::memory_order_acquire); }
    std::uint32_t framesLeft() const { return m_framesLeft; } // of one that has an end
    void stop() { m_running = false; }
    // For work that comes with each frame. If that were hidden all day, the clock would fall
    // behind.
    std::unique_ptr<ClockFreeze> freezeClock() const {
        return looksBack() ? nullptr : std::make_unique<ClockFreeze>();
    }

    void send(protocol::BlockType type, protocol::ByteView bytes);
    void sendPicture(const protocol::Image& picture);
    // For a block of which only the last one holds.
    void sendIfChanged(protocol::BlockType type, protocol::Bytes bytes);

    // The frames' calls. `unsent` is all that has gathered since they were last sent.
    void keepCalls(protocol::BlockType type, protocol::ByteView unsent);
    void sendCalls(protocol::BlockType type, protocol::ByteView unsent);
    // Around each of the program's calls. `stack` gives where it was made, or is empty.
    void callBegins(std::string_view name, protocol::ByteView stored);
    void callEnded(std::uint64_t start, std::uint64_t end,
                   const std::function<std::string()>& stack = {});

    // Once all of a frame's blocks are sent. The take stops by itself after its last frame.
    void frameWritten(std::uint32_t draws, bool hasPicture, std::uint64_t naming = 0);
    // Any thread. The oldest frame that is written and not yet reported, without its times.
    std::optional<protocol::FrameRecord> takeWritten();

private:
    void sendBlock(protocol::BlockType type, protocol::ByteView start, protocol::ByteView rest);

    protocol::Channel& m_channel;
    protocol::CaptureStarted m_start;
    std::shared_ptr<const FramePage::Tail> m_lent;
    protocol::CallTail* m_tail;
    bool m_spansDraws;
    std::atomic<bool> m_running = true;
    std::atomic<std::uint32_t> m_framesLeft;
    std::vector<std::pair<protocol::BlockType, protocol::Bytes>> m_lastSent;
    std::vector<std::pair<std::uint64_t, protocol::SlowSpot>> m_slowSpots; // with their lengths
    std::uint64_t m_sinceStack = 0;                                        // nanoseconds in calls
    std::mutex m_writtenMutex;
    std::deque<protocol::FrameRecord> m_written;
};

} // namespace stillframe::inject
