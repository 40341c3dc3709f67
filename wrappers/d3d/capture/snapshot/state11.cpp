#include "wrappers/d3d/state/state11.h"

#include "wrappers/d3d/capture/snapshot/snapshot.h"
#include "wrappers/d3d/state/targets.h"

namespace stillframe::d3d {
namespace {

void writeStage(const StageState& stage, ID3D11DeviceContext* context, const CallWriter& out) {
    const StageMethods& methods = *stage.methods;
    if (stage.shader)
        out.add(methods.setShader, context, stage.shader.get(), nullptr, 0);
    for (UINT slot = 0; slot < usedSlots(stage.constants); ++slot) {
        const UINT& count = stage.constantCounts[slot];
        const bool whole = stage.firstConstants[slot] == 0 &&
                           (count == 0 || count >= D3D11_REQ_CONSTANT_BUFFER_ELEMENT_COUNT);
        if (whole)
            out.add(methods.setConstants, context, slot, 1, &stage.constants[slot]);
        else
            out.add(methods.setConstantRanges, context, slot, 1, &stage.constants[slot],
                    &stage.firstConstants[slot], &count);
    }
    if (const UINT used = usedSlots(stage.views))
        out.add(methods.setViews, context, 0, used, stage.views.data());
    if (const UINT used = usedSlots(stage.samplers))
        out.add(methods.setSamplers, context, 0, used, stage.samplers.data());
}

void writeOutputs(const State11& state, ID3D11DeviceContext* context, const CallWriter& out) {
    std::array<UINT, State11::unorderedSlots> keep{};
    keep.fill(UINT(-1));
    const UINT targets = usedSlots(state.targets);
    if (const UINT used = usedSlots(state.pixelUnordered); used > targets)
        out.add(Id::ID3D11DeviceContext_OMSetRenderTargetsAndUnorderedAccessViews, context, targets,
                state.targets.data(), state.depthTarget.get(), targets, used - targets,
                &state.pixelUnordered[targets], keep.data());
    else
        out.add(Id::ID3D11DeviceContext_OMSetRenderTargets, context, targets, state.targets.data(),
                state.depthTarget.get());
    if (const UINT used = usedSlots(state.computeUnordered))
        out.add(Id::ID3D11DeviceContext_CSSetUnorderedAccessViews, context, 0, used,
                state.computeUnordered.data(), keep.data());
    // Direct3D does not tell where in them it is writing.
    const std::array<UINT, D3D11_SO_BUFFER_SLOT_COUNT> starts{};
    if (const UINT used = usedSlots(state.streamTargets))
        out.add(Id::ID3D11DeviceContext_SOSetTargets, context, used, state.streamTargets.data(),
                starts.data());
    out.add(Id::ID3D11DeviceContext_OMSetBlendState, context, state.blend.get(),
            state.blendFactor.data(), state.sampleMask);
    out.add(Id::ID3D11DeviceContext_OMSetDepthStencilState, context, state.depthStencil.get(),
            state.stencilReference);
}

} // namespace

void writeState(IUnknown* device, const CallWriter& out) {
    const Com<ID3D11DeviceContext> held = contextOf(device);
    if (!held)
        return writeState9(device, out);
    ID3D11DeviceContext* context = held;
    const State11 state(context);
    out.add(Id::ID3D11DeviceContext_ClearState, context);
    writeOutputs(state, context, out);
    for (const StageState& stage : state.stages)
        writeStage(stage, context, out);
    out.add(Id::ID3D11DeviceContext_IASetInputLayout, context, state.layout.get());
    out.add(Id::ID3D11DeviceContext_IASetVertexBuffers, context, 0, usedSlots(state.vertexBuffers),
            state.vertexBuffers.data(), state.strides.data(), state.offsets.data());
    out.add(Id::ID3D11DeviceContext_IASetIndexBuffer, context, state.indexBuffer.get(),
            state.indexFormat, state.indexOffset);
    out.add(Id::ID3D11DeviceContext_IASetPrimitiveTopology, context, state.topology);
    out.add(Id::ID3D11DeviceContext_RSSetState, context, state.rasterizer.get());
    out.add(Id::ID3D11DeviceContext_RSSetViewports, context, UINT(state.viewports.size()),
            state.viewports.data());
    out.add(Id::ID3D11DeviceContext_RSSetScissorRects, context, UINT(state.scissors.size()),
            state.scissors.data());
    if (state.predicate)
        out.add(Id::ID3D11DeviceContext_SetPredication, context, state.predicate.get(),
                state.predicateValue);
}

} // namespace stillframe::d3d
