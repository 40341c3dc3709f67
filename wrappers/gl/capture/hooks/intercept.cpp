// The one path of every call that does not jump straight to the driver.
#include "base/os/clock.h"
#include "wrappers/gl/capture/hooks/entries.h"
#include "wrappers/gl/capture/hooks/frames.h"
#include "wrappers/gl/capture/hooks/slots.h"
#include "wrappers/gl/capture/hooks/system.h"
#include "wrappers/gl/capture/hooks/window_system.h"
#include "wrappers/gl/capture/tracking/lists.h"
#include "wrappers/gl/capture/tracking/objects.h"
#include "wrappers/gl/capture/window_use.h"
#include "wrappers/inject/own_time.h"
#include <bitset>

namespace stillframe::gl {
namespace {

[[gnu::tls_model("initial-exec")]] constinit thread_local Id activeCall = Id::Count;

void forward(Id id, Word* words, void* entry) {
    words[describe(id).parameterCount] = entry != nullptr ? invoke(id, entry, words) : 0;
}

void openListIfAccepted(Context& context, Arguments call) {
    if (context.openList || !context.features().legacy() || getInteger(GL_LIST_INDEX) == 0)
        return;
    addWatcher();
    context.openList = {new ListRecorder(context, call.at(0), call.at(1)), [](ListRecorder* list) {
                            delete list;
                            removeWatcher();
                        }};
}

class Interception {
public:
    Interception(Id id, Word* words)
        : m_words(words), m_command(describe(id)), m_seen{currentContext, {id, words}},
          m_context(m_command.has(Trait::WindowSystem) ? nullptr : currentContext) {}

    void before() {
        inject::FrameControl& control = frameControl();
        if (control.recording() || control.wantsPicture())
            m_ownTime.emplace();
        if (Context* context = m_seen.context; context != nullptr && context->withoutWindow &&
                                               (!control.recording() || reachesWindow(m_seen.call)))
            giveWindowBack(*context);
        if (m_context != nullptr &&
            (control.recording() || control.countsDraws() || m_context->openList))
            m_seen.step = stepOf(*m_context, m_seen.call);
        // A replay can only run a feedback that it has begun.
        if (control.countsDraws() && ((m_seen.step.flags & CallFlag::DrawBegin) != 0 ||
                                      m_command.action == Action::BeginFeedback))
            control.drawBegins();
        if (m_command.action == Action::CreateContext)
            m_hidesErrors = keepErrorChecks(m_seen.call.id, m_words, m_attributes);
        if (m_command.has(Trait::WindowSystem))
            prepareNativeCall(m_seen.call.id, m_words);
        if (m_command.action == Action::Present)
            beforePresent(control);
        m_timed = control.tracing() || control.recording() || m_ownTime;
        if (m_context != nullptr && m_context->openList)
            m_context->openList->prepare(m_seen.call);
        // Here a failure must not keep the deletion from being tracked.
        guarded([&] { recordBefore(); });
        if (m_context != nullptr && m_command.action == Action::Delete)
            trackDeletion(*m_context, m_seen.call);
        if (m_context != nullptr && m_command.action == Action::Link)
            keepExecutable(*m_context, m_seen.call.at(0));
    }

    void callDriver() {
        if (m_timed)
            m_seen.time = {inject::OwnTime::pause(), 0, threadId()};
        forward(m_seen.call.id, m_words, nextEntry(m_seen.call.id));
    }

    void track() {
        if (m_context != nullptr)
            collectOutcome(*m_context);
        if (m_timed)
            m_seen.time.end = inject::OwnTime::resume();
        if (m_command.action == Action::CreateContext)
            frameControl().driverIsReady();
        if (m_command.has(Trait::Foreign | Trait::Uncapturable))
            noteUncovered(m_seen.call.id);
        if (m_command.has(Trait::WindowSystem))
            trackWindowSystem(m_seen.call.id, m_words, m_hidesErrors);
        else if (m_context != nullptr)
            trackContext(*m_context);
    }

    void record() {
        if (m_timed && frameControl().tracing())
            traceCall(m_seen.call, m_seen.time);
        if (!m_recordings)
            return;
        const auto lock = m_lock ? std::move(m_lock) : lockRecordings();
        forEachRecording([&](Recording& recording, std::size_t at) {
            recording.after(m_seen, m_recorded[at]);
            if (m_endsFrame && !recording.take().spansDraws())
                recording.endFrame();
        });
    }

    void endWhatIsDue() {
        inject::FrameControl& control = frameControl();
        if (control.countsDraws() && (m_seen.step.flags & CallFlag::DrawEnd) != 0 &&
            control.drawEnded() && m_recordings) {
            {
                const auto lock = lockRecordings();
                forEachRecording([&](Recording& recording, std::size_t) {
                    if (recording.take().spansDraws())
                        recording.endFrameAtBoundTarget(m_context);
                });
            }
            control.settle();
        }
        m_recordings.reset();
        if (m_endsFrame)
            control.frameEnded(m_window);
        else if (m_seen.call.id == watchedCommand())
            endFrameHere();
    }

private:
    void beforePresent(inject::FrameControl& control) {
        const NativeSurface surface = surfaceOf(m_seen.call);
        const auto present = control.presenting(surface.handle);
        m_endsFrame =
            (present.endsFrame && !programMarksFrames()) || m_seen.call.id == watchedCommand();
        m_window = present.window;
        if (m_endsFrame)
            awaitFrame(m_seen.context, surface);
        if (present.sizeWanted) {
            const Size size = surfaceSize(surface);
            control.setWindowSize(present.window, size.width, size.height);
        }
    }

    void forEachRecording(const auto& work) {
        for (std::size_t at = 0; at < m_recordings->size(); ++at)
            if (Recording& recording = *(*m_recordings)[at]; recording.take().running())
                work(recording, at);
    }

    void recordBefore() {
        m_recordings = runningRecordings();
        if (!m_recordings)
            return;
        if (m_command.action == Action::Present || m_command.action == Action::DestroySurface)
            m_seen.surface = surfaceOf(m_seen.call);
        // A thread that only polls must not keep the others waiting.
        if (!m_command.has(Trait::Inert) && !m_recordings->back()->take().looksBack())
            turns().await(threadId());
        std::unique_lock lock = lockRecordings();
        forEachRecording([&](Recording& recording, std::size_t at) {
            m_seen.recorded |= m_recorded[at] = recording.before(m_seen);
            if (m_endsFrame && !recording.take().spansDraws())
                recording.readPresented(m_seen.context, m_seen.surface);
        });
        // A name may pass from one thread to another within these calls. Others can block, so
        // they run unlocked.
        if (m_command.action == Action::Create || m_command.action == Action::Delete)
            m_lock = std::move(lock);
    }

    // A driver with a thread of its own does the call's work only now, so this counts as the call.
    void collectOutcome(Context& context) {
        const Arguments call = m_seen.call;
        if (m_command.action == Action::GetError && !context.inPrimitive &&
            context.pendingError != GL_NO_ERROR)
            m_words[0] = std::exchange(context.pendingError, GL_NO_ERROR);
        if (context.native.hidesErrors)
            hideErrorChecks(context, call.id, m_words);
        context.inPrimitive = m_seen.step.inPrimitive;
        // A recording wants each call's error; a list only keeps it from our own queries.
        const bool mayBeVertex =
            m_command.has(Trait::InPrimitive) && m_command.action != Action::End;
        if (!context.inPrimitive && (m_seen.recorded || (context.openList && !mayBeVertex &&
                                                         m_command.action != Action::Begin)))
            m_seen.error = context.collectError();
        if (m_seen.recorded && m_command.action == Action::Link && m_seen.error == GL_NO_ERROR &&
            !context.inPrimitive && glIsProgram(call.at(0)))
            query(glGetProgramiv, call.at(0), GL_LINK_STATUS);
    }

    void trackContext(Context& context) {
        const Arguments call = m_seen.call;
        if (m_command.has(Trait::ArrayState))
            context.enabledArrays.reset();
        if (m_command.has(Trait::Tracked))
            trackObjects(context, call);
        if (m_command.action == Action::NewList) {
            openListIfAccepted(context, call);
        } else if (context.openList && m_command.action == Action::EndList) {
            if (m_seen.error == GL_NO_ERROR && !context.inPrimitive)
                std::exchange(context.openList, nullptr)->finish();
        } else if (context.openList) {
            context.openList->record(call);
        }
    }

    Word* m_words;
    const Command& m_command;
    SeenCall m_seen;
    Context* m_context; // null for a call of the window system, which may destroy it
    std::optional<inject::OwnTime> m_ownTime;
    RecordingList m_recordings;
    std::bitset<64> m_recorded; // by each of them
    std::unique_lock<std::mutex> m_lock;
    std::uint64_t m_window = 0;
    std::vector<GLint> m_attributes;
    bool m_hidesErrors = false;
    bool m_timed = false;
    bool m_endsFrame = false;
};

// Whether the call would have gone straight to the driver, but for a trace.
bool isOnlyTraced(Id id) {
    const inject::FrameControl* control = tracingControl();
    return control != nullptr && !control->recording() && !control->countsDraws() &&
           !describe(id).has(Trait::Tracked | Trait::WindowSystem) && !isSingledOut(id) &&
           (currentContext == nullptr ||
            (!currentContext->openList && !currentContext->withoutWindow));
}

bool isNoSignOfUse(const Command& command) {
    const bool onlyAsks = command.action == Action::None || command.action == Action::OpenDisplay ||
                          command.action == Action::Terminate;
    return command.action == Action::GetProcAddress ||
           (command.has(Trait::WindowSystem) && onlyAsks && !isConnected() && mayAskWithoutUse());
}

} // namespace

void endFrameAsMarked() {
    // So that no call of ours can be taken for the program's.
    const Id outer = std::exchange(activeCall, Id::SwapBuffers);
    const inject::OwnTime own;
    noteThatProgramMarksFrames();
    guarded(endFrameHere);
    activeCall = outer;
}

void intercept(Id id, Word* words) {
    // The driver, an overlay or a debug callback is calling from within a call.
    if (activeCall != Id::Count)
        return forward(id, words, id == activeCall ? systemEntry(id) : nextEntry(id));
    activeCall = id;
    std::uint32_t programsError = lastSystemError();
    const ScopeExit leave([&] {
        activeCall = Id::Count;
        setLastSystemError(programsError);
    });
    if (isNoSignOfUse(describe(id))) {
        forward(id, words, nextEntry(id));
        programsError = lastSystemError();
        return trackWindowSystem(id, words);
    }
    if (isOnlyTraced(id)) {
        CallTime time{os::realNanoseconds(), 0, threadId()};
        forward(id, words, nextEntry(id));
        programsError = lastSystemError();
        time.end = os::realNanoseconds();
        return guarded([&] { traceCall({id, words}, time); });
    }
    words[describe(id).parameterCount] = 0; // a recording may store it before there is a result
    Interception call(id, words);
    guarded([&] { call.before(); });
    setLastSystemError(programsError);
    call.callDriver();
    programsError = lastSystemError();
    guarded([&] { call.track(); });
    guarded([&] { call.record(); });
    guarded([&] { call.endWhatIsDue(); });
    if (!countsAsFrameEnd(id))
        bypassIfUnwatched(id);
}

} // namespace stillframe::gl
