// Replaces shaders, and hands the other experiments to the replay.
#include "player/player_loop.h"
#include "wrappers/d3d/backend/debug/experiments.h"
#include "wrappers/d3d/backend/inspect/pipeline.h"
#include "wrappers/d3d/system/text.h"

#include <algorithm>

namespace stillframe::d3d {
namespace {

using protocol::Experiment;

struct Replacement {
    Ref original;
    Com<IUnknown> shader;
    Bytes code;
};

Ref shaderAt(Replayer& replayer, std::uint32_t draw, const std::string& stage) {
    replayer.seekBefore(draw);
    std::string stages;
    for (const auto& [id, shader] : shadersOf(replayer, draw)) {
        const std::string name(protocol::stageNames.at(std::size_t(id)));
        if (lowerCase(name) == stage)
            return shader;
        append(stages, name);
    }
    throw player::BadRequest(
        concat("draw ", draw, " has no such shader. ",
               stages.empty() ? "Choose a draw that has one." : "Give one of: " + stages + "."));
}

// The call that made the old shader makes the new one.
Replacement makeReplacement(Replayer& replayer, const Experiment& experiment) {
    const std::string stage = lowerCase(experiment.name);
    Replacement made{shaderAt(replayer, experiment.firstDraw, stage)};
    const Object& old = *replayer.objects().find(made.original);
    made.code = compileShader(experiment.value, stage + '_' + shaderModelOf(codeOf(old)));
    const Method& create = *old.creation->method;
    std::optional<Words> words = replayer.executor().bind(*old.creation);
    if (words && isContainer(made.code) == isContainer(codeOf(old))) {
        (*words)[1] = toWord(made.code.data());
        (*words)[2] = made.code.size();
        (*words)[create.parameters.size()] = toWord(made.shader.put());
        create.invoke(vtableOf(fromWord<void*>((*words)[0]))[create.slot], words->data());
    }
    if (!made.shader)
        throw player::BadRequest(concat(create.name, " refuses the new shader, so the old one ",
                                        "stays. Write it for the same stage and model."));
    return made;
}

} // namespace

void checkShader(Replayer& replayer, const Experiment& experiment) {
    makeReplacement(replayer, experiment);
}

bool changeDraw(Replayer& replayer, std::uint32_t draw, const Experiment& experiment,
                player::Undo& undo) {
    IUnknown* device = replayer.deviceOf(draw);
    return experiment.kind == Experiment::Kind::State
               ? changeState(device, experiment, undo)
               : changeConstant(replayer.objects(), device, experiment, undo);
}

void setExperiments(Replayer& replayer, const std::vector<Experiment>& experiments) {
    Objects& objects = replayer.objects();
    replayer.setExperiments(experiments,
                            [&](std::uint32_t draw, const Experiment& one, player::Undo& undo) {
                                changeDraw(replayer, draw, one, undo);
                            });
    for (const auto& [ref, object] : objects.all())
        if (object.substitute)
            objects.substitute(ref, {}, {}, "");
    for (const Experiment& experiment : experiments) {
        if (experiment.kind != Experiment::Kind::Shader)
            continue;
        Replacement made = makeReplacement(replayer, experiment);
        objects.substitute(made.original, made.shader, std::move(made.code), experiment.value);
        replayer.invalidate();
    }
}

} // namespace stillframe::d3d
