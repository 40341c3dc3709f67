// The part of Backend that changes the draws as the user asks.
#include "wrappers/vk/backend/backend.h"

namespace stillframe::vk {

using protocol::Experiment;

void Backend::setExperiments(const std::vector<Experiment>& experiments) {
    std::vector<Replacement> replacements;
    for (const Experiment& one : experiments) {
        if (one.kind != Experiment::Kind::Shader)
            continue;
        draws()[one.firstDraw]; // refuses a bad number
        Replacement made = compileReplacement(m_states.at(one.firstDraw), one, m_catalog);
        std::erase_if(replacements, [&](const Replacement& old) {
            return old.codeHash == made.codeHash && old.entry == made.entry;
        });
        replacements.push_back(std::move(made));
    }
    m_replacements = std::move(replacements);
    m_experiments.set(experiments);
    invalidate();
    // A changed shader may write what the program's did not.
    replayer().reloadAllNextTime();
}

void Backend::checkShader(const Experiment& experiment) try {
    draws()[experiment.firstDraw];
    DrawState state = m_states.at(experiment.firstDraw);
    compileReplacement(state, experiment, m_catalog).applyTo(state);
    prober().pipelines().of(state);
} catch (const Unavailable& error) {
    throw player::BadRequest(std::string("the driver refuses the shader: ") + error.what() + '.');
}

DrawState Backend::stateOf(player::DrawId draw) {
    DrawState state = m_states.at(draw);
    for (const Replacement& one : m_replacements)
        one.applyTo(state);
    m_experiments.enter(
        draw, [&](const Experiment& one, player::Undo&) { change(state, one, m_catalog); });
    m_experiments.leave();
    return state;
}

bool Backend::standIn(std::size_t position) {
    if (m_experiments.all().empty() || draws().count() == 0)
        return false;
    const player::DrawId draw = draws().leadUpTo(position);
    if (draws()[draw].begin != position)
        return false;
    if (switchesOff(draw)) {
        replayer().stream().skip(position);
        return true;
    }
    const DrawState state = stateOf(draw);
    try {
        if (state.isChanged)
            prober().draw(state);
        return state.isChanged;
    } catch (const NoProbe& refusal) {
        replayer().stream().warnings.insert(std::string("An experiment is left out. ") +
                                            refusal.what());
        return false;
    }
}

} // namespace stillframe::vk
