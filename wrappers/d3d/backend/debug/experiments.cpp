// Replaces shaders, and leaves draws out.
#include "player/player_loop.h"
#include "wrappers/d3d/backend/debug/questions.h"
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
    for (const Binding& one : PipelineReading(replayer, draw, Detail::Bindings).bindings) {
        const std::string name(protocol::stageNames.at(std::size_t(one.stage)).name);
        if (classOf(one.resource) != ObjectClass::Shader)
            continue;
        if (lowerCase(name) == stage)
            return one.resource;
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

void checkExperiment(Replayer& replayer, const Experiment& experiment) {
    if (experiment.kind == Experiment::Kind::Shader)
        makeReplacement(replayer, experiment);
    else if (experiment.kind != Experiment::Kind::SwitchOff)
        throw player::BadRequest("for Direct3D, states and constants cannot be set. Replace the "
                                 "shader, or switch the draw off.");
}

void setExperiments(Replayer& replayer, const std::vector<Experiment>& experiments) {
    Objects& objects = replayer.objects();
    replayer.invalidate();
    for (const auto& [ref, object] : objects.all())
        if (object.substitute)
            objects.substitute(ref, {}, {}, "");
    std::set<std::uint32_t> off;
    for (const Experiment& experiment : experiments) {
        if (experiment.kind == Experiment::Kind::Shader) {
            Replacement made = makeReplacement(replayer, experiment);
            objects.substitute(made.original, made.shader, std::move(made.code), experiment.value);
            replayer.invalidate();
        } else {
            for (std::uint32_t draw = experiment.firstDraw; draw <= experiment.lastDraw; ++draw)
                off.insert(draw);
        }
    }
    replayer.switchOff(std::move(off));
}

} // namespace stillframe::d3d
