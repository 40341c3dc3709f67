#include "wrappers/d3d/state/state11.h"

#include <algorithm>

namespace stillframe::d3d {
namespace {

void readStage(StageState& stage, ID3D11DeviceContext* context, ID3D11DeviceContext1* later) {
    const StageMethods& methods = *stage.methods;
    const auto count = UINT(stage.constants.size());
    callMethod(methods.getShader, context, stage.shader.put(), nullptr, nullptr);
    if (later != nullptr)
        callMethod(methods.getConstantRanges, later, 0, count, stage.constants[0].put(),
                   stage.firstConstants.data(), stage.constantCounts.data());
    else
        callMethod(methods.getConstants, context, 0, count, stage.constants[0].put());
    callMethod(methods.getViews, context, 0, UINT(stage.views.size()), stage.views[0].put());
    callMethod(methods.getSamplers, context, 0, UINT(stage.samplers.size()),
               stage.samplers[0].put());
}

} // namespace

std::span<const StageMethods> stageMethods() {
#define METHODS(S, verb)                                                                           \
    Id::ID3D11DeviceContext_##S##verb##Shader, Id::ID3D11DeviceContext_##S##verb##ConstantBuffers, \
        Id::ID3D11DeviceContext_##S##verb##ConstantBuffers1,                                       \
        Id::ID3D11DeviceContext_##S##verb##ShaderResources,                                        \
        Id::ID3D11DeviceContext_##S##verb##Samplers
#define STAGE(S)                                                                                   \
    StageMethods {                                                                                 \
        protocol::StageId::S, METHODS(S, Get), METHODS(S, Set)                                     \
    }
    static constexpr StageMethods all[] = {STAGE(VS), STAGE(HS), STAGE(DS),
                                           STAGE(GS), STAGE(PS), STAGE(CS)};
#undef STAGE
#undef METHODS
    return all;
}

State11::State11(ID3D11DeviceContext* context) {
    const auto later = as<ID3D11DeviceContext1>(context);
    for (std::size_t at = 0; at < stages.size(); ++at) {
        stages[at].methods = &stageMethods()[at];
        readStage(stages[at], context, later);
    }
    context->IAGetInputLayout(layout.put());
    context->IAGetVertexBuffers(0, vertexSlots, vertexBuffers[0].put(), strides.data(),
                                offsets.data());
    context->IAGetIndexBuffer(indexBuffer.put(), &indexFormat, &indexOffset);
    context->IAGetPrimitiveTopology(&topology);
    context->SOGetTargets(UINT(streamTargets.size()), streamTargets[0].put());
    context->RSGetState(rasterizer.put());
    UINT count = 0;
    context->RSGetViewports(&count, nullptr);
    viewports.resize(count);
    if (count > 0)
        context->RSGetViewports(&count, viewports.data());
    context->RSGetScissorRects(&count, nullptr);
    scissors.resize(count);
    if (count > 0)
        context->RSGetScissorRects(&count, scissors.data());
    context->OMGetRenderTargetsAndUnorderedAccessViews(UINT(targets.size()), targets[0].put(),
                                                       depthTarget.put(), 0, unorderedSlots,
                                                       pixelUnordered[0].put());
    context->CSGetUnorderedAccessViews(0, unorderedSlots, computeUnordered[0].put());
    context->OMGetBlendState(blend.put(), blendFactor.data(), &sampleMask);
    context->OMGetDepthStencilState(depthStencil.put(), &stencilReference);
    context->GetPredication(predicate.put(), &predicateValue);
}

const StageState& State11::stage(protocol::StageId id) const {
    return *std::ranges::find(stages, id, [](const StageState& one) { return one.methods->stage; });
}

IUnknown* State11::lastVertexShader() const {
    using enum protocol::StageId;
    for (const protocol::StageId id : {GS, DS})
        if (stage(id).shader)
            return stage(id).shader;
    return stage(VS).shader;
}

D3D11_RASTERIZER_DESC State11::rasterizerDesc() const {
    D3D11_RASTERIZER_DESC desc{D3D11_FILL_SOLID, D3D11_CULL_BACK, FALSE, 0, 0, 0, TRUE};
    if (rasterizer)
        rasterizer->GetDesc(&desc);
    return desc;
}

D3D11_BLEND_DESC State11::blendDesc() const {
    D3D11_BLEND_DESC desc{};
    for (D3D11_RENDER_TARGET_BLEND_DESC& target : desc.RenderTarget)
        target = {
            FALSE,           D3D11_BLEND_ONE,  D3D11_BLEND_ZERO,   D3D11_BLEND_OP_ADD,
            D3D11_BLEND_ONE, D3D11_BLEND_ZERO, D3D11_BLEND_OP_ADD, D3D11_COLOR_WRITE_ENABLE_ALL};
    if (blend)
        blend->GetDesc(&desc);
    return desc;
}

D3D11_DEPTH_STENCIL_DESC State11::depthStencilDesc() const {
    const D3D11_DEPTH_STENCILOP_DESC face{D3D11_STENCIL_OP_KEEP, D3D11_STENCIL_OP_KEEP,
                                          D3D11_STENCIL_OP_KEEP, D3D11_COMPARISON_ALWAYS};
    D3D11_DEPTH_STENCIL_DESC desc{
        TRUE, D3D11_DEPTH_WRITE_MASK_ALL, D3D11_COMPARISON_LESS, FALSE, 0xff, 0xff, face, face};
    if (depthStencil)
        depthStencil->GetDesc(&desc);
    return desc;
}

} // namespace stillframe::d3d
