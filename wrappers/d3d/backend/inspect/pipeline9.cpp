// The pipeline of Direct3D 9.
#include "wrappers/d3d/backend/inspect/pipeline.h"
#include "wrappers/d3d/backend/shaders/constants9.h"
#include "wrappers/d3d/calls/call_text.h"
#include "wrappers/d3d/state/slots9.h"
#include "wrappers/d3d/system/text.h"

#include <algorithm>

namespace stillframe::d3d {
namespace {

StageId stageOfRenderState(std::string_view name) {
    const auto has = [&](std::initializer_list<std::string_view> words) {
        return std::ranges::any_of(words, [&](auto word) { return name.find(word) != name.npos; });
    };
    if (has({"LIGHTING", "AMBIENT", "MATERIAL", "VERTEX", "NORMAL", "VIEWER", "TWEEN", "CLIP",
             "TESS", "DEGREE", "PATCH"}))
        return StageId::VS;
    if (has({"FOG", "TEXTUREFACTOR", "SPECULAR", "WRAP"}))
        return StageId::PS;
    return has({"_Z", "ALPHA", "BLEND", "STENCIL", "WRITE", "DITHER"}) ? StageId::OM : StageId::RS;
}

struct Reader9 {
    PipelineReading& out;
    IDirect3DDevice9* device;

    DWORD renderState(D3DRENDERSTATETYPE state) const {
        DWORD value = 0;
        device->GetRenderState(state, &value);
        return value;
    }

    void addStates(const char* type, Id get, DWORD index) const {
        for (const Constant& state :
             out.detailed() ? typeNamed(type).constants : std::span<const Constant>())
            if (DWORD value = 0;
                SUCCEEDED(HRESULT(callMethod(get, device, index, state.value, &value))))
                out.add(state.name, wordText(types()[state.stateType], value));
    }

    void renderStates() const {
        for (const Constant& state : typeNamed("D3DRENDERSTATETYPE").constants) {
            out.enter(stageOfRenderState(state.name), Section::State);
            out.add(state.name, wordText(types()[state.stateType],
                                         renderState(D3DRENDERSTATETYPE(state.value))));
        }
        D3DVIEWPORT9 viewport{};
        RECT scissor{};
        device->GetViewport(&viewport);
        device->GetScissorRect(&scissor);
        out.enter(StageId::RS, Section::State, "viewport");
        out.addMembers("D3DVIEWPORT9", &viewport);
        out.enter(StageId::RS, Section::State, "scissor");
        out.addMembers("RECT", &scissor);
    }

    void inputs() const {
        Com<IDirect3DVertexDeclaration9> declaration;
        D3DVERTEXELEMENT9 elements[MAXD3DDECLLENGTH + 1];
        UINT count = 1;
        if (device->GetVertexDeclaration(declaration.put()); declaration)
            declaration->GetDeclaration(elements, &count);
        const Method* method = out.call() != nullptr ? out.call()->method : nullptr;
        std::set<UINT> read;
        for (const D3DVERTEXELEMENT9& element : std::span(elements, count - 1)) {
            read.insert(element.Stream);
            out.enter(
                StageId::IA, Section::State,
                concat(wordText(typeNamed("D3DDECLUSAGE"), element.Usage), element.UsageIndex));
            out.addMembers("D3DVERTEXELEMENT9", &element);
        }
        if (method != nullptr && method->has(Trait::FromMemory))
            return;
        for (const UINT stream : read) {
            Com<IDirect3DVertexBuffer9> buffer;
            UINT offset = 0;
            UINT stride = 0;
            UINT frequency = 0;
            device->GetStreamSource(stream, buffer.put(), &offset, &stride);
            device->GetStreamSourceFreq(stream, &frequency);
            out.enter(StageId::IA, Section::Buffers, concat("vertices", stream));
            out.bind(buffer, Access::Read);
            out.add("stride", concat(stride));
            out.add("offset", concat(offset));
            out.add("frequency", hexText(frequency));
        }
        Com<IDirect3DIndexBuffer9> indices;
        device->GetIndices(indices.put());
        out.enter(StageId::IA, Section::Buffers, "indices");
        out.bind(indices,
                 method == nullptr || method->has(Trait::Indexed) ? Access::Read : Access::None);
    }

    // Without names, the registers that are not zero.
    void constants(StageId stage, const ShaderNames& names) const {
        std::array<Bytes, 3> banks;
        out.enter(stage, Section::Constants);
        for (const Bank9 bank : {FloatBank, IntegerBank, BooleanBank}) {
            const Bytes& bytes = banks[bank] = readConstants9(device, stage, bank);
            for (const ShaderVariable& one :
                 names.known ? std::vector<ShaderVariable>() : registers9(stage, bank))
                if (std::ranges::any_of(one.offsets,
                                        [&](UINT at) { return storedAt<UINT>(bytes, at) != 0; }))
                    out.add(one.name, valueText(one, bytes), one.type);
        }
        for (const ShaderVariable& variable : names.variables)
            out.add(variable.name, valueText(variable, banks.at(variable.bank)), variable.type);
    }

    void texture(StageId stage, DWORD sampler, UINT number, const ShaderNames& names,
                 bool enabled) const {
        Com<IDirect3DBaseTexture9> bound;
        if (device->GetTexture(sampler, bound.put()); !bound)
            return;
        const std::string slot = concat("s", number);
        const auto name = names.slots.find(slot);
        out.enter(stage, Section::Textures, name != names.slots.end() ? name->second : slot);
        out.add("slot", slot);
        const bool read = enabled && (!names.known || name != names.slots.end());
        out.bind(bound, read ? Access::Read : Access::None);
        addStates("D3DSAMPLERSTATETYPE", Id::IDirect3DDevice9_GetSamplerState, sampler);
    }

    void fixedVertices() const {
        out.enter(StageId::VS, Section::Constants);
        for (const auto transform : shownTransforms9) {
            D3DMATRIX matrix{};
            device->GetTransform(transform, &matrix);
            forEachMember(typeNamed("D3DMATRIX"), &matrix, [&](const auto&, const auto& value) {
                out.add(wordText(typeNamed("D3DTRANSFORMSTATETYPE"), transform), value, "float4x4");
            });
        }
        D3DMATERIAL9 material{};
        device->GetMaterial(&material);
        out.enter(StageId::VS, Section::State, "material");
        out.addMembers("D3DMATERIAL9", &material);
        for (DWORD index = 0; index < shownLights9; ++index) {
            BOOL enabled = FALSE;
            D3DLIGHT9 light{};
            device->GetLightEnable(index, &enabled);
            out.enter(StageId::VS, Section::State, concat("light", index));
            if (enabled && SUCCEEDED(device->GetLight(index, &light)))
                out.addMembers("D3DLIGHT9", &light);
        }
    }

    // Returns how many stages are enabled.
    DWORD fixedPixels() const {
        for (DWORD stage = 0; stage < textureStages9; ++stage) {
            DWORD operation = D3DTOP_DISABLE;
            device->GetTextureStageState(stage, D3DTSS_COLOROP, &operation);
            out.enter(StageId::PS, Section::State, concat("stage", stage));
            addStates("D3DTEXTURESTAGESTATETYPE", Id::IDirect3DDevice9_GetTextureStageState, stage);
            if (operation == D3DTOP_DISABLE)
                return stage;
        }
        return textureStages9;
    }

    void shaderStage(StageId stage, Id getShader) const {
        Com<IUnknown> shader;
        callMethod(getShader, device, shader.put());
        const ShaderNames& names = out.setShader(stage, shader);
        out.markUsed(stage);
        if (!shader)
            out.stageOf(stage).noSource = "This stage is fixed function.";
        if (out.detailed() && shader)
            constants(stage, names);
        else if (out.detailed() && stage == StageId::VS)
            fixedVertices();
        const DWORD enabled = shader ? 16 : stage == StageId::PS ? fixedPixels() : 0;
        const DWORD first = stage == StageId::VS ? D3DVERTEXTEXTURESAMPLER0 : 0;
        for (UINT number = 0; number < (stage == StageId::VS ? 4 : 16); ++number)
            texture(stage, first + number, number, names, number < enabled);
    }

    void outputs() const {
        const RenderTargets targets = boundTargets(device);
        for (std::size_t slot = 0; slot < colorMasks9.size(); ++slot) {
            out.enter(StageId::OM, Section::Textures, concat("color", slot));
            out.bind(targets.colors[slot].resource,
                     renderState(colorMasks9[slot]) != 0 ? Access::Write : Access::None);
        }
        const bool depth = renderState(D3DRS_ZENABLE) != 0;
        const bool stencil = renderState(D3DRS_STENCILENABLE) != 0;
        const bool writes = (depth && renderState(D3DRS_ZWRITEENABLE) != 0) ||
                            (stencil && renderState(D3DRS_STENCILWRITEMASK) != 0);
        out.bindDepth(targets.depth.resource, depth || stencil, writes);
    }
};

} // namespace

void readPipeline9(PipelineReading& into, IUnknown* device) {
    const auto nine = as<IDirect3DDevice9>(device);
    const Reader9 reader{into, nine};
    if (into.detailed())
        reader.renderStates();
    reader.inputs();
    reader.shaderStage(StageId::VS, Id::IDirect3DDevice9_GetVertexShader);
    reader.shaderStage(StageId::PS, Id::IDirect3DDevice9_GetPixelShader);
    reader.outputs();
}

} // namespace stillframe::d3d
