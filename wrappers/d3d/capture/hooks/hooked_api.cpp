#include "wrappers/d3d/capture/hooks/hooked_api.h"

#include "wrappers/d3d/calls/call_text.h"
#include "wrappers/d3d/capture/hooks/vtables.h"
#include "wrappers/d3d/capture/recording.h"
#include "wrappers/d3d/capture/tracking/objects.h"
#include "wrappers/d3d/state/targets.h"
#include "wrappers/d3d/system/text.h"

#include <d3d11.h>

namespace stillframe::d3d {
namespace {

constexpr std::size_t mostTracedBytes = 64 << 20;

HookedApi& instanceFor(Api api) {
    static auto& all = *new std::array<HookedApi, 3>;
    return all.at(std::size_t(api));
}

} // namespace

template <Api api>
inject::ApiHooks HookedApi::hooksOf(const char* name) {
    return {name, [](bool on) { instanceFor(api).watch(on); },
            [](const std::string& function) { return instanceFor(api).endFramesAt(function); },
            [] { return instanceFor(api).takeTrace(); }};
}

void HookedApi::open(Api api) {
    HookedApi& hooked = instanceFor(api);
    std::call_once(hooked.m_connecting, [&] {
        const inject::ApiHooks hooks =
            std::array{hooksOf<Api::Nine>("DX9"), hooksOf<Api::Ten>("DX10"),
                       hooksOf<Api::Eleven>("DX11")}[std::size_t(api)];
        hooked.m_name = hooks.name;
        hooked.m_control = new inject::FrameControl(hooks);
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
    Com<ID3D10Device> device;
    call.at<IDXGISwapChain*>(0)->GetDevice(__uuidof(ID3D10Device), device.putVoid());
    return device ? ten : eleven;
}

void HookedApi::sayGoodbye() {
    for (const Api api : {Api::Nine, Api::Ten, Api::Eleven})
        if (const HookedApi* hooked = find(api))
            hooked->m_control.load()->sayGoodbye();
}

void HookedApi::watch(bool on) {
    if (on)
        return addWatcher();
    removeWatcher();
    const std::lock_guard lock(m_mutex);
    m_recording.reset();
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

std::shared_ptr<Recording> HookedApi::runningRecording() {
    inject::FrameControl& control = *m_control;
    if (control.capture() == 0)
        return nullptr;
    const std::lock_guard lock(m_mutex);
    const std::uint32_t number = control.capture();
    if (number != 0 && (!m_recording || m_recording->number() != number))
        m_recording = std::make_shared<Recording>(control, number, m_name);
    return number != 0 ? m_recording : nullptr;
}

// `finish` ends a capture with this call: before it runs if it presents, and otherwise after.
void HookedApi::traceAndRecord(LiveCall& call, const std::function<void(Recording&)>& finish) {
    const bool tracing = m_control.load()->tracing();
    const std::shared_ptr<Recording> recording = runningRecording();
    call.timed = tracing || recording;
    // The call may destroy its object.
    Bytes traced = tracing ? call.encodedInputs(nameOf, true) : Bytes();
    if (recording && finish && call.method.action == Action::Present) {
        finish(*recording);
    } else if (recording) {
        recording->record(call);
        if (finish)
            finish(*recording);
    }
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
    if (!byRule && !m_endsFrames[std::size_t(call.method.id())])
        return traceAndRecord(call);
    traceAndRecord(call, [&](Recording& recording) {
        if (control.captureEndsWithFrame())
            recording.finishAtPresent(call, backBufferOf(chain, 0));
    });
    control.frameEnded();
}

void HookedApi::handle(LiveCall& call) {
    inject::FrameControl& control = *m_control;
    if (call.method.action == Action::Present) {
        present(call);
    } else if (control.countsDraws() && call.method.isDraw() && call.deferred == nullptr) {
        control.drawBegins();
        traceAndRecord(call);
        const std::shared_ptr<Recording> recording = runningRecording();
        if (control.drawEnded() && recording)
            recording->finishAtTarget();
        control.settle();
    } else if (m_endsFrames[std::size_t(call.method.id())]) {
        traceAndRecord(call, [&](Recording& recording) {
            if (control.captureEndsWithFrame())
                recording.finishAtTarget();
        });
        control.frameEnded();
    } else if (control.capture() != 0 || control.tracing()) {
        traceAndRecord(call);
    }
}

} // namespace stillframe::d3d
