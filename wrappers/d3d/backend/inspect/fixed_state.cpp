#include "wrappers/d3d/backend/inspect/fixed_state.h"

#include "wrappers/d3d/backend/shaders/shader_code.h"
#include "wrappers/d3d/backend/shaders/tokens9.h"
#include "wrappers/d3d/calls/call_text.h"
#include "wrappers/d3d/state/slots9.h"
#include "wrappers/d3d/state/state11.h"
#include "wrappers/d3d/system/text.h"

namespace stillframe::d3d {
namespace {

using player::Test;

// `setting` is of that type.
void addTest(FixedState& state, bool active, Test test, const char* type, DWORD setting) {
    if (active)
        state.rasterizing.tests.push_back({test, wordText(typeNamed(type), setting)});
}

DWORD renderState9(IDirect3DDevice9* device, DWORD state) {
    DWORD value = 0;
    device->GetRenderState(D3DRENDERSTATETYPE(state), &value);
    return value;
}

bool comesTransformed(IDirect3DDevice9* device) {
    Com<IDirect3DVertexDeclaration9> declaration;
    D3DVERTEXELEMENT9 elements[MAXD3DDECLLENGTH + 1];
    UINT count = 1;
    if (device->GetVertexDeclaration(declaration.put()); declaration)
        declaration->GetDeclaration(elements, &count);
    return std::ranges::count(std::span(elements, count - 1), D3DDECLUSAGE_POSITIONT,
                              &D3DVERTEXELEMENT9::Usage) != 0;
}

D3D11_RENDER_TARGET_BLEND_DESC blend9(IDirect3DDevice9* device) {
    const auto get = [&](DWORD state) { return renderState9(device, state); };
    D3D11_RENDER_TARGET_BLEND_DESC blend{get(D3DRS_ALPHABLENDENABLE) != 0};
    const auto read = [&](DWORD from, DWORD onto, DWORD operation) {
        DWORD source = get(from);
        DWORD destination = get(onto);
        if (source == D3DBLEND_BOTHSRCALPHA || source == D3DBLEND_BOTHINVSRCALPHA) {
            const bool inverse = source == D3DBLEND_BOTHINVSRCALPHA;
            source = inverse ? D3DBLEND_INVSRCALPHA : D3DBLEND_SRCALPHA;
            destination = inverse ? D3DBLEND_SRCALPHA : D3DBLEND_INVSRCALPHA;
        }
        return std::tuple(D3D11_BLEND(source), D3D11_BLEND(destination),
                          D3D11_BLEND_OP(get(operation)));
    };
    const auto color = read(D3DRS_SRCBLEND, D3DRS_DESTBLEND, D3DRS_BLENDOP);
    std::tie(blend.SrcBlend, blend.DestBlend, blend.BlendOp) = color;
    std::tie(blend.SrcBlendAlpha, blend.DestBlendAlpha, blend.BlendOpAlpha) =
        get(D3DRS_SEPARATEALPHABLENDENABLE) != 0
            ? read(D3DRS_SRCBLENDALPHA, D3DRS_DESTBLENDALPHA, D3DRS_BLENDOPALPHA)
            : color;
    return blend;
}

FixedState fixedState9(Objects& objects, IDirect3DDevice9* device) {
    const auto get = [&](DWORD state) { return renderState9(device, state); };
    // The four states of each face follow each other.
    const auto face = [&](DWORD first) {
        return D3D11_DEPTH_STENCILOP_DESC{
            D3D11_STENCIL_OP(get(first)), D3D11_STENCIL_OP(get(first + 1)),
            D3D11_STENCIL_OP(get(first + 2)), D3D11_COMPARISON_FUNC(get(first + 3))};
    };
    FixedState state{
        {get(D3DRS_ZENABLE) != 0, D3D11_DEPTH_WRITE_MASK(get(D3DRS_ZWRITEENABLE) != 0),
         D3D11_COMPARISON_FUNC(get(D3DRS_ZFUNC)), get(D3DRS_STENCILENABLE) != 0,
         UINT8(get(D3DRS_STENCILMASK)), UINT8(get(D3DRS_STENCILWRITEMASK)), face(D3DRS_STENCILFAIL),
         face(get(D3DRS_TWOSIDEDSTENCILMODE) != 0 ? D3DRS_CCW_STENCILFAIL : D3DRS_STENCILFAIL)},
        get(D3DRS_STENCILREF)};
    state.blends.fill(blend9(device));
    for (std::size_t slot = 0; slot < colorMasks9.size(); ++slot)
        state.blends[slot].RenderTargetWriteMask = get(colorMasks9[slot]) & 15;
    for (const int shift : {16, 8, 0, 24})
        state.blendFactor.push_back((get(D3DRS_BLENDFACTOR) >> shift & 255) / 255.0);
    Com<IDirect3DPixelShader9> shader;
    device->GetPixelShader(shader.put());
    state.shaderDecides = decidesFragments9(codeOf(objects, shader));
    state.hasDepth = state.tests.DepthEnable || !comesTransformed(device);
    state.writesSrgb = get(D3DRS_SRGBWRITEENABLE) != 0;

    D3DVIEWPORT9 view{};
    RECT scissor{};
    device->GetViewport(&view);
    device->GetScissorRect(&scissor);
    state.rasterizing.viewport = {{int(view.X), int(view.Y)},
                                  {int(view.X + view.Width), int(view.Y + view.Height)}};
    if (get(D3DRS_SCISSORTESTENABLE) != 0) {
        state.scissors = {boxOf(scissor)};
        state.rasterizing.tests.push_back({Test::Scissor});
    }
    for (std::uint32_t plane = 0; plane < clipPlanes9; ++plane)
        if ((get(D3DRS_CLIPPLANEENABLE) >> plane & 1) != 0)
            state.rasterizing.tests.push_back({Test::UserClipping, "", plane});
    if (get(D3DRS_MULTISAMPLEMASK) != ~0U)
        state.rasterizing.tests.push_back({Test::Coverage, "D3DRS_MULTISAMPLEMASK"});
    addTest(state, get(D3DRS_CULLMODE) != D3DCULL_NONE, Test::Culling, "D3DCULL",
            get(D3DRS_CULLMODE));
    addTest(state, get(D3DRS_ALPHATESTENABLE) != 0, Test::Alpha, "D3DCMPFUNC",
            get(D3DRS_ALPHAFUNC));
    addTest(state, state.tests.StencilEnable, Test::Stencil, "D3DCMPFUNC", get(D3DRS_STENCILFUNC));
    addTest(state, state.tests.DepthEnable, Test::Depth, "D3DCMPFUNC", get(D3DRS_ZFUNC));
    return state;
}

void readOutputs11(FixedState& state, const State11& bound) {
    D3D11_DEPTH_STENCIL_VIEW_DESC view{};
    if (bound.depthTarget)
        bound.depthTarget->GetDesc(&view);
    if ((view.Flags & D3D11_DSV_READ_ONLY_DEPTH) != 0)
        state.tests.DepthWriteMask = D3D11_DEPTH_WRITE_MASK_ZERO;
    if ((view.Flags & D3D11_DSV_READ_ONLY_STENCIL) != 0)
        state.tests.StencilWriteMask = 0;
    const D3D11_BLEND_DESC blend = bound.blendDesc();
    for (std::size_t slot = 0; slot < state.blends.size(); ++slot)
        state.blends[slot] = blend.RenderTarget[blend.IndependentBlendEnable ? slot : 0];
    state.blendFactor.assign(bound.blendFactor.begin(), bound.blendFactor.end());
    D3D11_BLEND_DESC1 later{};
    if (const auto logic = as<ID3D11BlendState1>(bound.blend))
        logic->GetDesc1(&later);
    state.blendsPlainly = !blend.AlphaToCoverageEnable && !later.RenderTarget[0].LogicOpEnable;
    if (blend.AlphaToCoverageEnable || bound.sampleMask != ~0U)
        state.rasterizing.tests.push_back(
            {Test::Coverage, blend.AlphaToCoverageEnable ? "AlphaToCoverageEnable" : "SampleMask"});
    const char* comparison = "D3D11_COMPARISON_FUNC";
    addTest(state, state.tests.StencilEnable, Test::Stencil, comparison,
            state.tests.FrontFace.StencilFunc);
    addTest(state, state.tests.DepthEnable, Test::Depth, comparison, state.tests.DepthFunc);
}

FixedState fixedState11(Objects& objects, ID3D11DeviceContext* context) {
    using protocol::StageId;
    const State11 bound(context);
    FixedState state{bound.depthStencilDesc(), bound.stencilReference};
    readOutputs11(state, bound);
    player::Rasterizing& rasterizing = state.rasterizing;
    const D3D11_RASTERIZER_DESC desc = bound.rasterizerDesc();
    const D3D11_VIEWPORT view = bound.viewports.empty() ? D3D11_VIEWPORT() : bound.viewports[0];
    rasterizing.viewport = {{int(view.TopLeftX), int(view.TopLeftY)},
                            {int(view.TopLeftX + view.Width), int(view.TopLeftY + view.Height)}};
    rasterizing.clampsDepth = !desc.DepthClipEnable;
    addTest(state, desc.CullMode != D3D11_CULL_NONE, Test::Culling, "D3D11_CULL_MODE",
            desc.CullMode);

    const ShaderFacts last = factsOf(codeOf(objects, bound.lastVertexShader()));
    const auto gives = [&](D3D_NAME name) {
        return std::ranges::count(last.outputs, UINT(name), &Semantic::system) != 0;
    };
    if (desc.ScissorEnable) {
        rasterizing.tests.push_back({Test::Scissor});
        const std::size_t used = gives(D3D_NAME_VIEWPORT_ARRAY_INDEX) ? bound.viewports.size() : 1;
        state.scissors.assign(std::max<std::size_t>(used, 1), {{}, {}});
        for (std::size_t at = 0; at < std::min(used, bound.scissors.size()); ++at)
            state.scissors[at] = boxOf(bound.scissors[at]);
    }
    rasterizing.clipsByShader = gives(D3D_NAME_CLIP_DISTANCE) || gives(D3D_NAME_CULL_DISTANCE);
    state.makesPrimitives = last.isGeometry || bound.stage(StageId::HS).shader;
    state.pixelShader = factsOf(codeOf(objects, bound.stage(StageId::PS).shader));
    state.shaderDecides =
        state.pixelShader->discards || state.pixelShader->writes(Semantic::noRegister);
    rasterizing.testsEarly = state.pixelShader->testsEarly;
    return state;
}

} // namespace

bool FixedState::has(Test test) const {
    return std::ranges::count(rasterizing.tests, test, &player::ActiveTest::test) != 0;
}

FixedState fixedStateOf(Replayer& replayer, std::uint32_t draw) {
    IUnknown* device = replayer.deviceOf(draw);
    const auto context = contextOf(device);
    FixedState state = context ? fixedState11(replayer.objects(), context)
                               : fixedState9(replayer.objects(), as<IDirect3DDevice9>(device));
    state.rasterizing.scissor = state.scissors[0];
    state.rasterizing.depthFromZero = true;
    return state;
}

} // namespace stillframe::d3d
