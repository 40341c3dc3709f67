#include "wrappers/gl/capture/hooks/frames.h"

#include "base/os/process.h"
#include "base/os/safe_memory.h"
#include "wrappers/gl/capture/hooks/entries.h"
#include "wrappers/gl/capture/hooks/slots.h"
#include "wrappers/gl/capture/hooks/system.h"
#include "wrappers/gl/capture/object_counts.h"
#include "wrappers/gl/capture/window_use.h"
#include "wrappers/inject/own_time.h"

#include <algorithm>
#include <deque>
#include <strings.h>

namespace stillframe::gl {
namespace {

constexpr std::size_t maxTracedCalls = 5'000'000;

struct TracedCalls {
    CallBuffer calls;
    std::deque<CallTime> times;
};

// A forked child starts with a new one, whatever locks were held in the old.
struct ProcessState {
    std::once_flag connecting;
    std::atomic<inject::FrameControl*> control;
    std::mutex mutex;
    bool watching = false;
    inject::Recordings<Recording> recordings;
    std::mutex recordingMutex;
    Turns turns;
    TracedCalls traced;
};

std::atomic<bool> marksFrames;
thread_local std::uint32_t knownThreadId = 0;

ProcessState*& state() {
    static auto* instance = new ProcessState;
    return instance;
}

void watch(bool on) {
    const std::lock_guard lock(state()->mutex);
    state()->watching = on;
    if (on)
        return addWatcher();
    removeWatcher();
    state()->recordings.clear();
}

bool endFramesAt(const std::string& function) {
    std::size_t id = 0;
    while (id < entryCount && strcasecmp(describe(Id(id)).name.data(), function.c_str()) != 0)
        ++id;
    if (id == entryCount && !function.empty())
        return false;
    watchCommand(id == entryCount ? Id::Count : Id(id));
    return true;
}

inject::TraceToText takeTrace() {
    const std::lock_guard lock(state()->mutex);
    os::forgetReadablePages();
    return [taken = std::make_shared<TracedCalls>(std::exchange(state()->traced, {}))] {
        std::vector<protocol::TracedCall> calls;
        calls.reserve(taken->times.size());
        for (const Call call : taken->calls.calls())
            calls.push_back(traceOf(call, taken->times[calls.size()]));
        if (calls.size() == maxTracedCalls)
            calls.back().error = "the trace is cut here, at its limit of 5,000,000 calls";
        return calls;
    };
}

// The best first.
constexpr std::array frameEnds{Id::glReadPixels,      Id::glReadnPixels, Id::glGetTexImage,
                               Id::glGetTextureImage, Id::glFinish,      Id::glClientWaitSync,
                               Id::glFlush,           Id::glClear,       Id::glDispatchCompute};
constexpr int often = 3;
std::array<std::atomic<int>, frameEnds.size()> frameEndCalls;

std::string likelyFrameEnd() {
    const auto* most = std::ranges::max_element(
        frameEndCalls, {}, [](const auto& calls) { return std::min(calls.load(), often); });
    return *most == 0 ? "" : std::string(describe(frameEnds[most - frameEndCalls.begin()]).name);
}

void* systemFunction(const char* name) {
    const std::optional<Id> id = findEntry(name);
    return id ? systemEntry(*id) : nullptr;
}

// Within a call, it looks for the function again each time, and does nothing while there is none.
void* standInFor(const char* name) {
    const std::optional<Id> id = findEntry(name);
    return id ? packerOf(*id) : nullptr;
}

// With no surface, the bound target.
std::optional<protocol::Image> readShown(Context& context, NativeSurface surface) {
    giveWindowBack(context);
    const HiddenCalls hidden(context);
    const NativeContext& native = context.native;
    if (surface.handle == 0) {
        if (const GLuint bound = getInteger(GL_DRAW_FRAMEBUFFER_BINDING))
            return readFramebuffer(context.features(), bound);
        surface = {native.system, native.display, native.drawSurface};
    }
    if (surface.handle == 0 || surface.handle != native.readSurface)
        return std::nullopt;
    return readWindow(context.features(), surfaceSize(surface),
                      windowDrawBuffer(context.features()));
}

} // namespace

void leaveParent() {
    if (inject::FrameControl* control = state()->control)
        control->disown();
    if (state()->watching)
        removeWatcher();
    state() = new ProcessState;
    knownThreadId = 0;
}

void sayGoodbye() {
    if (inject::FrameControl* control = state()->control)
        control->sayGoodbye();
}

bool isConnected() {
    return state()->control != nullptr;
}

inject::FrameControl& frameControl() {
    ProcessState& process = *state();
    if (process.control.load(std::memory_order_acquire) == nullptr) {
        std::call_once(process.connecting, [&] {
            setDriverLoader(systemFunction, standInFor);
            process.control =
                new inject::FrameControl({apiName, watch, endFramesAt, takeTrace, countObjects,
                                          likelyFrameEnd, servesUpperApi()});
        });
    }
    return *process.control;
}

const inject::FrameControl* tracingControl() {
    const inject::FrameControl* control = state()->control.load(std::memory_order_acquire);
    return control != nullptr && control->tracing() ? control : nullptr;
}

RecordingList runningRecordings() {
    const inject::FrameControl& control = frameControl();
    return state()->recordings.running(control, [&](const std::shared_ptr<inject::Take>& take) {
        return std::make_shared<Recording>(control, take);
    });
}

std::unique_lock<std::mutex> lockRecordings() {
    return std::unique_lock(state()->recordingMutex);
}

Turns& turns() {
    return state()->turns;
}

void traceCall(Arguments call, const CallTime& time) {
    const std::lock_guard lock(state()->mutex);
    if (TracedCalls& traced = state()->traced; traced.times.size() < maxTracedCalls) {
        traced.times.push_back(time);
        encodeCall(traced.calls, nullptr, call, Encoding::Summary, 0);
    }
}

std::uint32_t threadId() {
    if (knownThreadId == 0)
        knownThreadId = os::threadId();
    return knownThreadId;
}

bool countsAsFrameEnd(Id id) {
    const auto* found = std::ranges::find(frameEnds, id);
    if (found == frameEnds.end())
        return false;
    std::atomic<int>& calls = frameEndCalls[found - frameEnds.begin()];
    return calls < often && ++calls < often;
}

void triggerCapture() {
    frameControl().trigger();
}

bool programMarksFrames() {
    return marksFrames;
}

void noteThatProgramMarksFrames() {
    marksFrames = true;
}

void awaitFrame(Context* context, const NativeSurface& surface) {
    inject::FrameControl& control = frameControl();
    const bool usable = context != nullptr && !context->inPrimitive && !context->openList;
    if (usable && (control.recording() || control.wantsPicture()))
        inject::OwnTime::awaitDrawing([] { glFinish(); });
    if (control.wantsPicture())
        control.givePicture(usable ? readShown(*context, surface) : std::nullopt);
}

void endFrameHere() {
    guarded([] {
        awaitFrame(currentContext, {});
        const RecordingList recordings = runningRecordings();
        if (!recordings)
            return;
        const auto lock = lockRecordings();
        for (const std::shared_ptr<Recording>& recording : *recordings)
            if (recording->take().running() && !recording->take().spansDraws())
                recording->endFrameAtBoundTarget(currentContext);
    });
    frameControl().frameEnded();
}

} // namespace stillframe::gl
