// What the server has asked of a wrapper: which frame to capture or trace, and whether the program
// is held. It knows no API; the wrapper reports frames and draws. Any thread. The link's thread
// answers the server.
#pragma once

#include "wrappers/inject/server_link.h"
#include "wrappers/inject/stall_watch.h"

#include <atomic>
#include <condition_variable>
#include <functional>
#include <map>

namespace stillframe::inject {

using TraceToText = std::function<std::vector<protocol::TracedCall>()>;

// What an API's wrapper does for FrameControl. Each is called with its lock held.
struct ApiHooks {
    const char* name;
    // From now on, every call must be seen; or no longer.
    void (*watch)(bool on);
    // Makes the function end frames, or presents again if empty. False if there is no such one.
    bool (*endFramesAt)(const std::string& function);
    // Hands over the calls traced so far. They become text later, on a thread of our own.
    TraceToText (*takeTrace)();
    // For a program that never presents; empty if it has called nothing of the kind.
    std::string (*likelyFrameEnd)() = nullptr;
    bool keepsQuiet = false; // as if there were no server
};

class FrameControl {
public:
    // Without a server, the program simply runs.
    explicit FrameControl(const ApiHooks& hooks);

    // A number for the running capture, different for each; 0 if there is none.
    std::uint32_t capture() const { return m_capture.load(std::memory_order_acquire); }
    bool captureEndsWithFrame() const { return capture() != 0 && !m_countsDraws; }
    bool tracing() const { return m_tracing.load(std::memory_order_relaxed); }
    bool countsDraws() const { return m_countsDraws.load(std::memory_order_relaxed); }
    bool wantsCallStacks() const { return m_callStacks; }
    bool shadowsMaps() const { return m_shadowsMaps; }
    bool wantsAllResources() const { return m_allResources; }
    std::uint64_t frame() const { return m_frames + 1; }

    void drawBegins();
    // True if this was the last draw that the capture wants.
    bool drawEnded();

    struct Present {
        std::uint64_t window;
        bool endsFrame;
        bool sizeWanted;
    };
    // `surface` is any number that tells the program's windows apart.
    Present presenting(std::uintptr_t surface);
    void setWindowSize(std::uint64_t window, std::uint32_t width, std::uint32_t height);
    void windowClosed(std::uintptr_t surface);

    // Each does nothing unless that capture is still running.
    void sendBlock(std::uint32_t capture, protocol::BlockType type, protocol::ByteView bytes);
    void captureWritten(std::uint32_t capture);
    void abandon(std::uint32_t capture, const std::string& reason);

    // Both block while the program is held.
    void frameEnded();
    void settle();

    // The program or its user asks for the next frame.
    void trigger() { m_triggered = true; }

    void sayGoodbye();
    // In a forked child, where the link is the parent's.
    void disown() { m_link.disown(); }

private:
    using Lock = std::unique_lock<std::mutex>;

    void linkClosed();
    void answer(const protocol::Message& message);
    void arm(const protocol::CapturePlan& plan);
    void cancel(bool capture);
    std::optional<std::string> setRule(const protocol::FrameRule& rule);
    void nudgeStoppedClock();
    void sendTraceSoon();
    void startCapture(bool triggered);
    void startWhatIsDue();
    void finishCapture();
    void stopCapture();
    void waitWhileHeld(Lock& lock);
    void updateWatch();
    protocol::TargetStatus status() const;

    ApiHooks m_hooks;
    ServerLink m_link;
    protocol::Channel& m_channel = m_link.channel();
    mutable std::mutex m_mutex;
    std::condition_variable m_released;

    std::atomic<std::uint32_t> m_capture = 0;
    std::atomic<bool> m_tracing = false;
    std::atomic<bool> m_countsDraws = false;
    std::atomic<bool> m_triggered = false;
    std::atomic<bool> m_callStacks = false;
    std::atomic<bool> m_shadowsMaps = false;
    std::atomic<bool> m_allResources = false;
    std::atomic<int> m_tracesUnsent = 0;
    std::atomic<std::uint64_t> m_frames = 0;
    std::uint64_t m_draws = 0;
    bool m_connected = false;
    bool m_watching = false;
    bool m_held = false;
    bool m_written = false; // the capture's blocks are all sent; it ends with the present
    std::optional<protocol::CapturePlan> m_plan;
    protocol::FrameRule m_rule;
    std::vector<std::uint32_t> m_traceRequests; // answered when the traced frame ends
    std::vector<std::uint32_t> m_laterTraceRequests;

    struct Surface {
        protocol::Window window;
        bool sizeWanted = true;
    };
    std::map<std::uintptr_t, Surface> m_surfaces;
    std::uint64_t m_windowsSeen = 0;

    StallWatch m_stall;
};

} // namespace stillframe::inject
