// A draw's tests and blending, in the core's terms.
#include "protocol/calls/call_text.h"
#include "wrappers/vk/backend/view.h"
#include "wrappers/vk/calls/formats.h"

#include <cmath>

namespace stillframe::vk {
namespace {

using player::Test;
using protocol::calls::nameOfConstant;

player::BlendFactor factorOf(VkBlendFactor factor) {
    using enum player::BlendFactor::Of;
    // After zero and one, each is followed by its inverse.
    constexpr std::array first{Source,           Destination, SourceAlpha,
                               DestinationAlpha, Constant,    ConstantAlpha};
    if (factor <= VK_BLEND_FACTOR_ONE)
        return {One, factor == VK_BLEND_FACTOR_ZERO};
    if (factor < VK_BLEND_FACTOR_SRC_ALPHA_SATURATE)
        return {first.at(factor / 2 - 1), factor % 2 == 1};
    if (factor == VK_BLEND_FACTOR_SRC_ALPHA_SATURATE)
        return {SaturatedAlpha};
    return {factor < VK_BLEND_FACTOR_SRC1_ALPHA ? Second : SecondAlpha, factor % 2 == 0};
}

player::Blending blendingOf(const DrawState& state, std::uint32_t output, VkFormat seen,
                            const VkImageCreateInfo& image) {
    const VkPipelineColorBlendAttachmentState& own = state.fixed.attachments.at(output);
    const auto rule = [](VkBlendOp operation, VkBlendFactor source, VkBlendFactor destination) {
        return player::BlendRule{player::BlendRule::Equation(std::min(operation, VK_BLEND_OP_MAX)),
                                 factorOf(source), factorOf(destination)};
    };
    ImageForm form(image);
    const base::Format stored = form.level(0, 0).format;
    form.format = seen;
    const base::Format format = form.level(0, 0).format;
    const auto placeOf = [](const base::Channel& one) {
        return std::tuple(one.name, one.bits, one.encoding);
    };
    const float* constant = state.fixed.blending.blendConstants;
    player::Blending blending{
        .enabled = own.blendEnable != VK_FALSE &&
                   std::ranges::none_of(format.channels, &base::Channel::isInteger),
        .rules = {rule(own.colorBlendOp, own.srcColorBlendFactor, own.dstColorBlendFactor),
                  rule(own.alphaBlendOp, own.srcAlphaBlendFactor, own.dstAlphaBlendFactor)},
        .constant = {constant, constant + 4},
        .known = own.colorBlendOp <= VK_BLEND_OP_MAX &&
                 state.fixed.blending.logicOpEnable == VK_FALSE &&
                 state.fixed.multisample.alphaToOneEnable == VK_FALSE && form.samples == 1 &&
                 std::ranges::equal(format.channels, stored.channels, {}, placeOf, placeOf),
        .encodes = isSrgb(seen)};
    for (std::size_t at = 0; at < 4; ++at) {
        blending.written[at] = (state.channelsWritten(output) >> at & 1) != 0;
        if (const base::Channel* channel = format.find("RGBA"[at])) {
            blending.bits[at] = int(channel->bits);
            blending.encoding = channel->encoding;
        }
    }
    return blending;
}

// Vulkan numbers both in the core's order.
player::StencilFace faceOf(const VkStencilOpState& face) {
    using Operation = player::StencilOperation;
    return {player::Comparison(face.compareOp & 7),
            int(face.reference & 0xFF),
            int(face.compareMask & 0xFF),
            int(face.writeMask & 0xFF),
            Operation(face.failOp & 7),
            Operation(face.depthFailOp & 7),
            Operation(face.passOp & 7)};
}

player::Box viewportBox(const VkViewport& viewport) {
    const auto whole = [](float value) {
        return std::isfinite(value) ? int(std::clamp(std::round(value), -1e9F, 1e9F)) : 0;
    };
    const float top = std::min(viewport.y, viewport.y + viewport.height);
    return {{whole(viewport.x), whole(top)},
            {whole(viewport.x + viewport.width), whole(top + std::abs(viewport.height))}};
}

} // namespace

player::FragmentRules View::fragmentRules(const player::TargetChoice& choice) {
    const FixedState& fixed = state().fixed;
    const player::Target own = target(choice);
    player::FragmentRules rules{
        .tests = {.testsDepth = fixed.tests.depthTestEnable != VK_FALSE && own.depthBits != 0,
                  .writesDepth = fixed.tests.depthWriteEnable != VK_FALSE,
                  .comparison = player::Comparison(fixed.tests.depthCompareOp & 7),
                  .depthSteps = own.depthBits < 32 ? std::exp2(own.depthBits) - 1 : 0,
                  .testsStencil = fixed.tests.stencilTestEnable != VK_FALSE && own.stencilBits != 0,
                  .faces = {faceOf(fixed.tests.front), faceOf(fixed.tests.back)}},
        .culls = fixed.raster.cullMode != VK_CULL_MODE_NONE,
        .numbersPrimitives = m_backend.prober().numberingOf(state()).primitives};
    for (const VkRect2D& scissor : std::span(fixed.scissors).first(fixed.viewing.viewportCount))
        rules.scissors.push_back(boxOf(scissor));
    if (const Stage shader = state().stage(StageId::PS)) {
        rules.discardsLate = shader->uses().discards && shader->uses().testsEarly;
        rules.shaderDecides = shader->uses().discards || shader->uses().setsDepth;
    }
    if (const TargetImage* color = findTarget(choice, protocol::ImageAspect::Color);
        color != nullptr && color->attachment != nullptr)
        rules.blending =
            blendingOf(state(), choice.output, m_catalog.view(color->attachment->view).format,
                       m_catalog.image(color->place.image));
    try {
        prober().require(state());
        prober().clearRecords(1);
    } catch (const NoProbe& refusal) {
        rules.whyNoFragments = std::string("Its fragments are not listed. ") + refusal.what();
    }
    return rules;
}

player::Box View::reach() {
    const FixedState& fixed = state().fixed;
    const std::optional<StageId> last = state().lastVertexStage();
    if (!last || fixed.viewing.viewportCount != 1)
        return {};
    constexpr std::array filled{VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST,
                                VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP,
                                VK_PRIMITIVE_TOPOLOGY_TRIANGLE_FAN};
    // Wide points and lines stick out of the viewport.
    if (last != StageId::VS || fixed.raster.polygonMode != VK_POLYGON_MODE_FILL ||
        std::ranges::count(filled, fixed.assembly.topology) == 0)
        return boxOf(fixed.scissors[0]);
    const auto [first, end] = viewportBox(fixed.viewports[0]);
    constexpr int margin = 2; // for fractions, and conservative rasterizing
    return player::Box{{first.x - margin, first.y - margin}, {end.x + margin, end.y + margin}}
        .within(boxOf(fixed.scissors[0]));
}

player::Rasterizing View::rasterizing() {
    const FixedState& fixed = state().fixed;
    const VkViewport& viewport = fixed.viewports[0];
    const std::optional<StageId> last = state().lastVertexStage();
    const Stage fragment = state().stage(StageId::PS);
    player::Rasterizing all{.viewport = viewportBox(viewport),
                            .scissor = boxOf(fixed.scissors[0]),
                            .depthFromZero = fixed.depthRange.negativeOneToOne == VK_FALSE,
                            .yGrowsDown = viewport.height > 0,
                            .clampsDepth = !fixed.clipsDepth(),
                            .clipsByShader = last && state().stage(*last)->uses().clips,
                            .testsEarly = fragment && fragment->uses().testsEarly};
    const auto addIf = [&](bool isOn, Test test, std::string setting) {
        if (isOn)
            all.tests.push_back({test, std::move(setting)});
    };
    const player::Target own = target({.depthOnly = true});
    addIf(fixed.raster.cullMode != VK_CULL_MODE_NONE, Test::Culling,
          nameOfConstant(typeOf_VkCullModeFlags, fixed.raster.cullMode) + ", " +
              nameOfConstant(typeOf_VkFrontFace, fixed.raster.frontFace));
    addIf(true, Test::Scissor, "");
    addIf((fixed.multisample.alphaToCoverageEnable | fixed.tests.depthBoundsTestEnable) !=
                  VK_FALSE ||
              fixed.sampleMask[0] != UINT32_MAX,
          Test::Coverage, "its sample mask, alpha to coverage or the depth bounds test");
    addIf(fixed.tests.stencilTestEnable != VK_FALSE && own.stencilBits != 0, Test::Stencil,
          nameOfConstant(typeOf_VkCompareOp, fixed.tests.front.compareOp));
    addIf(fixed.tests.depthTestEnable != VK_FALSE && own.depthBits != 0, Test::Depth,
          nameOfConstant(typeOf_VkCompareOp, fixed.tests.depthCompareOp));
    return all;
}

} // namespace stillframe::vk
