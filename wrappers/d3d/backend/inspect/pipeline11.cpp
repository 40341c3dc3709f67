// The pipeline of Direct3D 10 and 11, in the words of 11.
#include "wrappers/d3d/backend/inspect/pipeline.h"
#include "wrappers/d3d/calls/call_text.h"
#include "wrappers/d3d/state/state11.h"
#include "wrappers/d3d/system/text.h"

namespace stillframe::d3d {
namespace {

struct Reader11 {
    PipelineReading& out;
    const State11& state;

    template <class Desc>
    void describe(const auto& object, const char* type) const {
        Desc desc{};
        object->GetDesc(&desc);
        out.addMembers(type, &desc);
    }

    // Enters the slot's group, which has the shader's name for it. False if the shader ignores it.
    bool enterSlot(StageId stage, Section section, const ShaderNames& names,
                   const std::string& slot) const {
        const auto name = names.slots.find(slot);
        out.enter(stage, section, name != names.slots.end() ? name->second : slot);
        out.add("slot", slot);
        return !names.known || name != names.slots.end();
    }

    static Section sectionOf(ID3D11View* view) {
        Com<ID3D11Resource> resource;
        view->GetResource(resource.put());
        return as<ID3D11Buffer>(resource) ? Section::Buffers : Section::Textures;
    }

    void constants(const StageState& stage, const ShaderNames& names, UINT slot) const {
        constexpr std::size_t mostRegisters = 256;
        Bytes bytes = openResource(stage.constants[slot])->contents(0).value_or(Bytes());
        bytes.erase(bytes.begin(),
                    bytes.begin() +
                        std::min<std::size_t>(stage.firstConstants[slot] * 16ULL, bytes.size()));
        for (const ShaderVariable& variable : names.variables) {
            if (variable.bank != slot)
                continue;
            out.enter(stage.methods->stage, Section::Constants, variable.block);
            out.add(variable.name, valueText(variable, bytes), variable.type);
        }
        if (names.known)
            return;
        out.enter(stage.methods->stage, Section::Constants, concat("b", slot));
        for (UINT at = 0; at < std::min(bytes.size() / 16, mostRegisters); ++at) {
            const ShaderVariable one =
                registerVariable(concat("cb", slot, "[", at, "]"), 'f', slot, at);
            out.add(one.name, valueText(one, bytes), one.type);
        }
    }

    void shaderStage(const StageState& stage) const {
        const StageId id = stage.methods->stage;
        const ShaderNames& names = out.setShader(id, stage.shader);
        if (!stage.shader)
            return;
        const auto bindSlot = [&](Section section, const char* letter, UINT slot, IUnknown* object,
                                  Access access = Access::Read) {
            const bool used = enterSlot(id, section, names, concat(letter, slot));
            out.bind(object, used ? access : Access::None);
        };
        for (UINT slot = 0; slot < stage.constants.size(); ++slot) {
            if (!stage.constants[slot]) {
                if (const auto name = names.slots.find(concat("b", slot));
                    name != names.slots.end())
                    out.lackBuffer(id, name->second);
                continue;
            }
            bindSlot(Section::Buffers, "b", slot, stage.constants[slot]);
            if (out.detailed())
                constants(stage, names, slot);
        }
        for (UINT slot = 0, used = usedSlots(stage.views); slot < used; ++slot) {
            if (const auto& view = stage.views[slot]) {
                bindSlot(sectionOf(view), "t", slot, view);
                describe<D3D11_SHADER_RESOURCE_VIEW_DESC>(view, "D3D11_SHADER_RESOURCE_VIEW_DESC");
            }
        }
        for (UINT slot = 0; slot < usedSlots(stage.samplers); ++slot) {
            if (const auto& sampler = stage.samplers[slot]) {
                enterSlot(id, Section::Textures, names, concat("s", slot));
                describe<D3D11_SAMPLER_DESC>(sampler, "D3D11_SAMPLER_DESC");
            }
        }
        const auto& unordered = id == StageId::CS ? state.computeUnordered : state.pixelUnordered;
        for (UINT slot = 0; id >= StageId::PS && slot < usedSlots(unordered); ++slot) {
            if (const auto& view = unordered[slot]) {
                bindSlot(sectionOf(view), "u", slot, view, Access::ReadWrite);
                describe<D3D11_UNORDERED_ACCESS_VIEW_DESC>(view,
                                                           "D3D11_UNORDERED_ACCESS_VIEW_DESC");
            }
        }
    }

    void inputs() const {
        out.enter(StageId::IA, Section::State);
        out.add("Topology", wordText(typeNamed("D3D_PRIMITIVE_TOPOLOGY"), state.topology));
        std::set<UINT> read;
        if (const Object* layout = out.objects().find(out.objects().refOf(state.layout))) {
            for (const auto& element : layout->creation->items<D3D11_INPUT_ELEMENT_DESC>(1)) {
                read.insert(element.InputSlot);
                out.enter(StageId::IA, Section::State,
                          concat(element.SemanticName, element.SemanticIndex));
                out.addMembers("D3D11_INPUT_ELEMENT_DESC", &element);
            }
        }
        for (UINT slot = 0; slot < usedSlots(state.vertexBuffers); ++slot) {
            if (!state.vertexBuffers[slot])
                continue;
            out.enter(StageId::IA, Section::Buffers, concat("vertices", slot));
            out.bind(state.vertexBuffers[slot], read.contains(slot) ? Access::Read : Access::None);
            out.add("stride", concat(state.strides[slot]));
            out.add("offset", concat(state.offsets[slot]));
        }
        if (!state.indexBuffer)
            return;
        const bool indexed = out.call() == nullptr || out.call()->method->has(Trait::Indexed);
        out.enter(StageId::IA, Section::Buffers, "indices");
        out.bind(state.indexBuffer, indexed ? Access::Read : Access::None);
        out.add("format", dxgiFormat(state.indexFormat).name);
        out.add("offset", concat(state.indexOffset));
    }

    void rasterizer() const {
        for (UINT slot = 0; slot < usedSlots(state.streamTargets); ++slot) {
            out.markUsed(StageId::SO);
            out.enter(StageId::SO, Section::Buffers, concat("output", slot));
            out.bind(state.streamTargets[slot], Access::Write);
        }
        out.enter(StageId::RS, Section::State);
        const D3D11_RASTERIZER_DESC desc = state.rasterizerDesc();
        out.addMembers("D3D11_RASTERIZER_DESC", &desc);
        for (std::size_t at = 0; at < state.viewports.size(); ++at)
            out.addMembers("D3D11_VIEWPORT", &state.viewports[at], concat("Viewport[", at, "]."));
        for (std::size_t at = 0; at < state.scissors.size(); ++at)
            out.addMembers("RECT", &state.scissors[at], concat("Scissor[", at, "]."));
    }

    void outputs() const {
        const D3D11_DEPTH_STENCIL_DESC tests = state.depthStencilDesc();
        const D3D11_BLEND_DESC blend = state.blendDesc();
        const auto blendOf = [&](UINT slot) -> auto& {
            return blend.RenderTarget[blend.IndependentBlendEnable ? slot : 0];
        };
        out.enter(StageId::OM, Section::State);
        out.addMembers("D3D11_DEPTH_STENCIL_DESC", &tests);
        out.add("StencilRef", concat(state.stencilReference));
        out.add("AlphaToCoverageEnable", blend.AlphaToCoverageEnable ? "TRUE" : "FALSE");
        const auto& [red, green, blue, alpha] = state.blendFactor;
        out.add("BlendFactor", concat(red, ", ", green, ", ", blue, ", ", alpha));
        out.add("SampleMask", hexText(state.sampleMask));
        for (UINT slot = 0; slot < std::max(usedSlots(state.targets), 1U); ++slot)
            out.addMembers("D3D11_RENDER_TARGET_BLEND_DESC", &blendOf(slot),
                           concat("RenderTarget[", slot, "]."));
        for (UINT slot = 0; slot < usedSlots(state.targets); ++slot) {
            if (const auto& view = state.targets[slot]) {
                out.enter(StageId::OM, Section::Textures, concat("color", slot));
                out.bind(view,
                         blendOf(slot).RenderTargetWriteMask != 0 ? Access::Write : Access::None);
                describe<D3D11_RENDER_TARGET_VIEW_DESC>(view, "D3D11_RENDER_TARGET_VIEW_DESC");
            }
        }
        if (!state.depthTarget)
            return;
        const bool writes = (tests.DepthEnable && tests.DepthWriteMask != 0) ||
                            (tests.StencilEnable && tests.StencilWriteMask != 0);
        out.bindDepth(state.depthTarget, tests.DepthEnable || tests.StencilEnable, writes);
        describe<D3D11_DEPTH_STENCIL_VIEW_DESC>(state.depthTarget, "D3D11_DEPTH_STENCIL_VIEW_DESC");
    }
};

} // namespace

void readPipeline11(PipelineReading& into, ID3D11DeviceContext* context) {
    const State11 state(context);
    const Reader11 reader{into, state};
    reader.inputs();
    for (const StageState& stage : state.stages)
        reader.shaderStage(stage);
    reader.rasterizer();
    reader.outputs();
}

} // namespace stillframe::d3d
