#include "wrappers/d3d/capture/tracking/objects.h"

#include "wrappers/d3d/capture/hooks/hooked_api.h"
#include "wrappers/d3d/capture/hooks/vtables.h"
#include "wrappers/d3d/capture/tracking/command_lists.h"
#include "wrappers/d3d/capture/tracking/object_counts.h"
#include "wrappers/d3d/capture/tracking/queries.h"
#include "wrappers/d3d/state/targets.h"
#include "wrappers/d3d/system/text.h"

#include <d3d11.h>
#include <d3d9.h>

#include <numeric>
#include <set>

namespace stillframe::d3d {
namespace {

constexpr GUID nameKey = privateDataKey(1);
constexpr GUID creationKey = privateDataKey(2);
constexpr GUID backBufferKey = privateDataKey(5);
constexpr DWORD usualLights = 64;

// Its lock is never held across a call of Direct3D.
struct Tracked {
    std::mutex mutex;
    std::array<std::uint32_t, 16> lastNumbers{};
    std::map<IUnknown*, Ref> names; // of objects with no private data
    std::set<IUnknown*> recordingDevices;
    std::set<DWORD> highLights;
    std::set<std::string> warnings;
};

Tracked& tracked = *new Tracked;

Ref newName(ObjectClass objectClass) {
    return makeRef(++tracked.lastNumbers.at(std::size_t(objectClass)), objectClass);
}

// Calls `use` with functions that read and write the name. False if the object has no private data.
bool withStoredName(IUnknown* object, const auto& use) {
    const auto useNine = [&](const auto& holder) {
        use([&](Ref& ref,
                DWORD size = sizeof(Ref)) { holder->GetPrivateData(nameKey, &ref, &size); },
            [&](Ref ref) { holder->SetPrivateData(nameKey, &ref, sizeof ref, 0); });
    };
    if (const auto child = as<ID3D11DeviceChild>(object))
        use([&](Ref& ref, UINT size = sizeof(Ref)) { child->GetPrivateData(nameKey, &size, &ref); },
            [&](Ref ref) { child->SetPrivateData(nameKey, sizeof ref, &ref); });
    else if (const auto resource = as<IDirect3DResource9>(object))
        useNine(resource);
    else if (const auto volume = as<IDirect3DVolume9>(object))
        useNine(volume);
    else
        return false;
    return true;
}

// Wine resizes these in place, and a capture needs them at both sizes.
void renameBackBuffers(IUnknown* object) {
    const Com<IUnknown> chain = swapChainOf(object);
    for (UINT index = 0; const Com<IUnknown> buffer = backBufferOf(chain, index); ++index)
        withStoredName(buffer, [](const auto&, const auto& write) { write(0); });
}

void rememberCreation(const LiveCall& call, IUnknown* made) {
    const auto child = as<ID3D11DeviceChild>(made);
    const Namer nobody = [](IUnknown*) { return Ref(0); };
    Bytes stored = call.encodedInputs(nobody, false);
    call.complete(stored, nobody, 0);
    if (child)
        child->SetPrivateData(creationKey, UINT(stored.size()), stored.data());
}

void trackOutput(const LiveCall& call, IUnknown* object) {
    const ObjectClass objectClass = adopt(object);
    const Action action = call.method.action;
    if (action == Action::Reach && call.method.has(Trait::GivesBackBuffer))
        if (const auto buffer = as<ID3D11DeviceChild>(object))
            buffer->SetPrivateData(backBufferKey, 1, "");
    if (action == Action::Ask || action == Action::Reach)
        return;
    if (action == Action::Create &&
        (objectClass == ObjectClass::Shader || objectClass == ObjectClass::Layout))
        rememberCreation(call, object);
    if (action == Action::Create || action == Action::Make)
        countObject(object, objectClass);
    if (action == Action::Open)
        adoptAfresh(object);
    if (action == Action::Open && objectClass == ObjectClass::Context)
        followDeferredContexts();
    if (action == Action::Open && objectClass == ObjectClass::Device) {
        const Com<IUnknown> chain = swapChainOf(object);
        adoptAfresh(chain);
        adopt(backBufferOf(chain, 0));
        HookedApi::open(Api::Nine);
    }
    // A dead object may have had this address.
    IUnknown* identity = identityOf(object);
    const std::lock_guard lock(tracked.mutex);
    tracked.names.erase(identity);
}

void warnIfUnhooked(const GUID& id) {
    const auto found = std::ranges::find(unhookedInterfaces(), id, &NamedGuid::guid);
    const std::lock_guard lock(tracked.mutex);
    if (found != unhookedInterfaces().end())
        tracked.warnings.insert(concat("The program uses ", found->name,
                                       ", whose calls pass through and are not captured."));
}

} // namespace

Ref nameOf(IUnknown* object) {
    const ObjectClass objectClass = adopt(object);
    Ref ref = 0;
    const auto readOrGive = [&](const auto& read, const auto& write) {
        read(ref);
        if (ref != 0)
            return;
        std::unique_lock lock(tracked.mutex);
        ref = newName(objectClass);
        lock.unlock();
        write(ref);
    };
    if (withStoredName(object, readOrGive))
        return ref;
    IUnknown* identity = identityOf(object);
    const std::lock_guard lock(tracked.mutex);
    Ref& known = tracked.names[identity];
    return known != 0 && classOf(known) == objectClass ? known : known = newName(objectClass);
}

void track(const LiveCall& call) {
    const Method& method = call.method;
    switch (method.action) {
    case Action::Ask:
        warnIfUnhooked(*call.at<const GUID*>(1));
        break;
    case Action::Query:
        return trackQuery(call);
    case Action::Resize:
    case Action::Restate:
        return renameBackBuffers(call.self());
    case Action::BeginBlock:
    case Action::EndBlock: {
        const std::lock_guard lock(tracked.mutex);
        if (tracked.recordingDevices.erase(call.self()); method.action == Action::BeginBlock)
            tracked.recordingDevices.insert(call.self());
        break;
    }
    case Action::Create:
    case Action::Make:
    case Action::Open:
    case Action::Reach:
        break;
    default:
        if (method.id() == Id::IDirect3DDevice9_SetLight && call.at<DWORD>(1) >= usualLights) {
            const std::lock_guard lock(tracked.mutex);
            tracked.highLights.insert(call.at<DWORD>(1));
        }
        return;
    }
    if (types()[method.result].kind == Kind::Result && HRESULT(call.result) != S_OK)
        return;
    for (std::size_t at = 1; at <= method.parameters.size(); ++at) {
        const Parameter& parameter = method.parameters[at - 1];
        if (parameter.pass == Pass::Out && types()[parameter.type].kind == Kind::Object &&
            call.arguments[at] != 0 && *call.at<IUnknown**>(at) != nullptr)
            trackOutput(call, *call.at<IUnknown**>(at));
    }
}

std::optional<Call> creationOf(IUnknown* object) {
    const auto child = as<ID3D11DeviceChild>(object);
    UINT size = 0;
    if (!child || FAILED(child->GetPrivateData(creationKey, &size, nullptr)) || size == 0)
        return std::nullopt;
    Bytes stored(size);
    child->GetPrivateData(creationKey, &size, stored.data());
    return std::move(decodeOwnCalls(stored).at(0));
}

bool isBackBuffer(IUnknown* resource) {
    UINT size = 0;
    Com<IDirect3DSwapChain9> chain;
    if (const auto modern = as<ID3D11DeviceChild>(resource))
        modern->GetPrivateData(backBufferKey, &size, nullptr);
    else if (const auto surface = as<IDirect3DSurface9>(resource))
        surface->GetContainer(__uuidof(IDirect3DSwapChain9), reinterpret_cast<void**>(chain.put()));
    return size != 0 || chain;
}

bool recordsStateBlock(IUnknown* device) {
    const std::lock_guard lock(tracked.mutex);
    return tracked.recordingDevices.contains(device);
}

std::vector<DWORD> lightIndices() {
    std::vector<DWORD> indices(usualLights);
    std::iota(indices.begin(), indices.end(), 0);
    const std::lock_guard lock(tracked.mutex);
    indices.insert(indices.end(), tracked.highLights.begin(), tracked.highLights.end());
    return indices;
}

std::vector<std::string> standingWarnings() {
    const std::lock_guard lock(tracked.mutex);
    return {tracked.warnings.begin(), tracked.warnings.end()};
}

} // namespace stillframe::d3d
