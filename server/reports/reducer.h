// Reduces a capture: writes each candidate of the search as a file, and tries it in a new player,
// so that neither a crash nor what one left in the driver reaches the next. One thread at a time.
#pragma once

#include "server/reports/goal.h"

namespace stillframe::server::reports {

struct ReductionPlan {
    Keep keep;
    std::uint64_t frame = 0; // by its number in the program; 0 for the last
    bool strips = false;
    std::optional<Seconds> timeLimit;
};

class Reducer : private Caller {
public:
    Reducer(Runtime& runtime, replay::Capture& original, ReductionPlan plan, Caller& caller);
    ~Reducer() override;

    // Throws if the goal does not hold on the original each time. After that, a caller that leaves
    // only ends the search early, as the time limit does.
    void run();
    // Empty if the search came to its end.
    const std::string& whyStopped() const { return m_whyStopped; }
    void save(const std::filesystem::path& path) const;
    // Lines for the user.
    std::string summary() const;

private:
    struct Candidate {
        protocol::Cut cut;
        std::vector<bool> kept;
        std::vector<protocol::Parcel> blocks;
        std::optional<protocol::Image> picture;
    };

    void checkPresent() override;
    Replayed replay(const std::filesystem::path& file, std::uint64_t frame);
    void checkOriginal();
    void takeApart();
    void write(const Candidate& candidate, const std::filesystem::path& path, bool scratch) const;
    bool holds(Candidate& candidate);
    bool tryCut(const protocol::Cut& cut, const std::vector<bool>& kept);
    void confirm();

    Runtime& m_runtime;
    replay::Capture& m_original;
    ReductionPlan m_plan;
    Caller& m_caller;
    protocol::FrameRecord m_frame;
    std::unique_ptr<Goal> m_goal;
    Leads m_leads;
    protocol::Soundness m_soundness = protocol::Soundness::RaisesNoError;
    std::optional<OwnPlayer> m_editor;
    protocol::StepList m_list;
    std::filesystem::path m_scratch;
    std::optional<Candidate> m_best;
    std::string m_stage;
    std::uint64_t m_tries = 0;
    Clock::time_point m_start = Clock::now();
    std::string m_whyStopped;
};

} // namespace stillframe::server::reports
