#include "server/commands/baseline.h"

#include "server/support/error.h"
#include "server/support/log.h"

#include <algorithm>

namespace stillframe::server::commands {
namespace {

using server::replay::Capture;
using Verdict = analysis::Slowdown::Verdict;

constexpr std::size_t mostRounds = 1000;
constexpr int pairsOfPlayers = 4;
constexpr std::size_t fewestRounds = 20;
constexpr Seconds longestMeasuring{120};

// The quickest of a few runs, since other work on the machine only ever adds time.
double timeOnce(Capture& capture, std::uint64_t frame, Caller& caller) {
    return capture.profile({.repeats = 3, .wholeFrame = true, .frame = frame}, caller)
        .frameTime.lowest();
}

} // namespace

BaselineCheck::BaselineCheck(Runtime& runtime, const Options& options, Caller& caller)
    : m_runtime(runtime), m_baseline(runtime, options.baseline, Capture::File::Kept),
      m_frame(options.frame != 0 ? m_baseline.frame(options.frame).number
                                 : m_baseline.mainFrame()) {
    m_baseline.verify(caller);
    warnIfUnfaithful(m_baseline.checkFidelity(m_frame, caller), "the baseline: ");
}

void BaselineCheck::measure(Capture& capture, std::uint64_t frame, Caller& caller) {
    const std::string& device = capture.counters(caller).device;
    if (const std::string& other = m_baseline.counters(caller).device; other != device)
        throw Error(Fault::Failed,
                    "the baseline replays on {}, and the capture on {}. Choose one with --device.",
                    other, device);
    takeTurns(m_baseline, capture, frame, caller);
    // A process can be unlucky for all its life, in its memory or its core. So others must agree.
    for (int pair = 1; pair < pairsOfPlayers && !passed(); ++pair) {
        Capture again(m_runtime, capture.path(), Capture::File::Kept);
        Capture baselineAgain(m_runtime, m_baseline.path(), Capture::File::Kept);
        takeTurns(baselineAgain, again, frame, caller);
    }
    if (m_slowdown.verdict() == Verdict::Undecided)
        tell("warning: the times are too unsteady to rule out a slowdown of up to {:.0f}%.",
             100 * (m_slowdown.highest() - 1));
}

void BaselineCheck::takeTurns(Capture& baseline, Capture& capture, std::uint64_t frame,
                              Caller& caller) {
    m_slowdown = {};
    m_baselineTimes = m_times = {};
    const Clock::time_point start = Clock::now();
    for (std::size_t round = 0; round < mostRounds; ++round) {
        if (round >= fewestRounds &&
            (m_slowdown.verdict() != Verdict::Undecided || Clock::now() - start > longestMeasuring))
            break;
        // Each goes first as often as the other.
        for (const bool ofBaseline : {round % 2 == 0, round % 2 != 0})
            (ofBaseline ? m_baselineTimes : m_times)
                .runs.push_back(ofBaseline ? timeOnce(baseline, m_frame, caller)
                                           : timeOnce(capture, frame, caller));
        m_slowdown.add(m_baselineTimes.runs.back(), m_times.runs.back());
    }
    for (protocol::Times* times : {&m_baselineTimes, &m_times})
        std::ranges::sort(times->runs);
}

std::string BaselineCheck::sentence() const {
    return fmt::format("The frame is {} than its baseline: {:.3f} ms against {:.3f} ms, or {:.2f} "
                       "times as long ({:.2f} to {:.2f}, from {} rounds in turns).",
                       passed() ? "not measurably slower" : "slower", m_times.median(),
                       m_baselineTimes.median(), m_slowdown.ratio(), m_slowdown.lowest(),
                       m_slowdown.highest(), m_slowdown.rounds());
}

Json BaselineCheck::json() const {
    return Json::object({{"slower", !passed()},
                         {"decided", m_slowdown.verdict() != Verdict::Undecided},
                         {"ratio", m_slowdown.ratio()},
                         {"lowestRatio", m_slowdown.lowest()},
                         {"highestRatio", m_slowdown.highest()},
                         {"rounds", m_slowdown.rounds()},
                         {"baselineMs", m_baselineTimes.median()},
                         {"ms", m_times.median()}});
}

} // namespace stillframe::server::commands
