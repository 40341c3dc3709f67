// The side of FrameControl that the program's threads use.
#include "wrappers/inject/frame_control.h"

#include "base/os/clock.h"
#include "base/os/process.h"
#include "wrappers/inject/clock.h"
#include "wrappers/inject/own_time.h"
#include "wrappers/inject/process_events.h"

#include <algorithm>
#include <utility>

namespace stillframe::inject {

using namespace protocol;

void FrameControl::drawBegins() {
    const Lock lock(m_mutex);
    if (m_countsDraws && m_plan && !m_capture && m_draws + 1 >= m_plan->first)
        m_capture = startTake(TakePurpose::Planned, 1);
}

bool FrameControl::drawEnded() {
    const Lock lock(m_mutex);
    return ++m_draws >= (m_plan ? m_plan->last : 0) && m_countsDraws && m_capture;
}

FrameControl::Present FrameControl::presenting(std::uintptr_t surface) {
    const Lock lock(m_mutex);
    Surface& entry = m_surfaces[surface];
    if (entry.window.presents++ == 0)
        entry.window.id = ++m_windowsSeen;
    return {entry.window.id,
            m_rule.function.empty() && (m_rule.window == 0 || m_rule.window == entry.window.id),
            std::exchange(entry.sizeWanted, false) && m_connected};
}

void FrameControl::setWindowSize(std::uint64_t window, std::uint32_t width, std::uint32_t height) {
    const Lock lock(m_mutex);
    for (auto& [surface, entry] : m_surfaces)
        if (entry.window.id == window)
            entry.window = {window, width, height, entry.window.presents};
}

void FrameControl::windowClosed(std::uintptr_t surface) {
    const Lock lock(m_mutex);
    m_surfaces.erase(surface);
}

std::pair<std::uint64_t, std::vector<std::shared_ptr<Take>>> FrameControl::takes() const {
    const Lock lock(m_mutex);
    return {m_takesEdition, m_takes};
}

void FrameControl::givePicture(const std::optional<Image>& picture) {
    const Lock lock(m_mutex);
    if (!picture)
        return failPictureRequests("the program's picture cannot be read as it runs. Take a "
                                   "capture, whose warnings say why.");
    m_wantsPicture = false;
    for (const std::uint32_t id : std::exchange(m_pictureRequests, {}))
        m_channel.reply(id, *picture);
}

void FrameControl::abandon(const Take* take, const std::string& reason) {
    const Lock lock(m_mutex);
    const auto meant = [&](const Take& one) { return take == nullptr || take == &one; };
    for (const std::shared_ptr<Take>& one : m_takes)
        if (meant(*one))
            m_channel.send(CaptureAbandoned{{}, reason, one->number()});
    if (m_capture && meant(*m_capture))
        stopCapture();
    removeTakes(meant);
}

void FrameControl::driverIsReady() {
    const Lock lock(m_mutex);
    if (m_frames == 0)
        restartFrameTimer();
}

void FrameControl::restartFrameTimer() {
    m_frozenAtStart = frozenNanoseconds();
    OwnTime::take(m_frameStart = os::realNanoseconds());
}

// While another thread takes a snapshot, this one may wait for it by a lock of the program's.
FrameRecord FrameControl::timeFrame() {
    const std::uint64_t frozen = frozenNanoseconds() - m_frozenAtStart;
    const std::uint64_t now = os::realNanoseconds();
    const OwnTime::Spent spent = OwnTime::take(now);
    const std::uint64_t own = std::min(std::max(spent.own, frozen), now - m_frameStart);
    return {.number = frame(),
            .start = m_frameStart,
            .nanoseconds = now - m_frameStart - own,
            .ownNanoseconds = own,
            .drawingNanoseconds = spent.drawing};
}

void FrameControl::report(Take& take, const FrameRecord& times) {
    std::optional<FrameRecord> record = take.takeWritten();
    if (!record)
        return;
    record->thread = os::threadId();
    record->window = times.window;
    if (take.spansDraws()) {
        record->number = take.firstFrame();
    } else {
        record->number = times.number;
        record->start = times.start;
        record->nanoseconds = times.nanoseconds;
        record->ownNanoseconds = times.ownNanoseconds;
        record->drawingNanoseconds = times.drawingNanoseconds;
    }
    if (take.looksBack())
        record->alarm = times.alarm;
    m_channel.send(FrameRecorded{{}, take.number(), std::move(*record)});
}

void FrameControl::giveObjectCounts() {
    const OwnTime own;
    const LiveObjects objects{frame(), m_hooks.countObjects()};
    const Lock lock(m_mutex);
    m_wantsObjects = false;
    for (const std::uint32_t id : std::exchange(m_objectRequests, {}))
        m_channel.reply(id, objects);
}

void FrameControl::frameEnded(std::uint64_t window) {
    endIfDrawingInVain();
    if (m_wantsObjects.load(std::memory_order_relaxed))
        giveObjectCounts();
    Lock lock(m_mutex);
    FrameRecord times = timeFrame();
    times.window = window;
    m_page.addFrame(times.nanoseconds.value_or(0));
    ++m_frames;
    StallWatch::noteFrameThread();
    StallWatch::noteProgress();
    if (m_tracing) {
        m_tracing = false;
        sendTraceSoon();
    }
    if (std::ranges::any_of(m_takes, &Take::looksBack) && m_triggered.exchange(false))
        times.alarm = Alarm::Asked;
    for (const std::shared_ptr<Take>& take : m_takes)
        report(*take, times);
    finishCapture();
    waitWhileHeld(lock);
    clockEndsFrame(m_plan && m_plan->stepping);
    startWhatIsDue();
    restartFrameTimer();
}

void FrameControl::settle() {
    Lock lock(m_mutex);
    if (m_countsDraws && m_capture) {
        report(*m_capture, {});
        finishCapture();
    }
    waitWhileHeld(lock);
}

void FrameControl::waitWhileHeld(Lock& lock) {
    if (m_held) {
        const ClockFreeze freeze;
        m_released.wait(lock, [this] { return !m_held; });
    }
}

void FrameControl::startWhatIsDue() {
    if (!m_capture && m_connected) {
        if (!m_plan) {
            if (std::ranges::none_of(m_takes, &Take::looksBack) && m_triggered.exchange(false))
                m_capture = startTake(TakePurpose::Triggered, 1);
        } else if (m_plan->kind == CapturePlan::Kind::Next
                       ? m_plan->first-- == 0
                       : !m_countsDraws && frame() >= m_plan->first) {
            m_capture = startTake(TakePurpose::Planned, std::max(m_plan->frames, 1U));
        }
    }
    startAskedTakes();
    if (!m_laterTraceRequests.empty() && !m_tracing) {
        m_hooks.takeTrace();
        m_traceRequests = std::exchange(m_laterTraceRequests, {});
        m_tracing = true;
    }
    updateWatch();
}

void FrameControl::startAskedTakes() {
    if (m_askedTakes.erase(TakePurpose::LookBack) != 0)
        startTake(TakePurpose::LookBack, 0);
    // For one last frame, a checkpoint would save little.
    if (m_askedTakes.erase(TakePurpose::Checkpoint) != 0 && m_capture &&
        m_capture->framesLeft() > 1) {
        removeTakes([](const Take& one) { return one.purpose() == TakePurpose::Checkpoint; });
        startTake(TakePurpose::Checkpoint, m_capture->framesLeft());
    }
}

std::shared_ptr<Take> FrameControl::startTake(TakePurpose purpose, std::uint32_t frames) {
    const CaptureStarted start{{}, purpose, ++m_takesStarted, frames, {}, frame()};
    m_takes.push_back(std::make_shared<Take>(
        m_channel, start, purpose == TakePurpose::Checkpoint ? nullptr : m_page.lendTail(),
        purpose == TakePurpose::Planned && m_countsDraws));
    ++m_takesEdition;
    m_recording = true;
    return m_takes.back();
}

void FrameControl::removeTakes(const std::function<bool(const Take&)>& unwanted) {
    std::erase_if(m_takes, [&](const std::shared_ptr<Take>& one) {
        if (!unwanted(*one))
            return false;
        one->stop();
        return true;
    });
    ++m_takesEdition;
    m_recording = !m_takes.empty();
    updateWatch();
}

void FrameControl::finishCapture() {
    if (!m_capture || m_capture->framesLeft() != 0)
        return;
    // Where threads present side by side, another has yet to report the last frame.
    report(*m_capture, {.number = frame()});
    m_held = m_plan && m_plan->hold;
    m_channel.send(CaptureFinished{{}, m_held});
    stopCapture();
    if (m_held)
        cancel(false);
}

void FrameControl::stopCapture() {
    m_capture.reset();
    m_countsDraws = false;
    m_plan.reset();
    m_askedTakes.erase(TakePurpose::Checkpoint);
    removeTakes([](const Take& one) { return !one.looksBack(); });
}

void FrameControl::updateWatch() {
    const bool wanted = m_recording || m_tracing || m_countsDraws;
    if (std::exchange(m_watching, wanted) != wanted)
        m_hooks.watch(wanted);
}

} // namespace stillframe::inject
