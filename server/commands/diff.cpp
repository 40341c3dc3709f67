// `diff`: where two captures part ways, and what differs there.
#include "base/text.h"
#include "protocol/link/inspection_messages.h"
#include "server/analysis/draw_differences.h"
#include "server/analysis/first_difference.h"
#include "server/analysis/odd_frame.h"
#include "server/analysis/outline.h"
#include "server/commands/commands.h"
#include "server/commands/output_file.h"
#include "server/images/picture.h"
#include "server/support/log.h"
#include "server/support/side_by_side.h"
#include "server/support/words.h"

#include <algorithm>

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
    Report(const Side& a, const Side& b, const Options& options, Caller& caller)
        : m_a(a), m_b(b), m_options(options), m_caller(caller) {}

    template <class... Values>
    void say(fmt::format_string<Values...> format, Values&&... values) const {
        if (!m_options.json)
            fmt::print(format, std::forward<Values>(values)...);
    }
    // All lines of those that have been printed.
    const Json::Members& sections() const { return m_sections; }

    // Returns whether there are any.
    bool printUnpaired(const std::vector<Step>& steps) {
        const bool inA = printSection("Only in A", unpaired(steps, m_a, &Step::a));
        return printSection("Only in B", unpaired(steps, m_b, &Step::b)) || inA;
    }

    void printFirst(const analysis::FirstDifference& first) {
        const auto& [a, b] = first.step;
        if (a && b)
            say("\nThe first picture that differs is after draw {} of A, draw {} of B.\n",
                m_a.numberAt(*a), m_b.numberAt(*b));
        else
            say("\nThe first picture that differs is after draw {} of {}, which {} lacks.\n",
                a ? m_a.numberAt(*a) : m_b.numberAt(b.value_or(0)), a ? "A" : "B", a ? "B" : "A");
        if (a)
            say("  A: {}\n", printableLine(m_a.describe(*a)));
        if (b)
            say("  B: {}\n", printableLine(m_b.describe(*b)));
        printLines(first.outputs, ".");
        if (a && b)
            printInputs(*a, *b, first.blameless);
    }

    bool printSection(std::string_view title, const Lines& lines) {
        if (lines.empty())
            return false;
        m_sections.emplace_back(title, lines);
        say("\n{}:\n", title);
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
        for (const std::string& line :
             std::span(lines).first(std::min(m_options.top, lines.size())))
            say("  {}{}\n", printableLine(line), end);
        if (lines.size() > m_options.top)
            say("  and {} more; --top shows them\n", lines.size() - m_options.top);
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

    void printInputs(std::size_t inA, std::size_t inB, const std::set<std::string>& blameless) {
        const Inputs a = inputsOf(m_a, m_a.numberAt(inA));
        const Inputs b = inputsOf(m_b, m_b.numberAt(inB));
        bool any = m_a.draws[inA].parameters != m_b.draws[inB].parameters;
        any |= printSection("Shaders", analysis::differingShaders(a.pipeline, b.pipeline));
        any |= printSection("Uniforms",
                            analysis::differingUniforms(a.pipeline, b.pipeline, blameless));
        // One capture sets the same on both, and each driver adds statistics of its own.
        if (m_options.devices.empty())
            any |= printSection("State", analysis::differingState(a.pipeline, b.pipeline));
        any |= printSection("Resources",
                            analysis::differingResources(a.resources, b.resources, blameless));
        any |=
            printSection("Vertices", analysis::differingVertices(a.mesh.vertices, b.mesh.vertices));
        if (!any && !m_options.devices.empty())
            say("\nIts inputs agree, so the two drivers make something different of them.\n");
        else if (!any)
            say("\nNo input that can be read differs there. The cause may lie in a display "
                "list, in pixels passed to the call, or in undefined behaviour.\n");
    }

    const Side& m_a;
    const Side& m_b;
    const Options& m_options;
    Caller& m_caller;
    Json::Members m_sections;
};

void introduce(const char* letter, const std::string& path, const Side& side, const Report& report,
               const Options& options, Caller& caller) {
    const auto& frames = side.capture.frames();
    report.say("{}: {}, {}, {}{}\n", letter, printableLine(path),
               side.frame == 0 && frames.size() > 1
                   ? fmt::format("frames {} to {}", frames.front().number, frames.back().number)
                   : fmt::format("frame {}", side.capture.frame(side.frame).number),
               counted(side.draws.size(), "draw"),
               options.devices.empty()
                   ? ""
                   : ", on " + printableLine(side.capture.counters(caller).device));
}

// Of two neighbours in one file, either may be the one that flickers.
void printOddFrames(Runtime& runtime, const Side& a, const Side& b, Report& report,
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
std::optional<std::uint64_t> compareShown(const Side& a, const Side& b,
                                          analysis::Tolerance tolerance) try {
    const protocol::Image ofA = a.capture.presentedImage(a.frame);
    return countDifferingPixels(ofA, tolerance.forgiving(ofA, b.capture.presentedImage(b.frame)));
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

// Returns in how many pixels they differ.
std::uint64_t printFinalPictures(const Side& a, const Side& b, const Report& report,
                                 const Options& options, OutputFile& marked, Caller& caller) {
    const protocol::Image ofA = finalPictureIfAny(a, caller);
    const protocol::Image ofB = options.tolerance.forgiving(ofA, finalPictureIfAny(b, caller));
    if (ofA.pixels.empty() && marked.wanted())
        tell("{} is not written, as frame A has no picture.", options.difference);
    else if (marked.wanted())
        marked.save(encodePng(markDifferingPixels(ofA, ofB)));
    if (ofA.pixels.empty() && ofB.pixels.empty())
        return 0;
    if (const std::uint64_t differing = countDifferingPixels(ofA, ofB); differing != 0) {
        report.say("\nThe final pictures differ in {}.\n", counted(differing, "pixel"));
        return differing;
    }
    // Two drivers round differently; with one, the difference is in what no capture holds.
    const auto driverOf = [](const Side& side) {
        return std::tie(side.capture.info().renderer, side.capture.info().driverVersion);
    };
    const bool oneDriver = driverOf(a) == driverOf(b);
    const std::uint64_t shown = oneDriver ? compareShown(a, b, options.tolerance).value_or(0) : 0;
    if (shown != 0)
        report.say("\nThe replays end alike, but what the programs showed differs in {}.\n",
                   counted(shown, "pixel"));
    else if (options.tolerance.levels != 0)
        report.say("\nThe final pictures are the same, within {}.\n",
                   counted(options.tolerance.levels, "level"));
    else
        report.say("\nThe final pictures are the same.\n");
    return shown;
}

Lines differingVariables(const Capture& a, const Capture& b) {
    Lines lines;
    for (const auto& [letter, one, other] : {std::tie("A", a, b), std::tie("B", b, a)})
        for (const std::string& variable : one.info().environment)
            if (std::ranges::count(other.info().environment, variable) == 0)
                lines.push_back(fmt::format("{} ran with {}", letter, variable));
    return lines;
}

Json jsonOf(const analysis::FirstDifference& first, const Side& a, const Side& b) {
    const auto numberIn = [](const Side& side, std::optional<std::size_t> position) {
        return position ? Json(side.numberAt(*position)) : Json();
    };
    return Json::object({{"drawA", numberIn(a, first.step.a)},
                         {"drawB", numberIn(b, first.step.b)},
                         {"outputs", first.outputs}});
}

} // namespace

int diff(Runtime& runtime, const Options& options) {
    Terminal terminal(runtime);
    const bool oneFile = options.otherFile.empty();
    const bool twoDevices = !options.devices.empty();
    const std::string& otherFile = oneFile ? options.file : options.otherFile;
    Capture first(runtime, options.file, Capture::File::Kept, twoDevices ? options.devices[0] : "");
    Capture second(runtime, otherFile, Capture::File::Kept, twoDevices ? options.devices[1] : "");
    OutputFile::spare(otherFile, options.difference);
    OutputFile marked(options.difference, options.file);
    first.verify(terminal);
    if (!oneFile)
        second.verify(terminal);
    second.frame(options.otherFrame);
    // Each player loads its capture and replays it once, which is mostly compiling.
    if (!oneFile || twoDevices)
        sideBySide(terminal, [&](std::size_t side, Caller& caller) {
            return (side == 0 ? first : second).askOnce<protocol::GetBindings>(caller).size();
        });
    const Side a(first, options.frame, terminal);
    const Side b(second, options.otherFrame, terminal, oneFile ? &first : nullptr);
    Report report(a, b, options, terminal);
    introduce("A", options.file, a, report, options, terminal);
    introduce("B", otherFile, b, report, options, terminal);
    const auto checks = sideBySide(terminal, [&](std::size_t at, Caller& caller) {
        const Side& side = at == 0 ? a : b;
        return side.capture.checkFidelity(side.frame, caller);
    });
    warnIfUnfaithful(checks[0], "A: ");
    warnIfUnfaithful(checks[1], "B: ");
    if (twoDevices && first.counters(terminal).device == second.counters(terminal).device)
        tell("warning: both names of --devices mean the same device.");

    const std::vector<Step> steps = analysis::pairDraws(a, b);
    if (oneFile && !twoDevices)
        printOddFrames(runtime, a, b, report, terminal);
    report.printSection("Variables of the driver", differingVariables(first, second));
    const bool unpaired = report.printUnpaired(steps);
    const analysis::Comparison found =
        analysis::compareDraws(a, b, steps, options.tolerance, terminal);
    if (found.first)
        report.printFirst(*found.first);
    else
        report.say("\nNo draw makes the pictures differ.\n");
    const bool inherited = report.printSection("Different all the same", found.inherited);
    report.printSection("Not compared", {found.notCompared.begin(), found.notCompared.end()});
    const std::uint64_t pixels = printFinalPictures(a, b, report, options, marked, terminal);
    if ((pixels != 0 || inherited) && !found.first && found.notCompared.empty())
        report.say("The cause is no draw: look at what the frames start with, and at uploads.\n");
    const bool passed = !unpaired && !found.first && !inherited && pixels == 0;
    if (options.json)
        Json::object({{"passed", passed},
                      {"differingPixels", pixels},
                      {"tolerance", options.tolerance.levels},
                      {"first", found.first ? jsonOf(*found.first, a, b) : Json()},
                      {"sections", Json::object(report.sections())}})
            .print();
    return passed ? 0 : 1;
}

} // namespace stillframe::server::commands
