// One API of one process, with its captures. It outlives the process, and a saved file is a
// target that never ran. Any thread; notices arrive on the link's.
#pragma once

#include "base/os/process.h"
#include "protocol/link/live_objects.h"
#include "protocol/link/target_messages.h"
#include "server/debuggee/capture_store.h"
#include "server/debuggee/earlier_captures.h"
#include "server/debuggee/journal.h"
#include "server/debuggee/link.h"
#include "server/debuggee/look_back.h"

namespace stillframe::server::debuggee {

// What the user has chosen through the routes.
struct Settings {
    std::vector<std::string> layers; // from the bottom
    protocol::SetClock clock;
    protocol::FrameRule frameRule;
    bool pausedWithFrameCapture = false;
    std::vector<std::uint32_t> counters; // empty for all
    bool countersChosen = false;         // until then, all only if they need few replays
};

class Debuggee : Link::Listener {
public:
    using Life = protocol::ProcessState;

    struct State {
        Life life = Life::Running;
        bool planned = false; // a capture that the server asked for is still to come
        std::optional<KeptError> planFailure;     // why the last such capture did not come
        std::uint64_t bytesReceived = 0;          // of the capture that is arriving
        std::shared_ptr<replay::Capture> capture; // the selected one
        std::uint32_t captureId = 0;
        protocol::TargetStatus status; // as last heard
        bool saidGoodbye = false;      // then `status` is final

        bool attached() const { return life == Life::Running || life == Life::Held; }
    };

    // For a wrapper that has just been sent `welcome`.
    Debuggee(const Timeouts& timeouts, CaptureStore& store, os::ProcessFacts facts, std::string api,
             const protocol::Welcome& welcome, os::Socket socket,
             std::shared_ptr<const Journal> journal = {},
             std::shared_ptr<const FramePage> page = {});
    explicit Debuggee(std::shared_ptr<replay::Capture> file);
    ~Debuggee() override;

    const os::ProcessFacts& facts() const { return m_facts; }
    const std::string& api() const { return m_api; }
    std::string title() const; // "glxgears (PID 12)"
    State state() { return m_state.lock().value; }
    Guarded<Settings>& settings() { return m_settings; }
    // Null unless it is a program that runs kernels.
    const std::shared_ptr<const Journal>& journal() const { return m_journal; }

    // Each of these changes `settings` once the wrapper, if there is one, has agreed.
    void changeClock(Caller& caller, const std::function<void(protocol::SetClock&)>& change);
    void changeFrameRule(Caller& caller, const std::function<void(protocol::FrameRule&)>& change);

    // Asks for a capture without waiting for it.
    void plan(const protocol::CapturePlan& plan, Caller& caller);
    // Takes a capture, or joins the one that is planned already.
    std::shared_ptr<replay::Capture> capture(const protocol::CapturePlan& plan, Caller& caller);
    // The open capture, after any that is planned. If there is none, takes one or throws.
    enum class IfNone { Take, Fail };
    std::shared_ptr<replay::Capture> openCapture(Caller& caller, IfNone ifNone);
    void release(Caller& caller);
    std::vector<protocol::ListedCapture> captures(); // oldest first
    // Each throws if there is no such capture. The selected one cannot be closed.
    void selectCapture(std::uint32_t id);
    void closeCapture(std::uint32_t id);

    protocol::LookBackRule lookBackRule() { return m_lookBack->rule(); }
    void changeLookBack(const std::function<void(protocol::LookBackRule&)>& change);
    // Makes a capture of the frames that looking back has kept, and selects it.
    void saveLastFrames();

    // Of the frames after that one. For a file, of those that it holds.
    std::vector<protocol::FrameTime> frameTimes(std::uint64_t since);
    // The next that the running program shows.
    protocol::Image livePicture(Caller& caller);
    protocol::LiveObjects liveObjects(Caller& caller);

    // The next frame's calls, or the captured frame's if no next one is coming.
    protocol::Trace trace(Caller& caller);
    // Fresh while the program is there.
    protocol::TargetStatus status(Caller& caller);
    // For what the running program's memory holds. Throws if it is gone.
    template <class T>
    typename T::Reply askLive(const T& request, Caller& caller);

private:
    // A capture on its way from the wrapper into a file.
    struct Arrival {
        TakeProgress take;
        bool wanted = false;       // so that its failure is worth a message
        bool usable = false;       // even if no more of it comes
        unsigned plansGivenUp = 0; // when it started: one more, and nobody waits for it any longer
        std::shared_ptr<CaptureWriter> writer; // null while its blocks are thrown away

        bool triggered() const { return take.start.purpose == protocol::TakePurpose::Triggered; }
    };

    // Empty if no wrapper is there, or it goes before it answers.
    template <class T>
    std::optional<typename T::Reply> ask(const T& request, Caller& caller,
                                         const std::function<void()>& onTimeout = {});
    std::shared_ptr<replay::Capture> takeCapture(const protocol::CapturePlan& plan, Caller& caller);
    std::shared_ptr<replay::Capture> awaitPlanned(Caller& caller);
    // With the state's lock. Leaves the one that was selected in `capture`.
    void select(State& state, std::uint32_t id, std::shared_ptr<replay::Capture>& capture);
    [[noreturn]] void failNoFrame();
    [[noreturn]] void failGone();

    void notice(protocol::Message message) override;
    void linkClosed() override;
    void startTake(const protocol::CaptureStarted& start);
    void receive(const Block& block);
    void receive(protocol::FrameRecorded frame);
    void loseTake(const protocol::CaptureAbandoned& loss);
    void keepRemainsOfArrival(bool died);
    void addCapture(std::shared_ptr<replay::Capture> capture, bool planned, bool held = false);
    void finishArrival(bool held);
    void failArrival(const KeptError& error, bool diskError);

    // debuggee_look_back.cpp. The first three are called with that lock.
    void sendOrders(LookBack& lookBack);
    void saveKept(LookBack& lookBack);
    void answerAlarm(LookBack& lookBack);
    void keepRemainsOfLookBack(bool died);

    Timeouts m_timeouts;
    CaptureStore* m_store = nullptr;
    os::ProcessFacts m_facts;
    bool m_isOurPeer = false; // rather than behind a relay
    std::string m_api;
    std::shared_ptr<const Journal> m_journal;
    std::shared_ptr<const FramePage> m_page;
    Guarded<LookBack> m_lookBack;        // locked before the state
    std::atomic<bool> m_leaving = false; // the link closes by our doing
    Guarded<Settings> m_settings;
    Guarded<State> m_state;
    EarlierCaptures m_earlier; // under the state's lock
    std::uint32_t m_capturesTaken = 0;
    std::timed_mutex m_changingSettings;
    std::timed_mutex m_capturing;
    std::atomic<unsigned> m_tracers = 0;
    std::atomic<unsigned> m_plansGivenUp = 0;
    std::unique_ptr<Arrival> m_arrival; // only on the link's thread
    std::optional<Link> m_link;         // last, as its thread uses the rest
};

// Why a wait for a frame timed out, and what else could end one.
std::string explainNoFrame(const std::string& program, const protocol::FrameRule& rule,
                           const protocol::TargetStatus& status, Seconds waited,
                           bool onCommandLine);
// A sentence with no full stop.
std::string suggestFrameEnd(const protocol::TargetStatus& status, bool onCommandLine);

} // namespace stillframe::server::debuggee
