// Traces one of the fragments that a draw makes at a pixel.
#include "player/debug/fragments.h"
#include "player/debug/questions.h"
#include "player/shaders/trace/check.h"
#include "wrappers/vk/backend/debug/fragment_records.h"
#include "wrappers/vk/backend/inspect/images.h"
#include "wrappers/vk/backend/shaders/traced_stage.h"

#include <fmt/format.h>

namespace stillframe::vk {
namespace {

using player::Variant;
using protocol::Match;
using spirv::FragmentRecord;

class FragmentTracer {
public:
    FragmentTracer(View& view, const protocol::ShaderInvocation& wanted)
        : m_view(view), m_wanted(wanted), m_stage(view, StageId::PS) {
        player::Attachments all = view.attachments();
        m_question.choice = {imagesOf(all).empty() ? 0
                                                   : chooseOutput(all, view.draw(), wanted.output)};
        m_question.target = view.target(m_question.choice);
        if (const player::Box area = boxOf(view.state().pass->area);
            m_question.target.size.area() == 0)
            m_question.target.size = {area.end.x, area.end.y};
        m_question.at = choosePixel(view.backend(), m_question.target.size, wanted.x, wanted.y);
        m_question.rules = view.fragmentRules(m_question.choice);
        m_question.exact = true;
        if (!m_question.rules.whyNoFragments.empty())
            throw player::BadRequest(m_question.rules.whyNoFragments);
    }

    protocol::ShaderTrace trace() {
        const int samples = m_view.state().fixed.multisample.rasterizationSamples;
        tracing::checkSample(m_wanted, samples);
        // With no sample chosen, the first that the draw covers.
        for (int sample = int(m_wanted.sample.value_or(0));; ++sample) {
            m_question.sample = samples > 1 ? std::optional(sample) : std::nullopt;
            listFragments();
            if (m_wanted.sample || sample + 1 >= samples || !m_event.fragments.empty())
                break;
        }
        const std::size_t chosen =
            tracing::chooseFragment(m_event.fragments, m_wanted, m_view.draw());
        const std::size_t place = placeAmongMade(chosen);
        const auto numbers = m_made.at(place).numbers;
        const auto skipped = std::uint32_t(
            std::ranges::count(std::span(m_made).first(place), numbers, &FragmentRecord::numbers));
        DrawState state = stateForFragments(m_view, variantOf(Variant::Shader::Own), true);
        const spirv::Numbering numbering =
            m_view.prober().number(state, m_question.target.layers != 0);
        std::optional<TracedStage::Steps> steps = m_stage.trace(
            state, {[&](auto& editor) { return numbersOfFragment(editor, numbering); },
                    {numbers.begin(), numbers.end()},
                    skipped});
        if (!steps)
            throw std::runtime_error(
                "the driver did not run the shader for that fragment once probes were added. "
                "Open the capture on another driver.");
        check(*steps, numbers, skipped);
        protocol::ShaderTrace trace = m_stage.finish(std::move(*steps));
        trace.fragments = m_event.fragments;
        trace.fragment = chosen;
        trace.sample = m_question.sample;
        trace.samples = samples > 1 ? samples : 0;
        std::ranges::copy(m_event.warnings, std::back_inserter(trace.warnings));
        if (m_question.target.layers != 0)
            trace.warnings.emplace_back(
                "The target is layered: these are the fragments of its first layer.");
        if (m_stage.code().uses().stores)
            trace.warnings.emplace_back("The shader writes to memory. Other pixels are left out of "
                                        "the trace and its check, so their writes are not seen.");
        return trace;
    }

private:
    Variant variantOf(Variant::Shader shader) const {
        return {.draw = m_view.draw(),
                .wanted = Variant::Wanted::OneFragment,
                .without = {player::Test::Alpha},
                .pixel = m_question.at,
                .target = m_question.choice,
                .shader = shader,
                .fragment = {.sample = m_question.sample}};
    }

    void listFragments() {
        m_made = recordsOf(m_view, variantOf(Variant::Shader::Identifying));
        m_kept = recordsOf(m_view, variantOf(Variant::Shader::Own));
        m_question.discarded.clear();
        for (std::size_t kept = 0, at = 0;
             at < std::min<std::size_t>(m_made.size(), player::FragmentChoice::most); ++at) {
            m_question.discarded.push_back(kept == m_kept.size() ||
                                           m_kept[kept].numbers != m_made[at].numbers);
            kept += m_question.discarded.back() ? 0 : 1;
        }
        m_event = {m_view.draw()};
        m_event.before = m_view.pixel(m_question.choice, m_question.at);
        for (const auto aspect : {protocol::ImageAspect::Depth, protocol::ImageAspect::Stencil})
            if (const TargetImage* target = m_view.findTarget(m_question.choice, aspect);
                target != nullptr && m_question.sample)
                readSample(*target, aspect);
        m_traced = traceFragments(m_view.backend(), m_question, m_event);
    }

    void readSample(const TargetImage& target, protocol::ImageAspect aspect) {
        const auto picture =
            readImage(m_view.replay(), m_view.catalog(), target.place, aspect, m_question.sample);
        if (!picture || std::uint32_t(m_question.at.x) >= picture->width ||
            std::uint32_t(m_question.at.y) >= picture->height)
            return;
        const double value = channelValue(
            *picture, std::size_t(m_question.at.y) * picture->width + m_question.at.x, 0);
        if (aspect == protocol::ImageAspect::Depth)
            m_event.before.depth = value;
        else
            m_event.before.stencil = std::uint32_t(value);
    }

    std::size_t placeAmongMade(std::size_t chosen) const {
        const std::vector<protocol::Fragment>& all = m_event.fragments;
        if (!m_traced.endsWithWinner || chosen + 1 != all.size())
            return std::ranges::count_if(std::span(all).first(chosen), tracing::isShaded);
        protocol::PixelValue stored = m_event.before;
        std::array<std::uint32_t, 4> winner{};
        for (const FragmentRecord& one : m_kept)
            if (m_question.rules.tests.run(
                    {.frontFacing = one.facesFront != 0, .output = {{}, one.depth}}, stored,
                    std::nullopt) == protocol::Fate::Passed)
                winner = one.numbers;
        return std::ranges::find(m_made, winner, &FragmentRecord::numbers) - m_made.begin();
    }

    void checkOutput(protocol::ShaderTrace& trace, const tracing::Output& output,
                     const FragmentRecord& real) const {
        const spirv::Module& module = m_stage.code().module();
        const auto variable = spirv::Id(output.variable);
        const std::size_t bracket = output.leaf.path.rfind('[');
        const std::size_t element = typeOf(module, module.pointee(variable)).length != 0
                                        ? std::stoul(output.leaf.path.substr(bracket + 1))
                                        : 0;
        const std::optional<std::uint32_t> location =
            module.decoration(variable, spv::DecorationLocation);
        const std::size_t first = module.decoration(variable, spv::DecorationComponent).value_or(0);
        tracing::Scalars values;
        if (module.decoration(variable, spv::DecorationBuiltIn) == spv::BuiltInFragDepth &&
            m_stage.code().uses().setsDepth)
            values = {std::bit_cast<std::uint32_t>(real.depth)};
        for (std::size_t at = 0; location && *location + element == m_question.choice.output &&
                                 at < output.leaf.type.rows;
             ++at)
            values.emplace_back(
                real.colors.at(module.decoration(variable, spv::DecorationIndex).value_or(0))
                    .at(first + at));
        if (!values.empty())
            trace.compared.push_back(compare(output, values, traceTolerance));
    }

    void check(TracedStage::Steps& steps, const std::array<std::uint32_t, 4>& numbers,
               std::uint32_t skipped) const {
        protocol::ShaderTrace& trace = steps.trace;
        auto real = std::ranges::find(m_kept, numbers, &FragmentRecord::numbers);
        real += std::min<std::ptrdiff_t>(skipped, m_kept.end() - real);
        const bool reallyDiscarded = real == m_kept.end() || real->numbers != numbers;
        const bool discarded = trace.ending == protocol::ShaderTrace::Ending::Discarded;
        if (trace.ending == protocol::ShaderTrace::Ending::Cut)
            return tracing::concludeCheck(trace, "it is cut before its end.");
        for (const tracing::Output& output : steps.outputs)
            if (!reallyDiscarded)
                checkOutput(trace, output, *real);
        if (trace.compared.empty())
            trace.compared.push_back({discarded == reallyDiscarded ? Match::Equal : Match::Differs,
                                      "discard", fmt::to_string(discarded),
                                      fmt::to_string(reallyDiscarded)});
        tracing::concludeCheck(trace, "");
    }

    View& m_view;
    protocol::ShaderInvocation m_wanted;
    TracedStage m_stage;
    player::FragmentQuestion m_question;
    protocol::PixelEvent m_event;
    player::TracedFragments m_traced;
    FragmentRecords m_made; // whether or not the shader discards them
    FragmentRecords m_kept;
};

} // namespace

protocol::ShaderTrace traceFragment(View& view, const protocol::ShaderInvocation& wanted) {
    return FragmentTracer(view, wanted).trace();
}

} // namespace stillframe::vk
