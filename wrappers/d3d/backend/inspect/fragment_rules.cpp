// From Direct3D's tests and blending to the core's.
#include "wrappers/d3d/backend/inspect/fixed_state.h"
#include "wrappers/d3d/backend/inspect/images.h"

namespace stillframe::d3d {
namespace {

// Direct3D counts each of these from 1, in the core's order.
template <class Neutral>
Neutral fromOne(int value, Neutral last) {
    return Neutral(std::clamp(value - 1, 0, int(last)));
}

player::BlendFactor factorOf(D3D11_BLEND blend) {
    using enum player::BlendFactor::Of;
    static const std::map<D3D11_BLEND, player::BlendFactor> factors{
        {D3D11_BLEND_ZERO, {One, true}},
        {D3D11_BLEND_SRC_COLOR, {Source}},
        {D3D11_BLEND_INV_SRC_COLOR, {Source, true}},
        {D3D11_BLEND_SRC_ALPHA, {SourceAlpha}},
        {D3D11_BLEND_INV_SRC_ALPHA, {SourceAlpha, true}},
        {D3D11_BLEND_DEST_ALPHA, {DestinationAlpha}},
        {D3D11_BLEND_INV_DEST_ALPHA, {DestinationAlpha, true}},
        {D3D11_BLEND_DEST_COLOR, {Destination}},
        {D3D11_BLEND_INV_DEST_COLOR, {Destination, true}},
        {D3D11_BLEND_SRC_ALPHA_SAT, {SaturatedAlpha}},
        {D3D11_BLEND_BLEND_FACTOR, {Constant}},
        {D3D11_BLEND_INV_BLEND_FACTOR, {Constant, true}},
        {D3D11_BLEND_SRC1_COLOR, {Second}},
        {D3D11_BLEND_INV_SRC1_COLOR, {Second, true}},
        {D3D11_BLEND_SRC1_ALPHA, {SecondAlpha}},
        {D3D11_BLEND_INV_SRC1_ALPHA, {SecondAlpha, true}}};
    return factors.contains(blend) ? factors.at(blend) : player::BlendFactor();
}

player::Blending blendingOf(const FixedState& state, std::uint32_t output, const Format& format) {
    const D3D11_RENDER_TARGET_BLEND_DESC& blend = state.blends.at(output);
    const auto rule = [](D3D11_BLEND_OP operation, D3D11_BLEND source, D3D11_BLEND destination) {
        return player::BlendRule{fromOne(operation, player::BlendRule::Equation::Max),
                                 factorOf(source), factorOf(destination)};
    };
    player::Blending blending{
        .enabled = blend.BlendEnable && std::ranges::none_of(format.channels, &Channel::isInteger),
        .rules = {rule(blend.BlendOp, blend.SrcBlend, blend.DestBlend),
                  rule(blend.BlendOpAlpha, blend.SrcBlendAlpha, blend.DestBlendAlpha)},
        .constant = state.blendFactor,
        .known = state.blendsPlainly && format.find('L') == nullptr,
        .encodes = isSrgb(format),
        .mayEncode = state.writesSrgb}; // only some formats heed that state
    for (std::size_t at = 0; at < 4; ++at) {
        blending.written[at] = state.shades(output) && (blend.RenderTargetWriteMask >> at & 1) != 0;
        if (const Channel* channel = format.find("RGBA"[at])) {
            blending.bits[at] = int(channel->bits);
            blending.encoding = channel->encoding;
        }
    }
    return blending;
}

player::DepthStencilRules testsOf(const FixedState& state, const player::Target& target) {
    const D3D11_DEPTH_STENCIL_DESC& tests = state.tests;
    const auto face = [&](const D3D11_DEPTH_STENCILOP_DESC& one) {
        constexpr auto last = player::StencilOperation::DecrementAndWrap;
        return player::StencilFace{fromOne(one.StencilFunc, player::Comparison::Always),
                                   int(state.stencilReference & 0xff),
                                   tests.StencilReadMask,
                                   tests.StencilWriteMask,
                                   fromOne(one.StencilFailOp, last),
                                   fromOne(one.StencilDepthFailOp, last),
                                   fromOne(one.StencilPassOp, last)};
    };
    return {.testsDepth = tests.DepthEnable && target.depthBits != 0,
            .writesDepth = tests.DepthWriteMask != 0,
            .comparison = fromOne(tests.DepthFunc, player::Comparison::Always),
            .depthSteps = target.depthBits < 32 ? std::exp2(target.depthBits) - 1 : 0,
            .testsStencil = tests.StencilEnable && target.stencilBits != 0,
            .faces = {face(tests.FrontFace), face(tests.BackFace)}};
}

} // namespace

player::FragmentRules fragmentRulesOf(Replayer& replayer, std::uint32_t draw,
                                      const player::TargetChoice& choice) {
    Objects& objects = replayer.objects();
    const FixedState state = fixedStateOf(replayer, draw);
    const RenderTargets targets = replayer.targetsOf(draw);
    const player::Target target = describeTarget(objects, targets, choice);
    player::FragmentRules rules{.tests = testsOf(state, target),
                                .culls = state.has(player::Test::Culling),
                                .scissors = state.scissors,
                                .testsAlpha = state.has(player::Test::Alpha),
                                .numbersPrimitives = true,
                                .shaderDecides = state.shaderDecides};
    rules.discardsLate =
        state.pixelShader && state.pixelShader->discards && state.pixelShader->testsEarly;
    if (target.hasColor) {
        const RenderTarget& color = targets.colors[choice.output];
        rules.blending =
            blendingOf(state, choice.output, imageShapeOf(objects, color)->seenAs(color.format));
    }
    return rules;
}

} // namespace stillframe::d3d
