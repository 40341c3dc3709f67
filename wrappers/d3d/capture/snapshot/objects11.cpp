#include "wrappers/d3d/capture/snapshot/snapshot.h"
#include "wrappers/d3d/capture/tracking/objects.h"
#include "wrappers/d3d/contents/resource.h"
#include "wrappers/d3d/state/targets.h"

#include <d3d11_1.h>

namespace stillframe::d3d {
namespace {

// The others are about sharing, which the player does not do.
constexpr UINT replayedMiscFlags =
    D3D11_RESOURCE_MISC_GENERATE_MIPS | D3D11_RESOURCE_MISC_TEXTURECUBE |
    D3D11_RESOURCE_MISC_DRAWINDIRECT_ARGS | D3D11_RESOURCE_MISC_BUFFER_ALLOW_RAW_VIEWS |
    D3D11_RESOURCE_MISC_BUFFER_STRUCTURED | D3D11_RESOURCE_MISC_RESOURCE_CLAMP;

struct Describer {
    IUnknown* object;
    ID3D11Device* device;
    const CallWriter& out;

    template <class Interface, class Desc>
    bool write(Id create) const {
        const auto found = as<Interface>(object);
        if (!found)
            return false;
        Desc desc{};
        found->GetDesc(&desc);
        if constexpr (std::is_base_of_v<ID3D11Resource, Interface>) {
            // Contents come later, so nothing is immutable. A back buffer becomes a plain texture.
            desc.Usage = desc.Usage == D3D11_USAGE_IMMUTABLE ? D3D11_USAGE_DEFAULT : desc.Usage;
            desc.MiscFlags &= replayedMiscFlags;
            out.add(create, device, &desc, nullptr, &object);
        } else if constexpr (std::is_base_of_v<ID3D11View, Interface>) {
            Com<ID3D11Resource> viewed;
            found->GetResource(viewed.put());
            out.add(create, device, viewed.get(), &desc, &object);
        } else {
            out.add(create, device, &desc, &object);
        }
        return true;
    }

    // The later forms are used only where they say more.
    bool laterState() const {
        D3D11_BLEND_DESC1 blend{};
        D3D11_RASTERIZER_DESC1 rasterizer{};
        if (const auto found = as<ID3D11BlendState1>(object))
            found->GetDesc1(&blend);
        if (const auto found = as<ID3D11RasterizerState1>(object))
            found->GetDesc1(&rasterizer);
        if (blend.RenderTarget[0].LogicOpEnable)
            out.add(Id::ID3D11Device_CreateBlendState1, device, &blend, &object);
        if (rasterizer.ForcedSampleCount != 0)
            out.add(Id::ID3D11Device_CreateRasterizerState1, device, &rasterizer, &object);
        return blend.RenderTarget[0].LogicOpEnable || rasterizer.ForcedSampleCount != 0;
    }

    bool remembered() const {
        std::optional<Call> call = creationOf(object);
        if (!call)
            return false;
        call->arguments.front() = toWord(device);
        call->arguments.back() = toWord(&object);
        out.addWords(*call->method, call->arguments.data());
        return true;
    }

    bool context() const {
        const bool isOne = as<ID3D11DeviceContext>(object);
        if (isOne)
            out.add(Id::ID3D11Device_GetImmediateContext, device, &object);
        return isOne;
    }

    bool any() const {
        return write<ID3D11Buffer, D3D11_BUFFER_DESC>(Id::ID3D11Device_CreateBuffer) ||
               write<ID3D11Texture1D, D3D11_TEXTURE1D_DESC>(Id::ID3D11Device_CreateTexture1D) ||
               write<ID3D11Texture2D, D3D11_TEXTURE2D_DESC>(Id::ID3D11Device_CreateTexture2D) ||
               write<ID3D11Texture3D, D3D11_TEXTURE3D_DESC>(Id::ID3D11Device_CreateTexture3D) ||
               write<ID3D11ShaderResourceView, D3D11_SHADER_RESOURCE_VIEW_DESC>(
                   Id::ID3D11Device_CreateShaderResourceView) ||
               write<ID3D11RenderTargetView, D3D11_RENDER_TARGET_VIEW_DESC>(
                   Id::ID3D11Device_CreateRenderTargetView) ||
               write<ID3D11DepthStencilView, D3D11_DEPTH_STENCIL_VIEW_DESC>(
                   Id::ID3D11Device_CreateDepthStencilView) ||
               write<ID3D11UnorderedAccessView, D3D11_UNORDERED_ACCESS_VIEW_DESC>(
                   Id::ID3D11Device_CreateUnorderedAccessView) ||
               laterState() ||
               write<ID3D11BlendState, D3D11_BLEND_DESC>(Id::ID3D11Device_CreateBlendState) ||
               write<ID3D11RasterizerState, D3D11_RASTERIZER_DESC>(
                   Id::ID3D11Device_CreateRasterizerState) ||
               write<ID3D11DepthStencilState, D3D11_DEPTH_STENCIL_DESC>(
                   Id::ID3D11Device_CreateDepthStencilState) ||
               write<ID3D11SamplerState, D3D11_SAMPLER_DESC>(Id::ID3D11Device_CreateSamplerState) ||
               write<ID3D11Predicate, D3D11_QUERY_DESC>(Id::ID3D11Device_CreatePredicate) ||
               context() || remembered();
    }
};

void writeLabel(ID3D11DeviceChild* child, const CallWriter& out) {
    constexpr GUID debugName{
        0x429b8c22, 0x9188, 0x4b0c, {0x87, 0x42, 0xac, 0xb0, 0xbf, 0x85, 0xc2, 0}};
    UINT size = 0;
    if (FAILED(child->GetPrivateData(debugName, &size, nullptr)) || size == 0)
        return;
    std::string label(size, '\0');
    child->GetPrivateData(debugName, &size, label.data());
    out.add(Id::Stillframe_Label, nullptr, child, label.c_str());
}

} // namespace

bool writeObject11(IUnknown* object, const CallWriter& out) {
    Com<ID3D11Device> device = as<ID3D11Device>(object);
    if (device) {
        // One of Direct3D 11 may answer to that interface too.
        const bool isTen =
            as<ID3D10Device>(object) && device->GetFeatureLevel() <= D3D_FEATURE_LEVEL_10_1;
        out.add(isTen ? Id::Stillframe_CreateDevice10 : Id::Stillframe_CreateDevice11, nullptr,
                device->GetFeatureLevel(), &object);
        return true;
    }
    const auto child = as<ID3D11DeviceChild>(object);
    if (!child)
        return false;
    child->GetDevice(device.put());
    if (!Describer{object, device, out}.any())
        return false;
    writeLabel(child, out);
    return true;
}

void writeCounter(IUnknown* object, const CallWriter& out) {
    const auto view = as<ID3D11UnorderedAccessView>(object);
    D3D11_UNORDERED_ACCESS_VIEW_DESC desc{};
    if (view)
        view->GetDesc(&desc);
    if (desc.ViewDimension != D3D11_UAV_DIMENSION_BUFFER ||
        (desc.Buffer.Flags & (D3D11_BUFFER_UAV_FLAG_APPEND | D3D11_BUFFER_UAV_FLAG_COUNTER)) == 0)
        return;
    Com<ID3D11Device> device;
    view->GetDevice(device.put());
    const D3D11_BUFFER_DESC small{sizeof(UINT), D3D11_USAGE_STAGING, 0, D3D11_CPU_ACCESS_READ};
    Com<ID3D11Buffer> copy;
    if (FAILED(device->CreateBuffer(&small, nullptr, copy.put())))
        throw std::bad_alloc();
    const Com<ID3D11DeviceContext> context = contextOf(device);
    context->CopyStructureCount(copy, 0, view);
    if (const std::optional<Bytes> count = openResource(copy)->contents(0))
        out.add(Id::ID3D11DeviceContext_CSSetUnorderedAccessViews, context.get(), 0, 1,
                view.address(), count->data());
}

} // namespace stillframe::d3d
