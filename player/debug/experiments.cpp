#include "player/debug/experiments.h"

#include "player/debug/questions.h"

#include <fmt/format.h>
#include <utility>

namespace stillframe::player {

using protocol::Experiment;

void Undo::run() {
    for (; !m_steps.empty(); m_steps.pop_back())
        m_steps.back()();
}

bool DrawExperiments::switchesOff(DrawId draw) const {
    return std::ranges::any_of(m_all, [&](const Experiment& one) {
        return one.kind == Experiment::Kind::SwitchOff && draw >= one.firstDraw &&
               draw <= one.lastDraw;
    });
}

void DrawExperiments::enter(DrawId draw, const Change& change) {
    if (std::exchange(m_entered, true))
        return;
    for (const Experiment& one : m_all) {
        try {
            if (draw >= one.firstDraw && draw <= one.lastDraw &&
                (one.kind == Experiment::Kind::State || one.kind == Experiment::Kind::Uniform))
                change(one, m_undo);
        } catch (const BadRequest&) {
            // Another program in the range has a uniform of that name, but of another type.
        }
    }
}

void DrawExperiments::leave() {
    m_undo.run();
    m_entered = false;
}

protocol::Empty checkExperiment(Backend& backend, const protocol::CheckExperiment& request) {
    const Experiment& experiment = request.experiment;
    if (experiment.kind == Experiment::Kind::Shader)
        backend.checkShader(experiment);
    if (experiment.kind == Experiment::Kind::Shader ||
        experiment.kind == Experiment::Kind::SwitchOff)
        return {};
    for (DrawId draw = experiment.firstDraw; draw <= experiment.lastDraw; ++draw)
        if (backend.at(backend.draws().before(draw),
                       [&](View& view) { return view.accepts(experiment); }))
            return {};
    throw BadRequest(fmt::format(
        "draw {} has no {} '{}'. Give a name as FD/Pipeline shows it.", experiment.firstDraw,
        experiment.kind == Experiment::Kind::State ? "state" : "uniform", experiment.name));
}

} // namespace stillframe::player
