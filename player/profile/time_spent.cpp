#include "player/profile/time_spent.h"

#include "player/inspect/frames.h"
#include "player/player_loop.h"

#include <algorithm>
#include <fmt/core.h>
#include <map>

namespace stillframe::player {
namespace {

using protocol::TimeSpentOn;
using SpentKind = protocol::CallCost::Kind;

constexpr std::size_t mostPlaces = 50;
// Of the frame: what takes as much is worth a line of its own.
constexpr double notableShare = 0.05;

double toMilliseconds(std::uint64_t nanoseconds) {
    return double(nanoseconds) / 1e6;
}

void sortByTime(std::vector<TimeSpentOn>& list) {
    std::erase_if(list, [](const TimeSpentOn& one) { return one.milliseconds <= 0; });
    std::ranges::stable_sort(list, std::greater(), &TimeSpentOn::milliseconds);
    list.resize(std::min(list.size(), mostPlaces));
}

class TimeSplitter {
public:
    TimeSplitter(const Recording& recording, const Frame& frame, std::uint64_t nanoseconds)
        : m_recording(recording), m_frame(frame),
          m_log(recording.log()), m_spent{frame.record.number, toMilliseconds(nanoseconds)} {}

    protocol::TimeSpent split() {
        for (const LoggedCall& call : callsOf(m_log, m_frame))
            if (call.start >= m_frame.record.start && call.end >= call.start)
                addCall(call);
        const double drawing = toMilliseconds(m_frame.record.drawingNanoseconds);
        m_kinds[SpentKind::Present].milliseconds += drawing;
        m_spent.places.push_back(
            {SpentKind::Present, drawing, "waiting for the frame's drawing to end"});

        double ownCode = m_spent.milliseconds;
        for (auto& [kind, sum] : m_kinds) {
            ownCode -= sum.milliseconds;
            m_spent.kinds.push_back({kind, sum.milliseconds, "", sum.count});
        }
        m_spent.kinds.push_back({SpentKind::OwnCode, ownCode});
        m_spent.places.push_back({SpentKind::OwnCode, ownCode - m_listedGaps,
                                  m_listedGaps > 0 ? "between the other calls" : "between calls"});
        for (auto& [key, sum] : m_quickCalls)
            m_spent.places.push_back({key.second, sum.milliseconds, std::string(key.first),
                                      sum.count, 0, 0, m_recording.describeStack(sum.stack)});
        for (auto* list : {&m_spent.kinds, &m_spent.places, &m_spent.otherThreads})
            sortByTime(*list);
        return std::move(m_spent);
    }

private:
    struct Sum {
        double milliseconds = 0;
        std::uint64_t count = 0;
        std::string stack; // of one of the calls

        void add(double more) {
            milliseconds += more;
            ++count;
        }
    };

    bool isNotable(double milliseconds) const {
        return milliseconds >= notableShare * m_spent.milliseconds;
    }

    const protocol::SlowSpot* spotAt(const LoggedCall& call) const {
        const auto& spots = m_frame.record.slowSpots;
        const auto found = std::ranges::find(spots, call.start, &protocol::SlowSpot::callStart);
        return found == spots.end() ? nullptr : &*found;
    }

    TimeSpentOn placeAt(const LoggedCall& call, SpentKind kind, double milliseconds) const {
        const protocol::TracedCall text = m_recording.textOf(call);
        const protocol::SlowSpot* spot = spotAt(call);
        return {kind,
                milliseconds,
                fmt::format("{}({})", text.function, text.arguments),
                1,
                std::uint64_t(&call - m_log.data() + 1),
                std::min(m_recording.draws().leadUpTo(call.position), m_frame.lastDraw),
                spot != nullptr ? m_recording.describeStack(spot->stack)
                                : std::vector<std::string>()};
    }

    void addCall(const LoggedCall& call) {
        const DrawList& draws = m_recording.draws();
        const Draw& draw = draws[draws.leadUpTo(call.position)];
        const bool inDraw = call.position >= draw.begin && call.position < draw.end;
        const SpentKind kind = inDraw ? SpentKind::Draw : call.kind;
        const double time = toMilliseconds(call.end - call.start);
        if (call.thread != m_frame.record.thread) {
            if (isNotable(time))
                m_spent.otherThreads.push_back(placeAt(call, kind, time));
            return;
        }
        m_kinds[kind].add(time);
        const protocol::SlowSpot* spot = spotAt(call);
        if (isNotable(time)) {
            m_spent.places.push_back(placeAt(call, kind, time));
        } else {
            Sum& sum = m_quickCalls[{call.name, kind}];
            sum.add(time);
            if (spot != nullptr)
                sum.stack = spot->stack;
        }
        if (const double gap = spot != nullptr ? toMilliseconds(spot->gap) : 0; isNotable(gap)) {
            TimeSpentOn& place =
                m_spent.places.emplace_back(placeAt(call, SpentKind::OwnCode, gap));
            place.what.insert(0, "before ");
            place.count = 0;
            m_listedGaps += gap;
        }
    }

    const Recording& m_recording;
    const Frame& m_frame;
    std::vector<LoggedCall> m_log;
    protocol::TimeSpent m_spent;
    std::map<SpentKind, Sum> m_kinds;
    std::map<std::pair<std::string_view, SpentKind>, Sum> m_quickCalls;
    double m_listedGaps = 0;
};

} // namespace

protocol::TimeSpent findTimeSpent(const Recording& recording, std::uint64_t frame) {
    const Frame& found = recording.draws().frames[recording.draws().findFrame(frame)];
    if (found.record.nanoseconds.value_or(0) == 0)
        throw BadRequest(fmt::format(
            "the capture does not say how long frame {} took: it is not a whole frame, or an "
            "earlier release captured it. The profiler can time its replay.",
            found.record.number));
    return TimeSplitter(recording, found, found.record.nanoseconds.value_or(0)).split();
}

} // namespace stillframe::player
