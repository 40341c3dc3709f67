// Traces one of the fragments that a draw makes at a pixel.
#include "player/debug/fragments.h"
#include "player/shaders/glsl/es_upgrade.h"
#include "wrappers/gl/backend/shaders/probed_stage.h"

#include "player/debug/questions.h"
#include "player/player_loop.h"
#include "wrappers/gl/backend/backend.h"
#include "wrappers/gl/backend/debug/fragment_state.h"
#include "wrappers/gl/backend/debug/pixel_reading.h"
#include <fmt/ranges.h>

namespace stillframe::gl {
namespace {

using protocol::Fate;
using protocol::Fragment;
using protocol::Match;
using tracing::isShaded;

class FragmentTracer {
public:
    FragmentTracer(Backend& backend, Replayer& replayer, const protocol::TraceShader& request,
                   Calls calls)
        : m_backend(backend), m_replayer(replayer), m_draw(request.draw),
          m_wanted(request.invocation), m_stage(replayer, m_draw, glsl::Stage::Fragment),
          m_probed(replayer, m_stage, {.repeats = true, .calls = calls}),
          m_target(targetOfDraw(replayer, m_draw, m_wanted.output)),
          m_at(choosePixel(backend, m_target.plain().size, m_wanted.x, m_wanted.y)),
          m_clamps(replayer.device().features().legacy() &&
                   getInteger(GL_CLAMP_FRAGMENT_COLOR) == GL_TRUE) {}

    protocol::ShaderTrace trace() {
        tracing::checkSample(m_wanted, m_target.samples);
        m_question = {m_at,
                      {m_target.output},
                      m_target.plain(),
                      readFragmentRules(m_replayer, m_draw, m_target),
                      true};
        std::optional<ProgramVariant>& numbering = m_backend.fragmentRuns().numbering;
        const ScopeExit usual([&] { numbering.reset(); });
        if (m_stage.upgraded() && m_stage.esVersionLine().find("320") != std::string::npos)
            numbering =
                m_stage.variant({fmt::format("{}#define HAS_PRIMITIVE_ID\nprecision highp float;\n"
                                             "out vec4 result;\nvoid main() {{{}\n}}\n",
                                             m_stage.esVersionLine(), identifyFragment)},
                                "");
        // With no sample chosen, the first that the draw covers.
        for (GLint sample = GLint(m_wanted.sample.value_or(0));; ++sample) {
            m_question.sample = m_target.samples > 0 ? std::optional(sample) : std::nullopt;
            listFragments();
            if (m_wanted.sample || sample + 1 >= m_target.samples || !m_event.fragments.empty())
                break;
        }
        const std::vector<Fragment>& all = m_event.fragments;
        const std::size_t chosen = tracing::chooseFragment(all, m_wanted, m_draw);
        const auto earlier =
            std::count_if(all.begin(), all.begin() + std::ptrdiff_t(chosen), isShaded);
        const bool winner = m_traced.endsWithWinner && chosen + 1 == all.size();
        std::optional<glsl::Steps> steps = m_probed.trace([&](std::uint32_t words) {
            return winner ? recordWinner(words)
                          : record(earlier, words, m_traced.underlays[chosen]);
        });
        if (!steps)
            throw std::runtime_error("the driver did not run the shader for that fragment once "
                                     "probes were added. Open the capture on another driver.");
        check(*steps, all[chosen]);
        if (m_stores)
            checkAgainstPixel(steps->trace);
        protocol::ShaderTrace& trace = steps->trace;
        trace.fragments = all;
        trace.fragment = chosen;
        trace.sample = m_question.sample;
        trace.samples = m_target.samples;
        std::ranges::copy(m_event.warnings, std::back_inserter(trace.warnings));
        if (m_target.layers != 0)
            trace.warnings.emplace_back("The target is layered: these are the fragments of all "
                                        "layers, tested against the first.");
        if (m_stores)
            trace.warnings.emplace_back("The shader writes to memory. Other pixels are left out of "
                                        "the trace and its check, so their writes are not seen.");
        if (m_question.sample && mentions("gl_SampleMaskIn"))
            trace.warnings.emplace_back("gl_SampleMaskIn may hold only the chosen sample here.");
        return std::move(trace);
    }

private:
    bool mentions(std::string_view word) const {
        return std::ranges::any_of(m_stage.shader().units, [&](const glsl::Unit& unit) {
            return std::ranges::count(unit.tokens, word, &glsl::Token::text) != 0;
        });
    }

    // `fragment` counts those that are not culled.
    glsl::Recording record(std::uint32_t fragment, std::uint32_t words,
                           const Color& underlay = {}) {
        DrawProbe probe(m_replayer, m_draw);
        const PixelProbe pixel(m_replayer, m_target, {m_at, m_question.sample, true});
        const auto draw = [&] {
            // Some drivers put off the stencil test until after the alpha test.
            glDisable(GL_ALPHA_TEST);
            probe.draw();
        };
        // The probes turn on early tests, so the earlier ones would not store what this one finds.
        if (m_stores && fragment != 0) {
            pixel.letThrough(fragment);
            glStencilFunc(GL_GREATER, GLint(fragment), 0xFF);
            m_probed.record(ProbedStage::anyOne, glsl::firstStepWord + 1, draw);
        }
        return m_probed.record(ProbedStage::anyOne, words, [&] {
            pixel.letThrough(fragment, underlay);
            draw();
        });
    }

    // Beyond what a stencil can count, the shader counts those that pass the draw's own tests.
    glsl::Recording recordWinner(std::uint32_t words) {
        const auto skipping = [&](std::uint32_t skipped, std::uint32_t room) {
            DrawProbe probe(m_replayer, m_draw);
            const PixelProbe pixel(m_replayer, m_target, {m_at, m_question.sample, true});
            const auto draw = [&] {
                pixel.applyTests(probe, m_event.before);
                probe.draw();
            };
            return m_probed.record(ProbedStage::anyOne, room, draw, skipped);
        };
        return skipping(std::max(skipping(0, glsl::firstStepWord + 1).header.claimed, 1U) - 1,
                        words);
    }

    void listFragments() {
        m_question.discarded.clear();
        while (mentions("discard") && m_question.discarded.size() < player::FragmentChoice::most) {
            const auto header = record(m_question.discarded.size(), glsl::firstStepWord + 1).header;
            if (header.claimed == 0)
                break;
            m_question.discarded.push_back(header.end == glsl::RecordHeader::End::Discarded);
        }
        m_replayer.seekBefore(m_draw);
        m_event = {m_draw};
        if (m_target.depthFormat != 0 || m_target.buffer != GL_NONE)
            m_event.before = readPixel(m_replayer, m_target, m_at);
        if (m_question.sample)
            readSample(m_replayer, m_at, *m_question.sample, m_event.before);
        m_traced = traceFragments(m_backend, m_question, m_event);
    }

    static std::uint64_t bitsOf(glsl::Type::Kind kind, double value) {
        return kind == glsl::Type::Kind::Float ? std::bit_cast<std::uint32_t>(float(value))
                                               : std::uint32_t(std::int64_t(value));
    }

    static void clamp(glsl::Output& output) {
        for (auto& bits : output.scalars)
            if (bits && output.leaf.type.kind == glsl::Type::Kind::Float)
                bits = bitsOf(glsl::Type::Kind::Float,
                              std::clamp(glsl::numberOf(glsl::Type::Kind::Float, *bits), 0.0, 1.0));
    }

    void checkOutput(protocol::ShaderTrace& trace, glsl::Output output,
                     const Fragment& real) const {
        const glsl::Type& type = output.leaf.type;
        const std::string name = glsl::originalName(output.leaf.path);
        if (name == "gl_FragDepth" && real.output.depth && !mentions("early_fragment_tests")) {
            // It is stored in fewer bits than it has.
            clamp(output);
            const double traced = glsl::numberOf(type.kind, output.scalars[0].value_or(0));
            const bool same = std::abs(traced - *real.output.depth) <= 0x1p-23;
            trace.compared.push_back(glsl::compare(
                output, {bitsOf(type.kind, same ? traced : *real.output.depth)}, m_tolerance));
        }
        const bool integers = m_target.outputFormat() != GL_RGBA32F;
        if ((name != "gl_FragColor" && m_stage.locationOf(name) != GLint(m_target.output)) ||
            real.output.color.empty() || integers == (type.kind == glsl::Type::Kind::Float))
            return;
        glsl::Scalars values;
        const std::size_t first = m_stage.shader().variables[output.variable].component;
        if (m_clamps)
            clamp(output);
        for (std::size_t at = 0; at < type.rows; ++at) {
            const bool known = first + at < real.output.color.size();
            const double value = known ? real.output.color[first + at] : 0;
            const double traced = glsl::numberOf(type.kind, output.scalars[at].value_or(0));
            // That alpha has been multiplied by a coverage, and divided again.
            const bool same = real.coverage && first + at == 3 &&
                              (!known || std::abs(traced - value) <= std::abs(value) * 0x1p-21);
            values.emplace_back(bitsOf(type.kind, same ? traced : value));
        }
        trace.compared.push_back(glsl::compare(output, values, m_tolerance));
    }

    // The fragments were run without the other pixels, whose stores they may have needed.
    void checkAgainstPixel(protocol::ShaderTrace& trace) {
        m_replayer.seekBefore(m_draw);
        m_target = targetOfDraw(m_replayer, m_draw, m_wanted.output);
        const player::Blending& blending = m_question.rules.blending;
        m_replayer.seekAfter(m_draw);
        m_event.after = readPixel(m_replayer, m_target, m_at);
        if (!blending.known || !m_traced.complete || m_target.layers != 0 ||
            blending.explains(m_event))
            return;
        trace.match = Match::Differs;
        trace.warnings.push_back(fmt::format(
            "The trace differs from the real draw: the pixel would be {:.4g}, but is {:.4g}. The "
            "shader depends on what other pixels store.",
            fmt::join(m_traced.expected.color, ", "), fmt::join(m_event.after.color, ", ")));
    }

    void check(glsl::Steps& steps, const Fragment& real) const {
        protocol::ShaderTrace& trace = steps.trace;
        const bool discarded = trace.ending == protocol::ShaderTrace::Ending::Discarded ||
                               (trace.ending == protocol::ShaderTrace::Ending::Cut &&
                                trace.outputs.empty() && mentions("discard"));
        const bool reallyDiscarded = real.fate == Fate::Discarded;
        if (discarded && !reallyDiscarded && mentions("early_fragment_tests"))
            return concludeCheck(trace, "a discard after early tests cannot be told from outside.");
        if (discarded || reallyDiscarded)
            trace.compared.push_back({discarded == reallyDiscarded ? Match::Equal : Match::Differs,
                                      "discard", fmt::to_string(discarded),
                                      fmt::to_string(reallyDiscarded)});
        else
            for (const glsl::Output& output : steps.outputs)
                checkOutput(trace, output, real);
        // With no output at all, as for a shadow map, its whole result is that it is kept.
        if (steps.outputs.empty() && trace.compared.empty())
            trace.compared.push_back({Match::Equal, "discard", "false", "false"});
        concludeCheck(trace, "the shader sets no output that this target takes.");
    }

    Backend& m_backend;
    Replayer& m_replayer;
    std::uint32_t m_draw;
    protocol::ShaderInvocation m_wanted;
    DebuggedStage m_stage;
    ProbedStage m_probed;
    DrawTarget m_target;
    Point m_at;
    bool m_clamps;
    bool m_stores = mayWriteStorage(m_replayer, true);
    double m_tolerance = toleranceOf(m_stage);
    player::FragmentQuestion m_question;
    protocol::PixelEvent m_event;
    player::TracedFragments m_traced;
};

} // namespace

protocol::ShaderTrace traceFragment(Backend& backend, const protocol::TraceShader& request,
                                    Calls calls) {
    seekStage(backend.replayer(), request.draw, glsl::Stage::Fragment);
    return FragmentTracer(backend, backend.replayer(), request, calls).trace();
}

} // namespace stillframe::gl
