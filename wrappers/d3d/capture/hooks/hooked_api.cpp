#include "wrappers/d3d/capture/hooks/hooked_api.h"

#include "base/scope_exit.h"
#include "wrappers/d3d/calls/call_text.h"
#include "wrappers/d3d/capture/drawing_wait.h"
#include "wrappers/d3d/capture/hooks/intercept.h"
#include "wrappers/d3d/capture/hooks/vtables.h"
#include "wrappers/d3d/capture/recording.h"
#include "wrappers/d3d/capture/tracking/object_counts.h"
#include "wrappers/d3d/capture/tracking/objects.h"
#include "wrappers/d3d/state/targets.h"
#include "wrappers/d3d/system/text.h"
#include "wrappers/inject/capture_key.h"
#include "wrappers/inject/own_time.h"
#include "wrappers/inject/windows/program_calls.h"

#include <d3d11.h>

namespace stillframe::d3d {
namespace {

constexpr std::size_t mostTracedBytes = 64 << 20;
constexpr Api allApis[] = {Api::Nine, Api::Ten, Api::Eleven};

std::atomic<bool> programMarksFrames;

HookedApi& instanceFor(Api api) {
    static auto& all = *new std::array<HookedApi, 3>;
    return all.at(std::size_t(api));
}

} // namespace

template <Api api>
inject::ApiHooks HookedApi::hooksOf(const char* name) {
    return {name, [](bool on) { instanceFor(api).watch(on); },
            [](const std::string& function) { return instanceFor(api).endFramesAt(function); },
            [] { return instanceFor(api).takeTrace(); }, countObjects};
}

void HookedApi::open(Api api) {
    HookedApi& hooked = instanceFor(api);
    std::call_once(hooked.m_connecting, [&] {
        const inject::ApiHooks hooks =
            std::array{hooksOf<Api::Nine>("DX9"), hooksOf<Api::Ten>("DX10"),
                       hooksOf<Api::Eleven>("DX11")}[std::size_t(api)];
        hooked.m_name = hooks.name;
        hooked.m_control = new inject::FrameControl(hooks);
        inject::listenForWindowsKey(captureNextFrame);
        inject::answerProgramCalls({captureNextFrame, endMarkedFrame});
    });
}

HookedApi* HookedApi::find(Api api) {
    return instanceFor(api).m_control != nullptr ? &instanceFor(api) : nullptr;
}

HookedApi* HookedApi::of(const LiveCall& call) {
    const Family& family = families()[call.method.family];
    if (family.isNine())
        return find(Api::Nine);
    HookedApi* ten = find(Api::Ten);
    HookedApi* eleven = find(Api::Eleven);
    if (ten == nullptr || eleven == nullptr)
        return ten != nullptr ? ten : eleven;
    if (family.objectClass != ObjectClass::SwapChain)
        return family.generation == 10 ? ten : eleven;
    Com<ID3D11Device> device;
    UINT size = 0;
    call.at<IDXGISwapChain*>(0)->GetDevice(__uuidof(ID3D11Device), device.putVoid());
    return !device || SUCCEEDED(device->GetPrivateData(madeAsTen, &size, nullptr)) ? ten : eleven;
}

void HookedApi::sayGoodbye() {
    for (const Api api : allApis)
        if (const HookedApi* hooked = find(api))
            hooked->m_control.load()->sayGoodbye();
}

void HookedApi::captureNextFrame() {
    for (const Api api : allApis)
        if (const HookedApi* hooked = find(api))
            hooked->m_control.load()->trigger();
}

void HookedApi::endMarkedFrame() {
    programMarksFrames = true;
    const Inside inside;
    const inject::OwnTime own;
    for (const Api api : allApis)
        if (HookedApi* hooked = find(api))
            guarded([&] { hooked->endFrameAtBoundTarget(); });
}

void HookedApi::watch(bool on) {
    if (on)
        return addWatcher();
    removeWatcher();
    m_recordings.clear();
}

bool HookedApi::endFramesAt(const std::string& function) {
    const std::string wanted = lowerCase(function);
    const auto matches = [&](const Method& method) {
        return lowerCase(std::string(method.name)) == wanted ||
               lowerCase(std::string(method.shortName())) == wanted;
    };
    if (!wanted.empty() && std::ranges::none_of(methods(), matches))
        return false;
    for (const Method& method : methods())
        if ((m_endsFrames[std::size_t(method.id())] = !wanted.empty() && matches(method)))
            keepHooked({&method, 1});
    return true;
}

inject::TraceToText HookedApi::takeTrace() {
    const std::lock_guard lock(m_mutex);
    return [traced = std::make_shared<decltype(m_traced)>(std::exchange(m_traced, {})),
            cut = std::exchange(m_traceCut, false)] {
        std::vector<protocol::TracedCall> calls;
        for (const Call& call : decodeOwnCalls(std::move(*traced)))
            calls.push_back(traceOf(call));
        if (cut)
            calls.back().error = "the trace is cut here, at its limit of 64 MiB";
        return calls;
    };
}

HookedApi::RecordingList HookedApi::runningRecordings() {
    inject::FrameControl& control = *m_control;
    return m_recordings.running(control, [&](const std::shared_ptr<inject::Take>& take) {
        return std::make_shared<Recording>(control, take, m_name);
    });
}

void HookedApi::endRecordedFrames(bool spanningDraws, IUnknown* presented) {
    if (const RecordingList recordings = runningRecordings())
        for (const std::shared_ptr<Recording>& recording : *recordings)
            if (recording->take().spansDraws() == spanningDraws)
                recording->endFrame(presented);
}

void HookedApi::endFrameAtBoundTarget() {
    inject::FrameControl& control = *m_control;
    if (control.wantsPicture())
        control.givePicture(std::nullopt);
    endRecordedFrames(false);
    control.frameEnded();
}

// It also lets the frame's drawing end, if a picture is to be read.
void HookedApi::showLive(const RenderTarget& target) {
    inject::FrameControl& control = *m_control;
    if (target.resource)
        inject::OwnTime::awaitDrawing([&] { awaitDrawing(target.resource); });
    try {
        if (control.wantsPicture())
            control.givePicture(pictureOf(target));
    } catch (const std::runtime_error&) {
        control.givePicture(std::nullopt);
    }
}

// `presented` is the back buffer, if the call presents it and so ends the frame.
void HookedApi::traceAndRecord(LiveCall& call, IUnknown* presented) {
    const bool tracing = m_control.load()->tracing();
    const RecordingList recordings = runningRecordings();
    call.timed = tracing || inject::OwnTime::running() || recordings;
    // The call may destroy its object.
    Bytes traced = tracing ? call.encodedInputs(nameOf, true) : Bytes();

    // Each records around the next, and the last around the call itself.
    const std::function<void(std::size_t)> recordFrom = [&](std::size_t at) {
        if (at + 1 < recordings->size())
            call.inner = [&recordFrom, at] { recordFrom(at + 1); };
        const ScopeExit finally([&] { call.run(); });
        Recording& recording = *(*recordings)[at];
        if (presented != nullptr && !recording.take().spansDraws())
            recording.recordPresent(call, presented);
        else
            recording.record(call);
    };
    if (recordings)
        recordFrom(0);
    call.run();
    if (!tracing)
        return;
    call.complete(traced, nameOf, Summarised);
    const std::lock_guard lock(m_mutex);
    if (m_traced.size() < mostTracedBytes)
        appendBytes(m_traced, traced.data(), traced.size());
    else
        m_traceCut = true;
}

void HookedApi::present(LiveCall& call) {
    const std::size_t flags = call.method.find("flags") + call.method.find("PresentFlags");
    if (!families()[call.method.family].isNine() &&
        (call.arguments[flags] & DXGI_PRESENT_TEST) != 0)
        return traceAndRecord(call);
    inject::FrameControl& control = *m_control;
    const Com<IUnknown> chain = swapChainOf(call.self());
    const auto [window, byRule, sizeWanted] = control.presenting(toWord(identityOf(chain)));
    if (const auto picture = sizeWanted ? openResource(backBufferOf(chain, 0)) : nullptr)
        control.setWindowSize(window, picture->shape().width, picture->shape().height);
    if ((!byRule || programMarksFrames) && !m_endsFrames[std::size_t(call.method.id())])
        return traceAndRecord(call);
    if (inject::OwnTime::running()) {
        const Com<IUnknown> backBuffer = backBufferOf(chain, 0);
        showLive(targetOf(backBuffer));
        traceAndRecord(call, backBuffer);
        endRecordedFrames(false, backBuffer);
    } else {
        traceAndRecord(call);
    }
    control.frameEnded(window);
}

void HookedApi::handle(LiveCall& call) {
    inject::FrameControl& control = *m_control;
    std::optional<inject::OwnTime> ownTime;
    if (control.recording() || control.wantsPicture())
        ownTime.emplace();
    if (call.method.action == Action::Present) {
        present(call);
    } else if (control.countsDraws() && call.method.isDraw() && call.deferred == nullptr) {
        control.drawBegins();
        traceAndRecord(call);
        if (control.drawEnded())
            endRecordedFrames(true);
        control.settle();
    } else if (m_endsFrames[std::size_t(call.method.id())]) {
        traceAndRecord(call);
        endFrameAtBoundTarget();
    } else if (ownTime || control.tracing()) {
        traceAndRecord(call);
    }
}

} // namespace stillframe::d3d
