// Runs work-groups one after another, and turns what they do into findings. The main thread.
#pragma once

#include "wrappers/cl/simulator/array_bounds.h"
#include "wrappers/cl/simulator/outputs.h"
#include "wrappers/cl/simulator/races.h"
#include "wrappers/cl/simulator/swap_guesses.h"

namespace stillframe::cl {

class Checker : Watcher {
public:
    Checker(Machine& machine, SwapGuesses& guesses)
        : outputs(machine), m_machine(machine), m_guesses(guesses) {}

    // False if the group had not finished after that many steps. Throws Unsupported.
    bool run(const Index3& id, std::uint64_t mostSteps);

    Findings findings;
    Outputs outputs;
    std::uint64_t steps = 0;
    protocol::SourceLine lastPlace;

private:
    void addHere(Findings::Kind kind, std::uint64_t buffer, const auto& summary,
                 const auto& action);
    void addOutOfBounds(const Access& access, const std::optional<ArrayBounds::Extent>& array);
    void checkPermission(const Access& access, std::uint64_t flags);

    bool accessed(const Access& access, bool valid) override;
    void executed(const Item& item, const Site& site) override { m_arrays.executed(item, site); }
    void misusedImage(const ImageFault& fault) override;
    void fenced(bool local, bool global) override { m_races.fenced(local, global); }
    void barrierReached() override;
    void dividedByZero() override;
    void errorLogged(const std::string& message) override;

    Machine& m_machine;
    SwapGuesses& m_guesses;
    Definedness m_definedness{m_machine, &findings};
    Races m_races{findings};
    ArrayBounds m_arrays;
    Group* m_group = nullptr;
};

} // namespace stillframe::cl
