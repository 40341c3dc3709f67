// All that is bound to a context of Direct3D 10 or 11, read at one moment. It holds references, so
// it must not outlive the hook or the request that reads it.
#pragma once

#include "protocol/data/inspection_data.h"
#include "wrappers/d3d/calls/api.h"
#include "wrappers/d3d/system/com.h"

#include <d3d11_1.h>

namespace stillframe::d3d {

template <class T, std::size_t count>
using Slots = std::array<Com<T>, count>;

// The methods that each shader stage has its own of.
struct StageMethods {
    protocol::StageId stage;
    Id getShader, getConstants, getConstantRanges, getViews, getSamplers;
    Id setShader, setConstants, setConstantRanges, setViews, setSamplers;
};

std::span<const StageMethods> stageMethods();

struct StageState {
    static constexpr std::size_t constantSlots = D3D11_COMMONSHADER_CONSTANT_BUFFER_API_SLOT_COUNT;

    const StageMethods* methods = nullptr;
    Com<IUnknown> shader;
    Slots<ID3D11Buffer, constantSlots> constants;
    std::array<UINT, constantSlots> firstConstants{};
    std::array<UINT, constantSlots> constantCounts{};
    Slots<ID3D11ShaderResourceView, D3D11_COMMONSHADER_INPUT_RESOURCE_SLOT_COUNT> views;
    Slots<ID3D11SamplerState, D3D11_COMMONSHADER_SAMPLER_SLOT_COUNT> samplers;
};

struct State11 {
    static constexpr std::size_t vertexSlots = D3D10_IA_VERTEX_INPUT_RESOURCE_SLOT_COUNT;
    static constexpr std::size_t unorderedSlots = D3D11_PS_CS_UAV_REGISTER_COUNT;

    explicit State11(ID3D11DeviceContext* context);

    std::array<StageState, 6> stages;
    Com<ID3D11InputLayout> layout;
    Slots<ID3D11Buffer, vertexSlots> vertexBuffers;
    std::array<UINT, vertexSlots> strides{};
    std::array<UINT, vertexSlots> offsets{};
    Com<ID3D11Buffer> indexBuffer;
    DXGI_FORMAT indexFormat{};
    UINT indexOffset = 0;
    D3D11_PRIMITIVE_TOPOLOGY topology{};
    Slots<ID3D11Buffer, D3D11_SO_BUFFER_SLOT_COUNT> streamTargets;
    Com<ID3D11RasterizerState> rasterizer;
    std::vector<D3D11_VIEWPORT> viewports;
    std::vector<D3D11_RECT> scissors;
    Slots<ID3D11RenderTargetView, D3D11_SIMULTANEOUS_RENDER_TARGET_COUNT> targets;
    Com<ID3D11DepthStencilView> depthTarget;
    Slots<ID3D11UnorderedAccessView, unorderedSlots> pixelUnordered;
    Slots<ID3D11UnorderedAccessView, unorderedSlots> computeUnordered;
    Com<ID3D11BlendState> blend;
    std::array<float, 4> blendFactor{};
    UINT sampleMask = 0;
    Com<ID3D11DepthStencilState> depthStencil;
    UINT stencilReference = 0;
    Com<ID3D11Predicate> predicate;
    BOOL predicateValue = FALSE;

    const StageState& stage(protocol::StageId id) const;
    // The one whose outputs go to the rasterizer.
    IUnknown* lastVertexShader() const;

    // With the defaults where no state object is bound.
    D3D11_RASTERIZER_DESC rasterizerDesc() const;
    D3D11_BLEND_DESC blendDesc() const;
    D3D11_DEPTH_STENCIL_DESC depthStencilDesc() const;
};

inline Com<ID3D11Device> deviceOf(ID3D11DeviceChild* child) {
    Com<ID3D11Device> device;
    child->GetDevice(device.put());
    return device;
}

// How many slots there are up to the last that is in use.
template <class T, std::size_t count>
UINT usedSlots(const Slots<T, count>& slots) {
    UINT used = count;
    while (used > 0 && !slots[used - 1])
        --used;
    return used;
}

} // namespace stillframe::d3d
