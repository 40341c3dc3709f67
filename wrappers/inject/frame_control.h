// What the server has asked of a wrapper: which frames to record or trace, and whether the program
// is held. It knows no API; the wrapper reports frames and draws. Any thread. The link's thread
// answers the server.
#pragma once

#include "protocol/link/live_objects.h"
#include "wrappers/inject/server_link.h"
#include "wrappers/inject/stall_watch.h"
#include "wrappers/inject/take.h"

#include <atomic>
#include <condition_variable>
#include <functional>
#include <map>
#include <set>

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
    // At a frame's end, on its thread, and without that lock.
    std::vector<protocol::LiveKind> (*countObjects)();
    // For a program that never presents; empty if it has called nothing of the kind.
    std::string (*likelyFrameEnd)() = nullptr;
    bool keepsQuiet = false; // as if there were no server
};

class FrameControl {
public:
    // Without a server, the program simply runs.
    explicit FrameControl(const ApiHooks& hooks);

    bool recording() const { return m_recording.load(std::memory_order_acquire); }
    // Rises whenever a take is added or removed.
    std::uint64_t takesEdition() const { return m_takesEdition.load(std::memory_order_acquire); }
    std::pair<std::uint64_t, std::vector<std::shared_ptr<Take>>> takes() const;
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

    // Whether someone waits to see what this frame shows. Empty if that cannot be read.
    bool wantsPicture() const { return m_wantsPicture.load(std::memory_order_relaxed); }
    void givePicture(const std::optional<protocol::Image>& picture);

    // Does nothing if that take is over. With none, it is about all of them.
    void abandon(const Take* take, const std::string& reason);

    // Setting up the driver is no part of the first frame.
    void driverIsReady();

    // Both block while the program is held.
    void frameEnded(std::uint64_t window = 0);
    void settle();

    // The program or its user asks for the next frame, or for those that looking back has kept.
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
    void giveObjectCounts();
    void failPictureRequests(const std::string& why);
    std::shared_ptr<Take> startTake(protocol::TakePurpose purpose, std::uint32_t frames);
    void removeTakes(const std::function<bool(const Take&)>& unwanted);
    void startWhatIsDue();
    void startAskedTakes();
    void restartFrameTimer();
    protocol::FrameRecord timeFrame();
    void report(Take& take, const protocol::FrameRecord& times);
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

    FramePage m_page;
    std::vector<std::shared_ptr<Take>> m_takes;
    std::shared_ptr<Take> m_capture; // the one of them that is planned or triggered
    std::set<protocol::TakePurpose> m_askedTakes;
    std::uint32_t m_takesStarted = 0;
    std::atomic<std::uint64_t> m_takesEdition = 0;
    std::atomic<bool> m_recording = false;
    std::atomic<bool> m_wantsPicture = false;
    std::atomic<bool> m_wantsObjects = false;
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
    std::uint64_t m_frameStart = 0;
    std::uint64_t m_frozenAtStart = 0;
    std::optional<protocol::CapturePlan> m_plan;
    protocol::FrameRule m_rule;
    std::vector<std::uint32_t> m_traceRequests; // answered when the traced frame ends
    std::vector<std::uint32_t> m_laterTraceRequests;
    std::vector<std::uint32_t> m_pictureRequests;
    std::vector<std::uint32_t> m_objectRequests;

    struct Surface {
        protocol::Window window;
        bool sizeWanted = true;
    };
    std::map<std::uintptr_t, Surface> m_surfaces;
    std::uint64_t m_windowsSeen = 0;

    StallWatch m_stall;
};

} // namespace stillframe::inject
