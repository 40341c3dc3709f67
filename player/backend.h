// All that an API gives the player's core: facts, and primitive operations (docs/architecture.md).
// The player's thread.
#pragma once

#include "player/advice_rules.h"
#include "player/profile/frame_timing.h"
#include "protocol/data/profile_data.h"

#include <functional>
#include <memory>

namespace stillframe::player {

// A target or a buffer that the frame wrote, held against the program's.
struct WrittenCheck {
    std::string name;
    bool same = true;
    bool mayHoldGarbage = false; // it got its storage within the frame
};

// To the end of one frame.
struct ReplayPlan {
    std::size_t frame = 0;
    bool afresh = true;          // or else on from where the replay stands
    bool readsStart = false;     // only afresh
    bool scramblesStart = false; // gives the window other pixels before the first frame
    bool checksWritten = false;
};

struct ReplayReport {
    std::optional<protocol::Image> start;   // the window before the first frame
    std::optional<protocol::Image> picture; // the counterpart of what the program presented
    std::vector<WrittenCheck> written;
    std::vector<std::string> warnings;
    std::vector<std::string> doubts; // usually harmless, so worth saying only if something differs
    bool writesNoColor = false;      // in any frame of the capture
};

// A draw reads something whose contents the capture lacks.
struct MissingRead {
    DrawId draw = 0;
    std::string name;
    std::string why;
};

// One piece of work, in milliseconds by both clocks.
struct TimerReading {
    double timer = 0;
    double wall = 0;
};

// Does about as much work as `load` says, which counts from 1.
using TimerTest = std::function<TimerReading(std::uint32_t load)>;

// By draw; a cell stays empty if the driver gives nothing.
using CounterColumn = std::vector<std::optional<double>>;

class Backend {
public:
    using Visitor = std::function<void(const Moment&, View&)>;

    virtual ~Backend() = default;

    virtual const Recording& recording() const = 0;
    virtual std::string driver() = 0;
    virtual bool rowsFromBottom() const = 0;
    // Such as texture:3
    virtual std::string nameOf(ResourceId resource) const = 0;
    virtual std::vector<MissingRead> missingReads() { return {}; }

    // Replaces those in effect.
    virtual void setExperiments(const std::vector<protocol::Experiment>& experiments) = 0;
    // Throws BadRequest if that shader could not replace the draw's.
    virtual void checkShader(const protocol::Experiment& experiment) = 0;

    // The next replay starts afresh, which undoes each View::write.
    virtual void invalidate() = 0;
    virtual ReplayReport replayFrame(const ReplayPlan& plan) = 0;
    // What the draw wrote to, just after it, by any short cut. Throws BadRequest if there is none.
    virtual protocol::Image pictureAfter(DrawId draw) = 0;
    virtual std::optional<protocol::Image> finalPicture(std::size_t frame) = 0;
    // The window that was presented, if one was.
    virtual std::optional<Target> window(std::size_t frame) = 0;
    // The moments are in the frame's order. Returns the results of what the visitor asked for.
    virtual std::vector<Result> visit(std::span<const Moment> moments, const Visitor& visitor) = 0;
    // Those that views have started since the last time, in that order.
    virtual std::vector<std::uint64_t> takeHashes() { return {}; }

    virtual std::unique_ptr<AdviceRules> adviceRules(Findings& out) = 0;
    // The calls that failed, and those of which the player's driver has something to say.
    virtual std::vector<protocol::CallNote> messages() { return recording().errors(); }

    virtual std::vector<protocol::DrawBindings> drawBindings() = 0;
    // GPUTime first. Names need be neither unique nor tame.
    virtual std::vector<protocol::Counter> counters() = 0;
    // One replay, for counters of one pass; a column for each. Empty if they are refused together.
    virtual std::vector<CounterColumn> count(DrawId first, DrawId last,
                                             const std::vector<std::uint32_t>& counters) = 0;
    // The renderer that does the work, whatever layers lie above it.
    virtual std::string renderer() { return driver(); }
    // Calls `use`, unless there is no timer.
    virtual void testTimer(const std::function<void(const TimerTest&)>& use) = 0;
    virtual TimedFrame& timedFrame() = 0;

    const DrawList& draws() const { return recording().draws(); }
    // In the frame's order.
    std::vector<Result> run(std::span<const Variant> variants);
    Result runOne(const Variant& variant) { return std::move(run({&variant, 1})[0]); }

    // What `question` makes of the view at that moment.
    template <class Question>
    auto at(const Moment& moment, const Question& question) {
        std::optional<std::invoke_result_t<Question, View&>> answer;
        visit({&moment, 1}, [&](const Moment&, View& view) { answer.emplace(question(view)); });
        return std::move(answer.value()); // NOLINT(bugprone-unchecked-optional-access): visited
    }
};

} // namespace stillframe::player
