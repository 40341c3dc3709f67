// The side of FrameControl that the program's threads use.
#include "wrappers/inject/frame_control.h"

#include "wrappers/inject/clock.h"

#include <utility>

namespace stillframe::inject {

using namespace protocol;

void FrameControl::drawBegins() {
    const Lock lock(m_mutex);
    if (m_countsDraws && m_plan && m_capture == 0 && m_draws + 1 >= m_plan->first)
        startCapture(false);
}

bool FrameControl::drawEnded() {
    const Lock lock(m_mutex);
    return ++m_draws >= (m_plan ? m_plan->last : 0) && m_countsDraws && m_capture != 0;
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

void FrameControl::sendBlock(std::uint32_t capture, BlockType type, ByteView bytes) {
    // A CaptureBlock, without copying its bytes.
    WireWriter head;
    head.put(type);
    head.put(static_cast<std::uint32_t>(bytes.size()));
    const Lock lock(m_mutex);
    if (capture == m_capture)
        m_channel.sendPayload(MessageType::CaptureBlock, 0, head.take(), bytes);
}

void FrameControl::captureWritten(std::uint32_t capture) {
    const Lock lock(m_mutex);
    if (capture == m_capture) {
        m_capture = 0;
        m_written = true;
    }
}

void FrameControl::abandon(std::uint32_t capture, const std::string& reason) {
    const Lock lock(m_mutex);
    if (capture == m_capture) {
        m_channel.send(CaptureAbandoned{{}, reason});
        stopCapture();
    }
}

void FrameControl::frameEnded() {
    Lock lock(m_mutex);
    ++m_frames;
    StallWatch::noteFrameThread();
    StallWatch::noteProgress();
    if (m_tracing) {
        m_tracing = false;
        sendTraceSoon();
    }
    finishCapture();
    waitWhileHeld(lock);
    startWhatIsDue();
}

void FrameControl::settle() {
    Lock lock(m_mutex);
    if (m_countsDraws)
        finishCapture();
    waitWhileHeld(lock);
}

void FrameControl::waitWhileHeld(Lock& lock) {
    if (m_held) {
        const ClockFreeze freeze;
        m_released.wait(lock, [this] { return !m_held; });
    }
}

void FrameControl::startWhatIsDue() {
    if (m_plan && m_plan->stepping && clockIsStopped())
        advanceClock(std::chrono::nanoseconds(std::chrono::seconds(1)) / 60);
    if (m_capture == 0 && !m_written && m_connected) {
        if (!m_plan) {
            if (m_triggered.exchange(false))
                startCapture(true);
        } else if (m_plan->kind == CapturePlan::Kind::Next
                       ? m_plan->first-- == 0
                       : !m_countsDraws && frame() >= m_plan->first) {
            startCapture(false);
        }
    }
    if (!m_laterTraceRequests.empty() && !m_tracing) {
        m_hooks.takeTrace();
        m_traceRequests = std::exchange(m_laterTraceRequests, {});
        m_tracing = true;
    }
    updateWatch();
}

void FrameControl::startCapture(bool triggered) {
    // Shared with a forked child's control, whose contexts remember the parent's numbers.
    static std::uint32_t captures = 0;
    m_channel.send(CaptureStarted{{}, triggered});
    m_capture = ++captures;
}

void FrameControl::finishCapture() {
    if (!m_written)
        return;
    m_held = m_plan && m_plan->hold;
    m_channel.send(CaptureFinished{{}, m_held});
    stopCapture();
    if (m_held)
        cancel(false);
}

void FrameControl::stopCapture() {
    m_capture = 0;
    m_written = false;
    m_countsDraws = false;
    m_plan.reset();
    updateWatch();
}

void FrameControl::updateWatch() {
    const bool wanted = m_capture != 0 || m_tracing || m_countsDraws;
    if (std::exchange(m_watching, wanted) != wanted)
        m_hooks.watch(wanted);
}

} // namespace stillframe::inject
