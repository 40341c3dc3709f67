// `diff`: where two captures part ways, and what differs there.
#include "base/text.h"
#include "protocol/link/inspection_messages.h"
#include "server/analysis/draw_differences.h"
#include "server/analysis/first_difference.h"
#include "server/analysis/outline.h"
#include "server/commands/commands.h"
#include "server/support/words.h"

namespace stillframe::server::commands {
namespace {

using analysis::Lines;
using analysis::Side;
using analysis::Step;
using base::printableLine;
using server::replay::Capture;

constexpr std::uint64_t mostVertices = 250'000;

class Report {
public:
    Report(const Side& a, const Side& b, std::size_t mostLines, Caller& caller)
        : m_a(a), m_b(b), m_mostLines(mostLines), m_caller(caller) {}

    // Returns whether there are any.
    bool printUnpaired(const std::vector<Step>& steps) const {
        const bool inA = printSection("Only in A", unpaired(steps, m_a, &Step::a));
        return printSection("Only in B", unpaired(steps, m_b, &Step::b)) || inA;
    }

    void printFirst(const analysis::FirstDifference& first) const {
        const auto& [a, b] = first.step;
        if (a && b)
            fmt::print("\nThe first picture that differs is after draw {} of A, draw {} of B.\n",
                       *a + 1, *b + 1);
        else
            fmt::print("\nThe first picture that differs is after draw {} of {}, which {} lacks.\n",
                       a.value_or(b.value_or(0)) + 1, a ? "A" : "B", a ? "B" : "A");
        if (a)
            fmt::print("  A: {}\n", printableLine(describe(m_a, *a)));
        if (b)
            fmt::print("  B: {}\n", printableLine(describe(m_b, *b)));
        printLines(first.outputs, ".");
        if (a && b)
            printInputs(*a + 1, *b + 1, first.blameless);
    }

    bool printSection(const char* title, const Lines& lines) const {
        if (lines.empty())
            return false;
        fmt::print("\n{}:\n", title);
        printLines(lines, "");
        return true;
    }

private:
    static std::string describe(const Side& side, std::size_t position) {
        const protocol::Event& draw = side.draws[position];
        const std::string path =
            analysis::markerPath(side.outline, side.outline.draws[position].node);
        return fmt::format("{}({}); {}; {}{}", draw.call, draw.parameters,
                           side.bindings[position].program, side.bindings[position].targets,
                           path.empty() ? "" : "; in " + path);
    }

    // A line for each run of them.
    static Lines unpaired(const std::vector<Step>& steps, const Side& side,
                          std::optional<std::size_t> Step::*member) {
        std::vector<std::pair<std::size_t, std::size_t>> runs;
        for (const Step& step : steps) {
            const std::optional<std::size_t> at = step.*member;
            if (!at || (step.a && step.b))
                continue;
            if (runs.empty() || runs.back().second + 1 != *at)
                runs.emplace_back(*at, *at);
            runs.back().second = *at;
        }
        Lines lines;
        for (const auto& [first, last] : runs)
            lines.push_back(first == last
                                ? fmt::format("draw {}: {}", first + 1, describe(side, first))
                                : fmt::format("draws {} to {}, from: {}", first + 1, last + 1,
                                              describe(side, first)));
        return lines;
    }

    void printLines(const Lines& lines, const char* end) const {
        for (const std::string& line : std::span(lines).first(std::min(m_mostLines, lines.size())))
            fmt::print("  {}{}\n", printableLine(line), end);
        if (lines.size() > m_mostLines)
            fmt::print("  and {} more; --top shows them\n", lines.size() - m_mostLines);
    }

    struct Inputs {
        protocol::Pipeline pipeline;
        std::vector<protocol::Resource> resources;
        protocol::Mesh mesh;
    };

    Inputs inputsOf(const Side& side, std::uint32_t draw) const {
        return {side.capture.ask(protocol::GetPipeline{{}, draw}, m_caller),
                side.capture.ask(protocol::GetResources{.draw = draw, .onlyUsed = true}, m_caller),
                analysis::askIfAny(side.capture,
                                   protocol::GetMesh{.draw = draw, .rowCount = mostVertices},
                                   m_caller)};
    }

    void printInputs(std::uint32_t drawA, std::uint32_t drawB,
                     const std::set<std::string>& blameless) const {
        const Inputs a = inputsOf(m_a, drawA);
        const Inputs b = inputsOf(m_b, drawB);
        bool any = m_a.draws[drawA - 1].parameters != m_b.draws[drawB - 1].parameters;
        any |= printSection("Shaders", analysis::differingShaders(a.pipeline, b.pipeline));
        any |= printSection("Uniforms",
                            analysis::differingUniforms(a.pipeline, b.pipeline, blameless));
        any |= printSection("State", analysis::differingState(a.pipeline, b.pipeline));
        any |= printSection("Resources",
                            analysis::differingResources(a.resources, b.resources, blameless));
        any |=
            printSection("Vertices", analysis::differingVertices(a.mesh.vertices, b.mesh.vertices));
        if (!any)
            fmt::print("\nNo input that can be read differs there. The cause may lie in a display "
                       "list, in pixels passed to the call, or in undefined behaviour.\n");
    }

    const Side& m_a;
    const Side& m_b;
    std::size_t m_mostLines;
    Caller& m_caller;
};

void introduce(const char* letter, const std::string& path, const Side& side, Caller& caller) {
    fmt::print("{}: {}, frame {}, {}\n", letter, printableLine(path), side.capture.info().frame,
               counted(side.draws.size(), "draw"));
    warnIfUnfaithful(side.capture, caller, fmt::format("{}: ", letter));
}

// Empty if either has no picture.
std::optional<std::uint64_t> compareShown(Capture& a, Capture& b) try {
    return countDifferingPixels(a.presentedImage(), b.presentedImage());
} catch (const Error& error) {
    if (error.fault() != Fault::WrongState)
        throw;
    return std::nullopt;
}

// Returns whether they differ.
bool printFinalPictures(Capture& a, Capture& b, Caller& caller) {
    const protocol::Image ofA = analysis::askIfAny(a, protocol::GetReplayedImage{}, caller);
    const protocol::Image ofB = analysis::askIfAny(b, protocol::GetReplayedImage{}, caller);
    if (ofA.pixels.empty() && ofB.pixels.empty())
        return false;
    if (const std::uint64_t differing = countDifferingPixels(ofA, ofB); differing != 0) {
        fmt::print("\nThe final pictures differ in {}.\n", counted(differing, "pixel"));
        return true;
    }
    // Two drivers round differently; with one, the difference is in what no capture holds.
    const bool oneDriver =
        a.info().renderer == b.info().renderer && a.info().driverVersion == b.info().driverVersion;
    const std::uint64_t shown = oneDriver ? compareShown(a, b).value_or(0) : 0;
    if (shown != 0)
        fmt::print("\nThe replays end alike, but what the programs showed differs in {}.\n",
                   counted(shown, "pixel"));
    else
        fmt::print("\nThe final pictures are the same.\n");
    return shown != 0;
}

} // namespace

int diff(Runtime& runtime, const Options& options) {
    Terminal terminal(runtime);
    Capture first(runtime, options.file, Capture::File::Kept);
    Capture second(runtime, options.otherFile, Capture::File::Kept);
    first.verify(terminal);
    second.verify(terminal);
    const Side a(first, terminal);
    const Side b(second, terminal);
    introduce("A", options.file, a, terminal);
    introduce("B", options.otherFile, b, terminal);

    const std::vector<Step> steps = analysis::pairDraws(a, b);
    const Report report(a, b, options.top, terminal);
    const bool unpaired = report.printUnpaired(steps);
    const analysis::Comparison found = analysis::compareDraws(a, b, steps, terminal);
    if (found.first)
        report.printFirst(*found.first);
    else
        fmt::print("\nNo draw makes the pictures differ.\n");
    const bool inherited = report.printSection("Different all the same", found.inherited);
    report.printSection("Not compared", {found.notCompared.begin(), found.notCompared.end()});
    const bool endsDiffer = printFinalPictures(first, second, terminal);
    if ((endsDiffer || inherited) && !found.first && found.notCompared.empty())
        fmt::print("The cause is no draw: look at what the frames start with, and at uploads.\n");
    return unpaired || found.first || inherited || endsDiffer ? 1 : 0;
}

} // namespace stillframe::server::commands
