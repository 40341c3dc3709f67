// The side of FrameControl that talks to the server.
#include "wrappers/inject/clock.h"
#include "wrappers/inject/frame_control.h"
#include "wrappers/inject/own_time.h"
#include "wrappers/inject/process_info.h"
#include "wrappers/inject/quiet_thread.h"

#include <algorithm>
#include <thread>
#include <utility>

namespace stillframe::inject {

using namespace protocol;
using namespace std::chrono_literals;

FrameControl::FrameControl(const ApiHooks& hooks)
    : m_hooks(hooks), m_link({.answer = [this](const Message& request) { answer(request); },
                              .closed = [this] { linkClosed(); },
                              .tick = [this] { nudgeStoppedClock(); },
                              .betweenTicks = StallWatch::betweenLooks},
                             !hooks.keepsQuiet) {
    StallWatch::noteFrameThread();
    doubtAboutClocks = doubtAboutFixedStep;
    const std::optional<Welcome> welcome = m_link.greet({.api = hooks.name});
    if (!welcome)
        return;
    const Lock lock(m_mutex);
    m_connected = true;
    m_page.open(welcome->framePage);
    FrameRule anyWindow = welcome->frameRule;
    anyWindow.window = 0;
    if (const auto problem = setRule(anyWindow)) {
        m_channel.send(
            CaptureAbandoned{{}, *problem, startTake(TakePurpose::Planned, 1)->number()});
        stopCapture();
    } else {
        if (welcome->plan)
            arm(*welcome->plan);
        if (welcome->lookBack.frames != 0)
            m_askedTakes.insert(TakePurpose::LookBack);
    }
    m_rule.window = welcome->frameRule.window;
    startWhatIsDue();
    restartFrameTimer();
    m_link.startServing();
}

void FrameControl::linkClosed() {
    const Lock lock(m_mutex);
    m_connected = false;
    m_held = false;
    cancel(false);
    stopCapture();
    m_askedTakes.clear();
    removeTakes([](const Take&) { return true; });
    setClockSpeed(1, false);
    m_released.notify_all();
}

void FrameControl::answer(const Message& message) {
    const Lock lock(m_mutex);
    const auto refuse = [&](const std::string& why) { m_channel.fail(message.id, {true, why}); };
    switch (message.type) {
    case MessageType::SetClock: {
        const auto request = decode<SetClock>(message.payload);
        setClockSpeed(request.speed, request.realPause);
        break;
    }
    case MessageType::SetFrameRule:
        if (const auto problem = setRule(decode<SetFrameRule>(message.payload).rule))
            return refuse(*problem);
        break;
    case MessageType::ArmCapture:
        if (m_plan || m_capture)
            return refuse("another capture is planned or running. Wait for it, then ask again.");
        arm(decode<ArmCapture>(message.payload).plan);
        [[fallthrough]];
    case MessageType::Release:
        m_held = false;
        m_released.notify_all();
        break;
    case MessageType::Cancel:
        cancel(decode<Cancel>(message.payload).capture);
        break;
    case MessageType::TraceFrame:
        if (m_held)
            return refuse("the program is held, so it makes no calls. Release it first.");
        m_laterTraceRequests.push_back(message.id);
        return;
    case MessageType::GetLivePicture:
        if (m_held)
            return refuse("the program is held, so it shows nothing new. Release it first.");
        m_pictureRequests.push_back(message.id);
        m_wantsPicture = true;
        return;
    case MessageType::GetLiveObjects:
        if (m_held)
            return refuse("the program is held, so it ends no frame. Release it first.");
        m_objectRequests.push_back(message.id);
        m_wantsObjects = true;
        return;
    case MessageType::StartTake:
        m_askedTakes.insert(decode<StartTake>(message.payload).purpose);
        break;
    case MessageType::DropTake:
        removeTakes([number = decode<DropTake>(message.payload).take](const Take& one) {
            return one.looksBack() && one.number() == number;
        });
        break;
    case MessageType::GetTargetStatus:
        m_channel.reply(message.id, status());
        for (auto& [surface, entry] : m_surfaces)
            entry.sizeWanted = true;
        return;
    default:
        return refuse("the wrapper does not know this request. Use the server of the same build.");
    }
    m_channel.reply(message.id, Empty());
}

// Making text of the calls takes several times as long as the frame did.
void FrameControl::sendTraceSoon() {
    startQuietThread([this, frame = m_frames.load(), toText = m_hooks.takeTrace(),
                      requests = std::exchange(m_traceRequests, {})] {
        try {
            const Trace trace{frame, toText()};
            for (const std::uint32_t id : requests)
                m_channel.reply(id, trace);
        } catch (const std::exception& error) {
            for (const std::uint32_t id : requests)
                m_channel.fail(id, {false, std::string("the trace is lost: ") + error.what()});
        }
        --m_tracesUnsent;
    });
    ++m_tracesUnsent;
}

void FrameControl::arm(const CapturePlan& plan) {
    m_plan = plan;
    m_countsDraws = plan.kind == CapturePlan::Kind::Draws;
    updateWatch();
}

void FrameControl::cancel(bool capture) {
    if (capture) {
        if (m_capture)
            m_channel.send(CaptureAbandoned{{}, "the capture was cancelled", m_capture->number()});
        return stopCapture();
    }
    failPictureRequests("the program was stopped before it showed another frame. Ask again.");
    m_tracing = false;
    for (auto* requests : {&m_traceRequests, &m_laterTraceRequests, &m_objectRequests})
        for (const std::uint32_t id : std::exchange(*requests, {}))
            m_channel.fail(id, {false, "the program was stopped before a whole frame had passed. "
                                       "Ask again."});
    updateWatch();
}

void FrameControl::failPictureRequests(const std::string& why) {
    m_wantsPicture = false;
    for (const std::uint32_t id : std::exchange(m_pictureRequests, {}))
        m_channel.fail(id, {false, why});
}

std::optional<std::string> FrameControl::setRule(const FrameRule& rule) {
    if (rule.window > m_windowsSeen)
        return "there is no window " + std::to_string(rule.window) + ": the program has shown " +
               std::to_string(m_windowsSeen) + ". FC/Windows.xml lists them.";
    if (!m_hooks.endFramesAt(rule.function))
        return "'" + rule.function + "' is not a function of " + m_hooks.name +
               ". Name one that the program calls once a frame.";
    m_rule = rule;
    m_callStacks = rule.callStacks;
    m_allResources = rule.allResources;
    m_shadowsMaps = rule.shadowsMaps;
    return std::nullopt;
}

// A program that waits for its clock to move would never end the frame that we are waiting for.
void FrameControl::nudgeStoppedClock() {
    const Lock lock(m_mutex);
    const bool waiting = m_plan || m_tracing || !m_laterTraceRequests.empty();
    if (const auto step = m_stall.look(waiting && !m_held && clockIsStopped()); step != 0ms)
        advanceClock(step);
}

TargetStatus FrameControl::status() const {
    TargetStatus status{m_frames, m_draws, m_held};
    for (const auto& [surface, entry] : m_surfaces)
        status.windows.push_back(entry.window);
    std::ranges::sort(status.windows, {}, &Window::id);
    if (m_hooks.likelyFrameEnd != nullptr && m_windowsSeen == 0)
        status.likelyFrameEnd = m_hooks.likelyFrameEnd();
    return status;
}

void FrameControl::sayGoodbye() {
    // A handler of the program's has caught a crash in the driver.
    if (OwnTime::running())
        return;
    for (int tries = 0; tries < 5000 && m_tracesUnsent > 0; ++tries)
        std::this_thread::sleep_for(1ms);
    // A signal handler may have called exit() on a thread that holds the lock.
    Lock lock(m_mutex, std::defer_lock);
    for (int tries = 0; tries < 100 && !lock.try_lock(); ++tries)
        std::this_thread::sleep_for(1ms);
    if (!lock)
        return;
    const Goodbye goodbye{{}, status()};
    lock.unlock();
    m_link.sayGoodbye(goodbye);
}

} // namespace stillframe::inject
