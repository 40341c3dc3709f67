// `diff`: where two captures part ways, and what differs there.
#include "base/text.h"
#include "protocol/link/inspection_messages.h"
#include "server/analysis/draw_differences.h"
#include "server/analysis/first_difference.h"
#include "server/analysis/odd_frame.h"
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
                       m_a.numberAt(*a), m_b.numberAt(*b));
        else
            fmt::print("\nThe first picture that differs is after draw {} of {}, which {} lacks.\n",
                       a ? m_a.numberAt(*a) : m_b.numberAt(b.value_or(0)), a ? "A" : "B",
                       a ? "B" : "A");
        if (a)
            fmt::print("  A: {}\n", printableLine(m_a.describe(*a)));
        if (b)
            fmt::print("  B: {}\n", printableLine(m_b.describe(*b)));
        printLines(first.outputs, ".");
        if (a && b)
            printInputs(*a, *b, first.blameless);
    }

    bool printSection(std::string_view title, const Lines& lines) const {
        if (lines.empty())
            return false;
        fmt::print("\n{}:\n", title);
        printLines(lines, "");
        return true;
    }

private:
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
            lines.push_back(
                first == last
                    ? fmt::format("draw {}: {}", side.numberAt(first), side.describe(first))
                    : fmt::format("draws {} to {}, from: {}", side.numberAt(first),
                                  side.numberAt(last), side.describe(first)));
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

    void printInputs(std::size_t inA, std::size_t inB,
                     const std::set<std::string>& blameless) const {
        const Inputs a = inputsOf(m_a, m_a.numberAt(inA));
        const Inputs b = inputsOf(m_b, m_b.numberAt(inB));
        bool any = m_a.draws[inA].parameters != m_b.draws[inB].parameters;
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
    const auto& frames = side.capture.frames();
    fmt::print("{}: {}, {}, {}\n", letter, printableLine(path),
               side.frame == 0 && frames.size() > 1
                   ? fmt::format("frames {} to {}", frames.front().number, frames.back().number)
                   : fmt::format("frame {}", side.capture.frame(side.frame).number),
               counted(side.draws.size(), "draw"));
    warnIfUnfaithful(side.capture, side.frame, caller, fmt::format("{}: ", letter));
}

// Of two neighbours in one file, either may be the one that flickers.
void printOddFrames(Runtime& runtime, const Side& a, const Side& b, const Report& report,
                    Caller& caller) {
    const auto& frames = a.capture.frames();
    const auto placeOf = [&](const Side& side) {
        return &a.capture.frame(side.frame) - frames.data();
    };
    const bool ascending = placeOf(a) < placeOf(b);
    const Side& earlier = ascending ? a : b;
    const Side& later = ascending ? b : a;
    if (placeOf(later) - placeOf(earlier) != 1)
        return;
    Capture third(runtime, a.capture.path(), Capture::File::Kept);
    const auto print = [&](const Side& before, const Side& odd, const Side& after) {
        report.printSection(fmt::format("What sets frame {} apart from frames {} and {}", odd.frame,
                                        before.frame, after.frame),
                            analysis::whatSetsApart(before, odd, after, caller));
    };
    // Where an alarm says which it is, the other need not be looked at.
    const auto flickers = [&](const Side& side) {
        return frames[placeOf(side)].alarm == protocol::Alarm::Flicker;
    };
    if (const std::ptrdiff_t at = placeOf(earlier) - 1; at >= 0 && !flickers(later))
        print(Side(third, frames[at].number, caller, &a.capture), earlier, later);
    if (const std::ptrdiff_t at = placeOf(later) + 1;
        at < std::ssize(frames) && frames[at].whole() && !flickers(earlier))
        print(earlier, later, Side(third, frames[at].number, caller, &a.capture));
}

// Empty if either has no picture.
std::optional<std::uint64_t> compareShown(const Side& a, const Side& b) try {
    return countDifferingPixels(a.capture.presentedImage(a.frame),
                                b.capture.presentedImage(b.frame));
} catch (const Error& error) {
    if (error.fault() != Fault::WrongState)
        throw;
    return std::nullopt;
}

protocol::Image finalPictureIfAny(const Side& side, Caller& caller) try {
    return side.capture.replayedImage(side.frame, caller);
} catch (const Error& error) {
    if (error.fault() != Fault::BadValue)
        throw;
    return {};
}

// Returns whether they differ.
bool printFinalPictures(const Side& a, const Side& b, Caller& caller) {
    const protocol::Image ofA = finalPictureIfAny(a, caller);
    const protocol::Image ofB = finalPictureIfAny(b, caller);
    if (ofA.pixels.empty() && ofB.pixels.empty())
        return false;
    if (const std::uint64_t differing = countDifferingPixels(ofA, ofB); differing != 0) {
        fmt::print("\nThe final pictures differ in {}.\n", counted(differing, "pixel"));
        return true;
    }
    // Two drivers round differently; with one, the difference is in what no capture holds.
    const auto driverOf = [](const Side& side) {
        return std::tie(side.capture.info().renderer, side.capture.info().driverVersion);
    };
    const bool oneDriver = driverOf(a) == driverOf(b);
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
    const bool oneFile = options.otherFile.empty();
    const std::string& otherFile = oneFile ? options.file : options.otherFile;
    Capture first(runtime, options.file, Capture::File::Kept);
    Capture second(runtime, otherFile, Capture::File::Kept);
    first.verify(terminal);
    if (!oneFile)
        second.verify(terminal);
    second.frame(options.otherFrame);
    const Side a(first, options.frame, terminal);
    const Side b(second, options.otherFrame, terminal, oneFile ? &first : nullptr);
    introduce("A", options.file, a, terminal);
    introduce("B", otherFile, b, terminal);

    const std::vector<Step> steps = analysis::pairDraws(a, b);
    const Report report(a, b, options.top, terminal);
    if (oneFile)
        printOddFrames(runtime, a, b, report, terminal);
    const bool unpaired = report.printUnpaired(steps);
    const analysis::Comparison found = analysis::compareDraws(a, b, steps, terminal);
    if (found.first)
        report.printFirst(*found.first);
    else
        fmt::print("\nNo draw makes the pictures differ.\n");
    const bool inherited = report.printSection("Different all the same", found.inherited);
    report.printSection("Not compared", {found.notCompared.begin(), found.notCompared.end()});
    const bool endsDiffer = printFinalPictures(a, b, terminal);
    if ((endsDiffer || inherited) && !found.first && found.notCompared.empty())
        fmt::print("The cause is no draw: look at what the frames start with, and at uploads.\n");
    return unpaired || found.first || inherited || endsDiffer ? 1 : 0;
}

} // namespace stillframe::server::commands
