// The user's changes to single draws: made just before each, and taken back just after it. The
// player's thread.
#pragma once

#include "player/recording.h"

#include <functional>

namespace stillframe::player {

// Takes its steps back when it ends, from the last to the first.
class Undo {
public:
    Undo() = default;
    ~Undo() { run(); }
    Undo(const Undo&) = delete;
    Undo& operator=(const Undo&) = delete;

    void add(std::function<void()> step) { m_steps.push_back(std::move(step)); }
    void run();

private:
    std::vector<std::function<void()>> m_steps;
};

class DrawExperiments {
public:
    // Sets a state or a uniform, if the draw has it. Throws BadRequest if the value does not fit.
    using Change = std::function<void(const protocol::Experiment&, Undo&)>;

    void set(std::vector<protocol::Experiment> all) { m_all = std::move(all); }
    const std::vector<protocol::Experiment>& all() const { return m_all; }
    bool switchesOff(DrawId draw) const;

    // Entering the same draw again does nothing.
    void enter(DrawId draw, const Change& change);
    void leave();

private:
    std::vector<protocol::Experiment> m_all;
    Undo m_undo;
    bool m_entered = false;
};

} // namespace stillframe::player
