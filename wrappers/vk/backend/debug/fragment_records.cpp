#include "wrappers/vk/backend/debug/fragment_records.h"

#include <fmt/format.h>

namespace stillframe::vk {
namespace {

using player::Test;
using player::Variant;
using spirv::FragmentRecord;

player::Color colorOf(const std::array<std::uint32_t, 4>& words,
                      std::optional<tracing::Type::Kind> kind) {
    player::Color color;
    for (const std::uint32_t word : words)
        if (kind)
            color.push_back(tracing::numberOf(*kind, word));
    return color;
}

protocol::Fragment fragmentOf(View& view, const Variant& variant, const FragmentRecord& record) {
    const DrawState& state = view.state();
    const VkViewport& viewport = state.fixed.viewports[0];
    protocol::Fragment fragment{.frontFacing = record.facesFront != 0};
    if (view.prober().numberingOf(state).primitives)
        fragment.primitive = record.numbers[2];
    const bool clamps =
        state.fixed.raster.depthClampEnable != VK_FALSE && state.fixed.viewing.viewportCount == 1;
    const float low = clamps ? std::min(viewport.minDepth, viewport.maxDepth) : 0;
    const float high = clamps ? std::max(viewport.minDepth, viewport.maxDepth) : 1;
    fragment.output.depth = std::max(low, std::min(record.depth, high));
    if (const Stage shader = state.stage(StageId::PS);
        shader && variant.shader == Variant::Shader::Own) {
        const std::uint32_t index = variant.fragment.secondSource ? 1 : 0;
        fragment.output.color =
            colorOf(record.colors.at(index),
                    kindOfOutput(shader->module(), {variant.target.output, index}));
    }
    return fragment;
}

} // namespace

DrawState stateForFragments(View& view, const Variant& variant, bool keepsStores) {
    Prober& prober = view.prober();
    DrawState state = view.state();
    prober.silence(state, keepsStores);
    const bool identifies = variant.shader != Variant::Shader::Own || !state.stage(StageId::PS);
    prober.switchOff(state, variant.without | player::targetTests |
                                (identifies ? player::TestSet{Test::Discard} : player::TestSet()));
    Prober::keepTo(state, variant.pixel.value_or(player::Point()),
                   state.fixed.viewing.viewportCount == 1);
    if (const std::optional<int> sample = variant.fragment.sample) {
        state.fixed.sampleMask = {};
        state.fixed.sampleMask.at(*sample / 32) = 1U << *sample % 32;
    } else {
        state.fixed.multisample.sampleShadingEnable = VK_FALSE;
    }
    return state;
}

const FragmentRecords& recordsOf(View& view, const Variant& variant) {
    constexpr std::size_t recordWords = sizeof(FragmentRecord) / 4;
    const player::Point at = variant.pixel.value_or(player::Point());
    const std::string question = fmt::format(
        "{} {} {} {} {} {} {} {}", variant.draw, at.x, at.y,
        std::bit_cast<std::uint32_t>(variant.without), int(variant.shader), variant.target.output,
        variant.target.layer.value_or(0), variant.fragment.sample.value_or(-1));
    auto& [asked, records] = view.backend().lastFragments;
    if (asked == question)
        return records;
    Prober& prober = view.prober();
    prober.clearRecords(4 + (FragmentRecord::most + 1) * recordWords);
    DrawState state = stateForFragments(view, variant);
    const bool layered = view.target(variant.target).layers != 0;
    const spirv::Numbering numbering = prober.number(state, layered);
    const Stage shader = state.stage(StageId::PS);
    prober.probe(state, StageId::PS,
                 fmt::format("fragments {} {} {} {}", variant.target.output, numbering.primitives,
                             int(numbering.layer.value_or(spv::BuiltInMax)),
                             numbering.location.value_or(UINT32_MAX)),
                 [&](auto& editor) {
                     recordFragments(editor, shader->uses(), numbering, variant.target.output);
                 });
    prober.draw(state);
    const std::uint32_t count = prober.readRecords(0, 1)[0];
    if (count > FragmentRecord::most)
        throw NoProbe(
            fmt::format("The draw has over {} fragments at this pixel.", FragmentRecord::most));
    const spirv::Words words = prober.readRecords(4, count * recordWords);
    records.resize(count);
    std::copy_n(reinterpret_cast<const FragmentRecord*>(words.data()), count, records.begin());
    std::erase_if(records, [&](const FragmentRecord& one) {
        return one.numbers[3] != std::uint32_t(variant.target.layer.value_or(0));
    });
    std::ranges::stable_sort(records, {}, &FragmentRecord::numbers);
    // Its shader may run for each sample.
    if (state.fixed.multisample.rasterizationSamples != VK_SAMPLE_COUNT_1_BIT &&
        numbering.location && numbering.primitives)
        records.erase(std::unique(records.begin(), records.end(),
                                  [](auto& a, auto& b) { return a.numbers == b.numbers; }),
                      records.end());
    asked = question;
    return records;
}

player::Result oneFragment(View& view, const Variant& variant) {
    const FragmentRecords& records = recordsOf(view, variant);
    player::Result result;
    if (!variant.fragment.winnerOver) {
        result.fragments = std::min<std::size_t>(records.size(), player::FragmentChoice::most);
        if (variant.fragment.number < records.size())
            result.fragment = fragmentOf(view, variant, records[variant.fragment.number]);
        return result;
    }
    const player::DepthStencilRules tests = view.fragmentRules(variant.target).tests;
    protocol::PixelValue stored = *variant.fragment.winnerOver;
    for (const FragmentRecord& record : records) {
        const protocol::Fragment fragment = fragmentOf(view, variant, record);
        if (tests.run(fragment, stored, std::nullopt) == protocol::Fate::Passed)
            result = {.fragment = fragment, .fragments = 1};
    }
    result.fragment.output.depth = stored.depth;
    result.fragment.output.stencil = stored.stencil;
    return result;
}

} // namespace stillframe::vk
