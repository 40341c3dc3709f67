#include "wrappers/gl/replay/experiments.h"

#include "player/player_loop.h"

#include <algorithm>
#include <utility>

namespace stillframe::gl {

using protocol::Experiment;

bool DrawExperiments::switchesOff(std::uint32_t draw) const {
    return std::ranges::any_of(m_all, [&](const Experiment& one) {
        return one.kind == Experiment::Kind::SwitchOff && draw >= one.firstDraw &&
               draw <= one.lastDraw;
    });
}

void DrawExperiments::enter(const Features& features, std::uint32_t draw) {
    if (std::exchange(m_entered, true))
        return;
    for (const Experiment& one : m_all) {
        if (draw < one.firstDraw || draw > one.lastDraw)
            continue;
        try {
            if (one.kind == Experiment::Kind::State)
                changeState(features, one, m_undo);
            else if (one.kind == Experiment::Kind::Uniform)
                changeUniform(features, one, m_undo);
        } catch (const player::BadRequest&) {
            // Another program in the range has a uniform of that name, but of another type.
        }
        clearErrors();
    }
}

void DrawExperiments::leave() {
    std::for_each(m_undo.rbegin(), m_undo.rend(), [](const auto& undo) { undo(); });
    m_undo.clear();
    m_entered = false;
}

} // namespace stillframe::gl
