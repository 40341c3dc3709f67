// Changes one state, named as the pipeline shows it.
#include "player/player_loop.h"
#include "wrappers/d3d/backend/debug/experiments.h"
#include "wrappers/d3d/backend/debug/typed_members.h"
#include "wrappers/d3d/state/slots9.h"
#include "wrappers/d3d/state/state11.h"
#include "wrappers/d3d/system/text.h"

#include <charconv>

namespace stillframe::d3d {
namespace {

struct StateChange {
    const protocol::Experiment& experiment;
    player::Undo& undo;
    // Of a name such as Filter[2]
    std::string stem = experiment.name;
    UINT slot = 0;

    void splitName() {
        const std::size_t open = stem.rfind('[');
        if (open == std::string::npos || !stem.ends_with(']'))
            return;
        const char* last = &stem.back();
        if (const auto read = std::from_chars(&stem[open + 1], last, slot);
            read.ec == std::errc() && read.ptr == last)
            stem.resize(open);
    }

    // `set` is given the changed value now, and the old one after the draw.
    template <class T>
    void apply(const T& before, const T& after, const auto& set) const {
        set(after);
        undo.add([=] { set(before); });
    }

    template <class T>
    bool value(const char* name, const Type& type, const T& before, const auto& set) const {
        if (!isNamed(name, experiment.name))
            return false;
        T after{};
        readValue(experiment, type, sizeof after / type.size, &after);
        apply(before, after, set);
        return true;
    }

    // The group's name may be left out, where no member before has the same.
    template <class T>
    bool member(const char* type, const std::string& group, const T& before,
                const auto& set) const {
        T after = before;
        if (!readMember(experiment, experiment.name, typeNamed(type), &after, group + '.') &&
            !readMember(experiment, experiment.name, typeNamed(type), &after))
            return false;
        apply(before, after, set);
        return true;
    }

    template <class Desc, class State>
    Com<State> make(ID3D11Device* device,
                    HRESULT (WINAPI ID3D11Device::*create)(const Desc*, State**),
                    const Desc& desc) const {
        Com<State> made;
        if (FAILED((device->*create)(&desc, made.put())))
            throw player::BadRequest(
                concat("Direct3D refuses '", experiment.value, "' for ", experiment.name,
                       " beside the draw's other states. Give another value."));
        return made;
    }
};

bool changeNumbered9(const StateChange& change, IDirect3DDevice9* device, const char* states,
                     Id get, Id set, std::optional<UINT> slot) {
    const auto call = [=](Id id, std::uint32_t state, auto value) {
        return slot ? callMethod(id, device, *slot, state, value)
                    : callMethod(id, device, state, value);
    };
    for (const Constant& state : typeNamed(states).constants) {
        DWORD before = 0;
        DWORD after = 0;
        if (!isNamed(state.name, slot ? change.stem : change.experiment.name) ||
            FAILED(HRESULT(call(get, state.value, &before))))
            continue;
        readValue(change.experiment, types()[state.stateType], 1, &after);
        change.apply(before, after, [=](DWORD value) { call(set, state.value, value); });
        return true;
    }
    return false;
}

std::string strideName(UINT slot) {
    return concat("stride[vertices", slot, "]");
}

bool changeStride9(const StateChange& change, IDirect3DDevice9* device) {
    constexpr UINT streams = 16;
    for (UINT stream = 0; stream < streams; ++stream) {
        Com<IDirect3DVertexBuffer9> buffer;
        UINT offset = 0;
        UINT stride = 0;
        device->GetStreamSource(stream, buffer.put(), &offset, &stride);
        if (buffer &&
            change.value(strideName(stream).c_str(), typeNamed("UINT"), stride,
                         [=](UINT one) { device->SetStreamSource(stream, buffer, offset, one); }))
            return true;
    }
    return false;
}

bool changeStride11(const StateChange& change, ID3D11DeviceContext* context, const State11& state) {
    for (UINT slot = 0; slot < state.strides.size(); ++slot) {
        const Com<ID3D11Buffer> buffer = state.vertexBuffers[slot];
        const UINT offset = state.offsets[slot];
        if (buffer && change.value(strideName(slot).c_str(), typeNamed("UINT"), state.strides[slot],
                                   [=](UINT one) {
                                       context->IASetVertexBuffers(slot, 1, buffer.address(), &one,
                                                                   &offset);
                                   }))
            return true;
    }
    return false;
}

bool changeState9(const StateChange& change, IDirect3DDevice9* device) {
    using enum Id;
    if (changeStride9(change, device))
        return true;
    D3DVIEWPORT9 viewport{};
    RECT scissor{};
    D3DMATERIAL9 material{};
    device->GetViewport(&viewport);
    device->GetScissorRect(&scissor);
    device->GetMaterial(&material);
    if (changeNumbered9(change, device, "D3DRENDERSTATETYPE", IDirect3DDevice9_GetRenderState,
                        IDirect3DDevice9_SetRenderState, std::nullopt) ||
        (std::ranges::count(samplers9, change.slot) != 0 &&
         changeNumbered9(change, device, "D3DSAMPLERSTATETYPE", IDirect3DDevice9_GetSamplerState,
                         IDirect3DDevice9_SetSamplerState, change.slot)) ||
        (change.slot < textureStages9 &&
         changeNumbered9(change, device, "D3DTEXTURESTAGESTATETYPE",
                         IDirect3DDevice9_GetTextureStageState,
                         IDirect3DDevice9_SetTextureStageState, change.slot)) ||
        change.member("D3DVIEWPORT9", "viewport", viewport,
                      [=](const auto& one) { device->SetViewport(&one); }) ||
        change.member("RECT", "scissor", scissor,
                      [=](const auto& one) { device->SetScissorRect(&one); }) ||
        change.member("D3DMATERIAL9", "material", material,
                      [=](const auto& one) { device->SetMaterial(&one); }))
        return true;
    for (DWORD index = 0; index < shownLights9; ++index)
        if (D3DLIGHT9 light{};
            SUCCEEDED(device->GetLight(index, &light)) &&
            change.member("D3DLIGHT9", concat("light", index), light,
                          [=](const auto& one) { device->SetLight(index, &one); }))
            return true;
    return false;
}

bool changeBlending11(const StateChange& change, ID3D11DeviceContext* context,
                      const State11& state) {
    const protocol::Experiment& experiment = change.experiment;
    D3D11_BLEND_DESC desc = state.blendDesc();
    if (!desc.IndependentBlendEnable)
        std::ranges::fill(desc.RenderTarget, D3D11_RENDER_TARGET_BLEND_DESC(desc.RenderTarget[0]));
    const Type& ofTarget = typeNamed("D3D11_RENDER_TARGET_BLEND_DESC");
    bool found = readMember(experiment, experiment.name, typeNamed("D3D11_BLEND_DESC"), &desc) ||
                 readMember(experiment, experiment.name, ofTarget, desc.RenderTarget);
    for (UINT slot = 0;
         !found && slot < usedSlots(state.targets) + 1 && slot < state.targets.size(); ++slot) {
        found = readMember(experiment, experiment.name, ofTarget, &desc.RenderTarget[slot],
                           concat("RenderTarget[", slot, "]."));
        desc.IndependentBlendEnable |= found && usedSlots(state.targets) > 1;
    }
    const auto set = [context](const Com<ID3D11BlendState>& blend,
                               const std::array<float, 4>& factor,
                               UINT mask) { context->OMSetBlendState(blend, factor.data(), mask); };
    const Com<ID3D11BlendState> blend = state.blend;
    const std::array<float, 4> factor = state.blendFactor;
    const UINT mask = state.sampleMask;
    if (found)
        change.apply(blend, change.make(deviceOf(context), &ID3D11Device::CreateBlendState, desc),
                     [=](const auto& one) { set(one, factor, mask); });
    return found || change.value("BlendFactor", typeNamed("FLOAT"), factor, [=](const auto& one) {
        set(blend, one, mask);
    }) || change.value("SampleMask", typeNamed("D3DCOLOR"), mask, [=](UINT one) {
        set(blend, factor, one);
    });
}

// One of the viewports or scissors.
template <class T>
bool changeListed11(const StateChange& change, const char* type, const char* group,
                    const std::vector<T>& before, const auto& set) {
    for (std::size_t at = 0; at < before.size(); ++at) {
        const auto setOne = [=](const T& one) {
            std::vector<T> all = before;
            all[at] = one;
            set(UINT(all.size()), all.data());
        };
        if (change.member(type, concat(group, "[", at, "]"), before[at], setOne))
            return true;
    }
    return false;
}

bool changeSampler11(const StateChange& change, ID3D11DeviceContext* context,
                     const State11& state) {
    const auto& samplers = state.stage(protocol::StageId::PS).samplers;
    const UINT slot = change.slot;
    D3D11_SAMPLER_DESC desc{};
    if (slot >= samplers.size() || !samplers[slot])
        return false;
    samplers[slot]->GetDesc(&desc);
    if (!readMember(change.experiment, change.stem, typeNamed("D3D11_SAMPLER_DESC"), &desc))
        return false;
    change.apply(samplers[slot],
                 change.make(deviceOf(context), &ID3D11Device::CreateSamplerState, desc),
                 [=](const auto& one) { context->PSSetSamplers(slot, 1, one.address()); });
    return true;
}

bool changeState11(const StateChange& change, ID3D11DeviceContext* context) {
    const protocol::Experiment& experiment = change.experiment;
    const Com<ID3D11Device> device = deviceOf(context);
    const State11 state(context);
    const Com<ID3D11DepthStencilState> tests = state.depthStencil;
    const UINT reference = state.stencilReference;
    if (auto desc = state.rasterizerDesc();
        readMember(experiment, experiment.name, typeNamed("D3D11_RASTERIZER_DESC"), &desc)) {
        change.apply(state.rasterizer,
                     change.make(device, &ID3D11Device::CreateRasterizerState, desc),
                     [=](const auto& one) { context->RSSetState(one); });
        return true;
    }
    if (auto desc = state.depthStencilDesc();
        readMember(experiment, experiment.name, typeNamed("D3D11_DEPTH_STENCIL_DESC"), &desc)) {
        change.apply(tests, change.make(device, &ID3D11Device::CreateDepthStencilState, desc),
                     [=](const auto& one) { context->OMSetDepthStencilState(one, reference); });
        return true;
    }
    return changeStride11(change, context, state) ||
           change.value("StencilRef", typeNamed("UINT8"), UINT8(reference),
                        [=](UINT8 one) { context->OMSetDepthStencilState(tests, one); }) ||
           change.value("Topology", typeNamed("D3D_PRIMITIVE_TOPOLOGY"), state.topology,
                        [=](auto one) { context->IASetPrimitiveTopology(one); }) ||
           changeBlending11(change, context, state) ||
           changeListed11(
               change, "D3D11_VIEWPORT", "Viewport", state.viewports,
               [=](UINT count, const auto* all) { context->RSSetViewports(count, all); }) ||
           changeListed11(
               change, "RECT", "Scissor", state.scissors,
               [=](UINT count, const auto* all) { context->RSSetScissorRects(count, all); }) ||
           changeSampler11(change, context, state);
}

} // namespace

bool changeState(IUnknown* device, const protocol::Experiment& experiment, player::Undo& undo) {
    StateChange change{experiment, undo};
    change.splitName();
    if (const auto context = contextOf(device))
        return changeState11(change, context);
    return changeState9(change, as<IDirect3DDevice9>(device));
}

} // namespace stillframe::d3d
