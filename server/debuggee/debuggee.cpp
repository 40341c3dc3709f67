// The half of Debuggee that runs on its callers' threads: what the server asks of the wrapper.
#include "server/debuggee/debuggee.h"

#include "protocol/link/inspection_messages.h"
#include "server/support/error.h"

#include <algorithm>

namespace stillframe::server::debuggee {

using protocol::CapturePlan;
using replay::Capture;

std::string suggestFrameEnd(const protocol::TargetStatus& status, bool onCommandLine) {
    const char* option = onCommandLine ? "--frame-end " : "FC?FrameEnd=";
    if (status.likelyFrameEnd.empty())
        return fmt::format(
            "If its frames end in another way, name the function that ends them with {}FUNCTION",
            option);
    return fmt::format("It calls {0}, so try {1}{0}", status.likelyFrameEnd, option);
}

std::string explainNoFrame(const std::string& program, const protocol::FrameRule& rule,
                           const protocol::TargetStatus& status, Seconds waited,
                           bool onCommandLine) {
    std::string missing = rule.function.empty() ? "presented no frame" : "made no call of ";
    missing += rule.function;
    if (rule.window != 0)
        missing += fmt::format(" in window {}", rule.window);
    return fmt::format("{} {} for {} s. {}; if it is only slow, raise --timeout.", program, missing,
                       waited.count(), suggestFrameEnd(status, onCommandLine));
}

Debuggee::Debuggee(const Timeouts& timeouts, CaptureStore& store, os::ProcessFacts facts,
                   std::string api, const protocol::Welcome& welcome, os::Socket socket,
                   std::shared_ptr<const Journal> journal, std::shared_ptr<const FramePage> page)
    : m_timeouts(timeouts), m_store(&store), m_facts(std::move(facts)), m_api(std::move(api)),
      m_journal(std::move(journal)), m_page(std::move(page)) {
    m_isOurPeer = os::peerOf(socket.get()).pid == m_facts.pid;
    const auto lookBack = m_lookBack.lock();
    lookBack.value = LookBack(welcome.lookBack);
    m_settings->frameRule = welcome.frameRule;
    const auto state = m_state.lock(); // keeps the link's thread waiting until m_link is set
    state->planned = welcome.plan.has_value();
    Link::Listener& listener = *this;
    m_link.emplace(std::move(socket), listener);
}

Debuggee::Debuggee(std::shared_ptr<Capture> file)
    : m_facts{static_cast<os::ProcessId>(file->info().pid), file->info().program,
              file->info().arguments},
      m_api(file->info().api) {
    const auto state = m_state.lock();
    state->life = Life::File;
    state->status.frames = file->frames().back().number;
    file->saved() = true;
    state->capture = std::move(file);
    state->captureId = 1;
}

Debuggee::~Debuggee() {
    m_leaving = true;
}

std::string Debuggee::title() const {
    return fmt::format("{} (PID {})", m_facts.name(), m_facts.pid);
}

template <class T>
std::optional<typename T::Reply> Debuggee::ask(const T& request, Caller& caller,
                                               const std::function<void()>& onTimeout) {
    if (!m_link)
        return std::nullopt;
    StallTimer timer(m_timeouts.target);
    const auto answer = m_link->exchange(T::type, protocol::encode(request), [&] {
        caller.checkPresent();
        if (!timer.stalled(m_state->bytesReceived))
            return;
        if (onTimeout)
            onTimeout();
        throw Error(Fault::TimedOut,
                    "{} did not answer within {} s. If a signal or a debugger has stopped it, let "
                    "it continue.",
                    title(), m_timeouts.target.count());
    });
    if (!answer)
        return std::nullopt;
    if (answer->type == protocol::MessageType::Reply)
        return protocol::decode<typename T::Reply>(answer->payload);
    const auto failure = protocol::decode<protocol::Failure>(answer->payload);
    throw Error(failure.callersFault ? Fault::BadValue : Fault::WrongState, "{}", failure.message);
}

template <class T>
typename T::Reply Debuggee::askLive(const T& request, Caller& caller) {
    auto reply = ask(request, caller);
    if (!reply)
        failGone();
    return std::move(*reply);
}

template protocol::BufferData Debuggee::askLive(const protocol::GetBufferData&, Caller&);
template protocol::Texels Debuggee::askLive(const protocol::GetTexels&, Caller&);

void Debuggee::changeClock(Caller& caller, const std::function<void(protocol::SetClock&)>& change) {
    const auto turn = takeTurn(m_changingSettings, caller);
    protocol::SetClock clock = m_settings->clock;
    change(clock);
    ask(clock, caller);
    m_settings->clock = clock;
}

void Debuggee::changeFrameRule(Caller& caller,
                               const std::function<void(protocol::FrameRule&)>& change) {
    const auto turn = takeTurn(m_changingSettings, caller);
    protocol::SetFrameRule request{{}, m_settings->frameRule};
    change(request.rule);
    if (!ask(request, caller))
        failGone();
    m_settings->frameRule = request.rule;
}

void Debuggee::plan(const CapturePlan& plan, Caller& caller) {
    {
        const auto state = m_state.lock();
        state->planned = state->attached();
        state->planFailure.reset();
    }
    try {
        protocol::ArmCapture request{{}, plan};
        if (m_journal)
            request.plan.last = m_timeouts.target.count() * 1000;
        ask(request, caller);
    } catch (const Error& error) {
        m_state->planned = false;
        if (error.fault() == Fault::Interrupted || error.fault() == Fault::TimedOut) {
            ++m_plansGivenUp;
            m_link->post(protocol::Cancel{});
        }
        throw;
    }
    if (const auto state = m_state.lock(); state->planned && state->life == Life::Held)
        state->life = Life::Running;
}

std::shared_ptr<Capture> Debuggee::capture(const CapturePlan& plan, Caller& caller) {
    const auto turn = takeTurn(m_capturing, caller);
    return takeCapture(plan, caller);
}

std::shared_ptr<Capture> Debuggee::openCapture(Caller& caller, IfNone ifNone) {
    if (auto capture = state().capture)
        return capture;
    const auto turn = takeTurn(m_capturing, caller);
    const State now = state();
    if (now.capture)
        return now.capture;
    if (ifNone == IfNone::Fail && !now.planned)
        throw Error(Fault::WrongState, "there is no capture yet. Take one with FC/Capture.");
    return takeCapture({}, caller);
}

std::shared_ptr<Capture> Debuggee::takeCapture(const CapturePlan& plan, Caller& caller) {
    if (!m_state->attached())
        failGone();
    if (m_state->planned)
        return awaitPlanned(caller); // the command line's plan outlives its callers
    const std::shared_ptr<Capture> earlier = m_state->capture;
    this->plan(plan, caller);
    try {
        std::shared_ptr<Capture> capture = awaitPlanned(caller);
        if (capture == earlier)
            failGone();
        return capture;
    } catch (...) {
        if (std::exchange(m_state->planned, false)) {
            ++m_plansGivenUp;
            m_link->post(protocol::Cancel{});
        }
        throw;
    }
}

std::shared_ptr<Capture> Debuggee::awaitPlanned(Caller& caller) {
    constexpr std::chrono::milliseconds betweenLooks{2};
    constexpr std::chrono::milliseconds betweenReports{100};
    StallTimer timer(m_timeouts.target);
    for (Clock::time_point nextReport;; std::this_thread::sleep_for(betweenLooks)) {
        const State now = state();
        if (Clock::now() >= nextReport) {
            nextReport = Clock::now() + betweenReports;
            caller.report({now.bytesReceived > 0 ? "Receiving the frame" : "Waiting for the frame",
                           now.bytesReceived});
            if (now.planned && timer.stalled(status(caller).frames + now.bytesReceived))
                failNoFrame();
        }
        if (now.planFailure)
            now.planFailure->raise();
        if (!now.planned)
            return now.capture;
        if (!now.attached())
            failGone();
        caller.checkPresent();
    }
}

void Debuggee::release(Caller& caller) {
    // Another request may wait long for its frame, and until then there is nothing to release.
    std::unique_lock turn(m_capturing, std::defer_lock);
    while (!tryForASlice(turn)) {
        if (m_state->life == Life::Running) {
            m_settings->pausedWithFrameCapture = false;
            return;
        }
        caller.checkPresent();
    }
    ask(protocol::Release{}, caller);
    m_settings->pausedWithFrameCapture = false;
    if (const auto state = m_state.lock(); state->life == Life::Held)
        state->life = Life::Running;
}

void Debuggee::select(State& state, std::uint32_t id, std::shared_ptr<Capture>& capture) {
    if (state.capture && m_store->keepsTemporaryFiles())
        m_earlier.put(m_store->runtime(), state.captureId, *state.capture);
    state.capture.swap(capture);
    state.captureId = id;
}

std::vector<protocol::ListedCapture> Debuggee::captures() {
    const auto state = m_state.lock();
    std::vector<protocol::ListedCapture> all = m_earlier.list();
    if (state->capture)
        all.emplace_back(summaryOf(state->captureId, *state->capture)).selected = true;
    std::ranges::sort(all, {}, &protocol::ListedCapture::id);
    return all;
}

void Debuggee::selectCapture(std::uint32_t id) {
    std::shared_ptr<Capture> capture; // closes after the lock is let go
    const auto state = m_state.lock();
    if (id == state->captureId)
        return;
    if (m_store == nullptr)
        throw Error(Fault::NotFound, "there is no capture {}: this is one saved file.", id);
    capture = m_earlier.take(m_store->runtime(), id);
    select(state.value, id, capture);
}

void Debuggee::closeCapture(std::uint32_t id) {
    const auto state = m_state.lock();
    if (id == state->captureId)
        throw Error(Fault::WrongState,
                    "capture {} is the selected one. Choose another with FC/Select=ID first.", id);
    m_earlier.drop(id);
}

protocol::Trace Debuggee::trace(Caller& caller) {
    if (m_state->life == Life::Running) {
        ++m_tracers;
        try {
            auto trace = ask(protocol::TraceFrame{}, caller, [this] { failNoFrame(); });
            --m_tracers;
            if (trace)
                return std::move(*trace);
        } catch (const Error& error) {
            // A trace that nobody waits for would grow for as long as the frame does not end.
            if (--m_tracers == 0)
                m_link->post(protocol::Cancel{{}, false});
            if (m_state->life != Life::Held) // else another request has captured meanwhile
                throw;
        }
    }
    if (const State now = state(); !now.capture && !now.attached())
        failGone();
    return openCapture(caller, IfNone::Fail)->ask(protocol::GetCallLog{}, caller);
}

std::vector<protocol::FrameTime> Debuggee::frameTimes(std::uint64_t since) {
    std::vector<protocol::FrameTime> times;
    const State now = state();
    if (now.life == Life::File) {
        for (const protocol::FrameRecord& frame : now.capture->frames())
            if (frame.number > since && frame.nanoseconds)
                times.push_back({frame.number, double(*frame.nanoseconds) / 1e6});
    } else if (auto read = m_page ? m_page->timesSince(since) : std::nullopt) {
        times = std::move(*read);
    } else if (now.status.frames != 0) {
        throw Error(Fault::Failed,
                    "{} cannot write its frame times to a temporary file. Set TMPDIR to a folder "
                    "that has room, and that it may write to.",
                    title());
    }
    return times;
}

protocol::Image Debuggee::livePicture(Caller& caller) {
    auto picture = ask(protocol::GetLivePicture{}, caller, [this] { failNoFrame(); });
    if (!picture)
        failGone();
    if (!picture->consistent())
        throw Error(Fault::Failed, "the program's picture is malformed. Ask again.");
    return std::move(*picture);
}

protocol::LiveObjects Debuggee::liveObjects(Caller& caller) {
    auto objects = ask(protocol::GetLiveObjects{}, caller, [this] { failNoFrame(); });
    if (!objects)
        failGone();
    return std::move(*objects);
}

protocol::TargetStatus Debuggee::status(Caller& caller) {
    const auto fresh = ask(protocol::GetTargetStatus{}, caller);
    const auto state = m_state.lock();
    if (fresh && !state->saidGoodbye)
        state->status = *fresh;
    return state->status;
}

void Debuggee::failNoFrame() {
    if (m_journal)
        throw Error(Fault::TimedOut,
                    "{} did not run the wanted kernel for {} s. FP/Kernels.xml lists those that it "
                    "has run; if it is only slow, raise --timeout.",
                    title(), m_timeouts.target.count());
    const protocol::FrameRule rule = m_settings->frameRule;
    throw Error(Fault::TimedOut, "{}",
                explainNoFrame(title(), rule, state().status, m_timeouts.target, false));
}

void Debuggee::failGone() {
    const State now = state();
    if (now.life == Life::File)
        throw Error(Fault::WrongState, "this is a saved capture, with no program behind it. For "
                                       "other frames, start the program with `stillframe run`.");
    throw Error(Fault::WrongState, "{} has ended{}. {}", title(),
                now.saidGoodbye ? fmt::format(", in frame {}", now.status.frames + 1) : "",
                now.capture ? "Its last capture is still open." : "Run it again.");
}

} // namespace stillframe::server::debuggee
