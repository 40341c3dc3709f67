#include "wrappers/vk/capture/frames.h"

#include "base/os/process.h"
#include "wrappers/inject/call_stack.h"
#include "wrappers/inject/own_time.h"

#include <strings.h>
#include <thread>

namespace stillframe::vk {

std::atomic<bool> watched;

namespace {

constexpr std::size_t mostTracedBytes = 256 << 20;
constexpr Entry noEntry = UINT16_MAX;

// A forked child starts with a new one, whatever locks were held in the old.
struct ProcessState {
    std::once_flag connecting;
    std::atomic<inject::FrameControl*> control;
    inject::Recordings<Recording> recordings;
    std::recursive_mutex recordingMutex;
    std::mutex mutex;
    Bytes traced;
    bool traceIsCut = false;
    inject::CallStacks stacks;
};

std::atomic<Entry> frameEnd = noEntry;
std::atomic<Entry> lastSubmit = noEntry;
std::atomic<Device*> lastSubmitter;
std::atomic<std::uint64_t> presenter;
std::atomic<bool> marksFrames;
std::atomic<std::uint64_t> lockings;
thread_local std::uint32_t knownThreadId = 0;

ProcessState*& state() {
    static auto* instance = new ProcessState;
    return instance;
}

void watch(bool on) {
    watched = on;
    if (!on)
        state()->recordings.clear();
}

bool endFramesAt(const std::string& function) {
    const auto all = commands.first(hookedEntries);
    const auto found = std::ranges::find_if(all, [&](const Command& one) {
        return !one.has(Trait::Recorded) && strcasecmp(one.name, function.c_str()) == 0;
    });
    if (found == all.end() && !function.empty())
        return false;
    frameEnd = found == all.end() ? noEntry : found->base;
    return true;
}

inject::TraceToText takeTrace() {
    const std::lock_guard lock(state()->mutex);
    return [traced = std::make_shared<Bytes>(std::exchange(state()->traced, {})),
            cut = std::exchange(state()->traceIsCut, false)] {
        std::vector<protocol::TracedCall> calls;
        for (protocol::calls::Input in(*traced); in.left() != 0;)
            calls.push_back(traceOf(readCall(in)));
        if (cut)
            calls.back().error = "the trace is cut here, at its limit of 256 MiB";
        return calls;
    };
}

std::string likelyFrameEnd() {
    const Entry entry = lastSubmit;
    return entry == noEntry ? "" : commands[entry].name;
}

} // namespace

void leaveParent() {
    if (inject::FrameControl* control = state()->control)
        control->disown();
    watched = false;
    knownThreadId = 0;
    state() = new ProcessState;
}

void finishBeforeExit() {
    constexpr int mostTurns = 20;
    for (int turn = 0; watched && turn < mostTurns; ++turn) {
        const std::uint64_t before = (lockRecordings(), lockings.load());
        std::this_thread::sleep_for(std::chrono::milliseconds(20));
        if (lockings == before)
            break;
    }
    processIsEnding = true;
}

void sayGoodbye() {
    if (inject::FrameControl* control = state()->control)
        control->sayGoodbye();
}

inject::FrameControl& frameControl() {
    ProcessState& process = *state();
    if (process.control.load(std::memory_order_acquire) == nullptr)
        std::call_once(process.connecting, [&] {
            process.control = new inject::FrameControl(
                {apiName, watch, endFramesAt, takeTrace, countObjects, likelyFrameEnd});
        });
    return *process.control;
}

RecordingList runningRecordings() {
    return state()->recordings.running(frameControl(),
                                       [](const std::shared_ptr<inject::Take>& take) {
                                           return std::make_shared<Recording>(take);
                                       });
}

std::unique_lock<std::recursive_mutex> lockRecordings() {
    ++lockings;
    return std::unique_lock(state()->recordingMutex);
}

void forEachRecording(const RecordingList& recordings,
                      const std::function<void(Recording&)>& work) {
    for (std::size_t at = 0; recordings && at < recordings->size(); ++at) {
        Recording& recording = *(*recordings)[at];
        try {
            if (recording.take().running())
                work(recording);
        } catch (const DriverError& error) {
            // What it has so far is the capture most wanted, should the program now end.
            if (error.result != VK_ERROR_DEVICE_LOST)
                frameControl().abandon(&recording.take(), std::string(error.what()) + '.');
        } catch (const std::exception& error) {
            frameControl().abandon(&recording.take(), std::string(error.what()) + '.');
        }
    }
}

void traceCall(ByteView call) {
    const std::lock_guard lock(state()->mutex);
    Bytes& traced = state()->traced;
    if (traced.size() < mostTracedBytes)
        traced.insert(traced.end(), call.begin(), call.end());
    else
        state()->traceIsCut = true;
}

std::string callStack() {
    const std::lock_guard lock(state()->mutex);
    return state()->stacks.here();
}

std::function<std::string()> stackIfWanted() {
    return frameControl().wantsCallStacks() ? callStack : std::function<std::string()>();
}

std::uint32_t ownThreadId() {
    if (knownThreadId == 0)
        knownThreadId = os::threadId();
    return knownThreadId;
}

bool endsFrames(const Command& command) {
    // Which version a program calls is no concern of its user's.
    const Entry wanted = frameEnd.load(std::memory_order_relaxed);
    return command.base == wanted ||
           (command.base == args::QueueSubmit2::entry && wanted == args::QueueSubmit::entry);
}

bool programMarksFrames() {
    return marksFrames;
}

void noteSubmit(Device& device, const Command& command) {
    lastSubmit.store(Entry(&command - commands.data()), std::memory_order_relaxed);
    lastSubmitter.store(&device, std::memory_order_relaxed);
}

void notePresent(const Device& device) {
    presenter = device.definitions.back().key.number;
}

void windowClosed(std::uint64_t surface) {
    if (inject::FrameControl* control = state()->control)
        control->windowClosed(std::uintptr_t(surface));
}

void forgetDevice(const Device& device) {
    if (lastSubmitter == &device)
        lastSubmitter = nullptr;
    if (presenter == device.definitions.back().key.number)
        presenter = 0;
}

std::uint64_t presentingDevice() {
    return presenter;
}

void readEnding(Device& device, const std::shared_ptr<Image>& presented, bool spanningDraws) {
    inject::FrameControl& control = frameControl();
    const RecordingList recordings = runningRecordings();
    if (!recordings && !control.wantsPicture())
        return;
    const auto lock = lockRecordings();
    const std::lock_guard deviceLock(device.mutex);
    Reader reader(device);
    std::optional<protocol::Image> live;
    try {
        inject::OwnTime::awaitDrawing([&] { reader.drain(); });
        if (control.wantsPicture() && presented)
            live = reader.picture(*presented, 0, 0);
    } catch (const std::exception&) { // NOLINT(bugprone-empty-catch): each recording meets it again
    }
    if (control.wantsPicture())
        control.givePicture(live);
    forEachRecording(recordings, [&](Recording& recording) {
        if (recording.take().spansDraws() == spanningDraws)
            recording.readEnding(reader, presented);
    });
}

void endRecordedFrames(bool spanningDraws) {
    if (const RecordingList recordings = runningRecordings()) {
        const auto lock = lockRecordings();
        forEachRecording(recordings, [&](Recording& recording) {
            if (recording.take().spansDraws() == spanningDraws)
                recording.endFrame();
        });
    }
}

bool captureNextFrame() {
    inject::FrameControl* control = state()->control;
    if (control != nullptr)
        control->trigger();
    return control != nullptr;
}

bool endMarkedFrame() {
    if (state()->control == nullptr)
        return false;
    marksFrames = true;
    const inject::OwnTime own;
    if (Device* device = lastSubmitter)
        readEnding(*device, nullptr);
    endRecordedFrames();
    frameControl().frameEnded();
    return true;
}

} // namespace stillframe::vk
