// The user's changes to single draws: made just before each, and taken back just after it. The
// player's thread.
#pragma once

#include "protocol/link/debugging_messages.h"
#include "wrappers/gl/state/driver.h"

#include <algorithm>
#include <functional>

namespace stillframe::gl {

using Undo = std::vector<std::function<void()>>; // run from the last to the first

// Each is false if the context has no such name now, and refuses a value that does not fit.
bool changeState(const Features& features, const protocol::Experiment& experiment, Undo& undo);
bool changeUniform(const Features& features, const protocol::Experiment& experiment, Undo& undo);

// After changeState: refuses a value that the driver has clamped to another.
void checkStateKept(const Features& features, const protocol::Experiment& experiment);

class DrawExperiments {
public:
    void set(std::vector<protocol::Experiment> all) { m_all = std::move(all); }
    const std::vector<protocol::Experiment>& all() const { return m_all; }

    bool switchesOff(std::uint32_t draw) const;
    // Entering the same draw again does nothing.
    void enter(const Features& features, std::uint32_t draw);
    void leave();

private:
    std::vector<protocol::Experiment> m_all;
    Undo m_undo;
    bool m_entered = false;
};

} // namespace stillframe::gl
