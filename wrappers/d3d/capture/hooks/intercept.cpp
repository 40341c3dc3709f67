#include "wrappers/d3d/capture/hooks/intercept.h"

#include "base/os/clock.h"
#include "wrappers/d3d/capture/hooks/hooked_api.h"
#include "wrappers/d3d/capture/hooks/vtables.h"
#include "wrappers/d3d/capture/mappings.h"
#include "wrappers/d3d/capture/tracking/command_lists.h"
#include "wrappers/d3d/capture/tracking/managed_textures.h"
#include "wrappers/d3d/capture/tracking/objects.h"
#include "wrappers/inject/own_time.h"

namespace stillframe::d3d {
namespace {

const DWORD insideSlot = TlsAlloc();

} // namespace

Inside::Inside(bool inside) {
    const DWORD error = GetLastError();
    m_before = TlsGetValue(insideSlot);
    TlsSetValue(insideSlot, inside ? this : nullptr);
    SetLastError(error);
}

Inside::~Inside() {
    TlsSetValue(insideSlot, m_before);
}

void LiveCall::run() {
    if (const std::function<void()> next = std::exchange(inner, {}))
        guarded(next);
    if (std::exchange(done, true))
        return;
    if (method.action == Action::Unmap)
        guarded([&] { closeMapping(*this); });
    start = timed ? inject::OwnTime::pause() : 0;
    SetLastError(lastError);
    if (method.action == Action::Reentrant) {
        const Inside outside(false);
        result = method.invoke(function, arguments);
    } else {
        result = method.invoke(function, arguments);
    }
    lastError = GetLastError();
    end = timed ? inject::OwnTime::resume() : 0;
    if (!failed(method, result))
        guarded([&] {
            track(*this);
            trackManagedTextures(*this);
        });
}

Word intercept(Id id, const Word* arguments) {
    const Method& method = describe(id);
    void* function = originalOf(method, fromWord<void*>(arguments[0]));
    const Inside inside;
    if (inside.wasAlready())
        return method.invoke(function, arguments);

    LiveCall call{method, arguments, function, GetLastError()};
    guarded([&] {
        call.deferred = deferredContextOf(call);
        if (HookedApi* hooked = HookedApi::of(call))
            hooked->handle(call);
    });
    call.run();
    if (call.deferred != nullptr)
        guarded([&] { recordDeferred(call); });
    SetLastError(call.lastError);
    return call.result;
}

void noteMarker(Id id, const Word* arguments, Word result) {
    const Inside inside;
    LiveCall call{describe(id), arguments, nullptr, GetLastError(), true, result};
    call.start = call.end = os::realNanoseconds();
    // Programs of any version use these.
    for (const Api api : {Api::Nine, Api::Ten, Api::Eleven})
        if (HookedApi* hooked = HookedApi::find(api))
            guarded([&] { hooked->handle(call); });
    SetLastError(call.lastError);
}

} // namespace stillframe::d3d
