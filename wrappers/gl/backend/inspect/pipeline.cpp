#include "wrappers/gl/backend/inspect/pipeline.h"

#include "player/player_loop.h"
#include "wrappers/gl/backend/inspect/constants.h"
#include "wrappers/gl/backend/inspect/resource_ids.h"
#include "wrappers/gl/backend/inspect/stage_state.h"

#include <algorithm>
#include <fmt/format.h>

namespace stillframe::gl {
namespace {

using protocol::Pipeline;
using protocol::Property;
using protocol::Stage;
using protocol::StageId;

Pipeline emptyPipeline(std::uint32_t draw) {
    Pipeline pipeline{draw};
    for (std::size_t id = 0; id < protocol::stageNames.size(); ++id)
        pipeline.stages.push_back({.id = StageId(id), .noSource = "the stage has no shader"});
    return pipeline;
}

void addShaders(Stage& stage, Replayer& replayer, const StageProgram& program) {
    stage.used = true;
    if (program.program == 0 && program.assembly == 0) {
        stage.noSource = "the stage is fixed function, which State.xml describes";
        return;
    }
    stage.noSource.clear();
    if (program.assembly != 0) {
        const GLuint bound = query(glGetProgramivARB, program.assembly, GL_PROGRAM_BINDING_ARB);
        const auto& replacements = replayer.executor().programs().replacements();
        stage.shaders.push_back(
            {"ARB assembly", assemblySource(program.assembly), "",
             replacements.contains(keyOfOurs(replayer, NameClass::AssemblyProgram, bound))});
        if (stage.shaders[0].source.empty())
            stage.noSource = "the assembly program is enabled, but none was loaded";
        return;
    }
    const LinkedProgram& linked = replayer.executor().programs().linked(program.program);
    stage.linkLog = programLog(program.program);
    if (linked.fromBinary)
        stage.noSource = "the program was loaded as a binary, so its source is missing";
    for (const LinkedShader& shader : linked.shaders) {
        if (shader.type != program.type)
            continue;
        stage.shaders.push_back({shader.source.empty() ? "SPIR-V" : "GLSL", shader.source,
                                 shader.log, shader.replaced, shader.disassembly});
        if (shader.source.empty())
            stage.noSource =
                "the shader is SPIR-V that GLSL cannot express, so its source is missing";
    }
}

} // namespace

PipelineReader::PipelineReader(Replayer& replayer) : m_replayer(replayer) {
    replayer.seek(0);
    for (const ContextLayout& context : replayer.file().layout().contexts) {
        replayer.device().use({context.id});
        Pipeline fresh = emptyPipeline(0);
        addContextState(fresh, replayer.device().features());
        for (const Stage& stage : fresh.stages)
            for (const Property& property : stage.properties)
                m_defaults[context.id][property.name] = property.value;
    }
}

void PipelineReader::markDefaults(Pipeline& pipeline) {
    const Place place = m_replayer.device().place();
    auto& defaults = m_defaults[place.context];
    // A context takes these from its first window.
    const Size size =
        place.drawSurface == 0 ? Size() : m_replayer.device().surfaceSize(place.drawSurface);
    for (const char* name : {"GL_VIEWPORT", "GL_SCISSOR_BOX"})
        defaults[name] = fmt::format("0, 0, {}, {}", size.width, size.height);
    for (Stage& stage : pipeline.stages) {
        for (Property& property : stage.properties) {
            // A draw buffer or a viewport is listed only where it differs from the first.
            auto found = defaults.find(property.name);
            if (found == defaults.end())
                found = defaults.find(property.name.substr(0, property.name.find('[')));
            if (found != defaults.end() && found->second != property.value)
                property.defaultValue = found->second;
        }
    }
}

Pipeline PipelineReader::read(std::uint32_t draw) {
    m_replayer.seekBefore(draw);
    player::reportActivity("reading the pipeline");
    leaveList(m_replayer);
    awaitStores(m_replayer.device().features());
    const DrawCalls calls = callsOfDraw(m_replayer, draw);
    const std::optional<Call> call = calls.first();
    const DrawKind kind = call ? drawKindOf(*call) : DrawKind::None;
    Pipeline pipeline = emptyPipeline(draw);
    const auto stage = [&](StageId id) -> Stage& { return pipeline.stages[std::size_t(id)]; };
    addContextState(pipeline, m_replayer.device().features());
    markDefaults(pipeline);
    addFramebufferState(stage(StageId::OM), m_replayer);
    for (const StageId id : {StageId::IA, StageId::RS, StageId::OM})
        stage(id).used = passesThrough(kind, id);
    for (const StageProgram& program : stagePrograms(m_replayer, kind)) {
        addShaders(stage(program.stage), m_replayer, program);
        addConstants(stage(program.stage).properties, m_replayer, program);
    }
    for (const Binding& binding : bindingsOf(m_replayer, call, draw == 0 || calls.readsArrays())) {
        stage(binding.stage).used = true;
        addBinding(stage(binding.stage), m_replayer, binding);
    }
    if (draw != 0 && !call) {
        pipeline.notes.emplace_back("The call failed or draws nothing, so it uses no stage.");
        for (Stage& unused : pipeline.stages)
            unused.used = false;
    }
    if (calls.callsLists)
        pipeline.notes.emplace_back("This is the state as the display list is called. The list "
                                    "may change it before it draws.");
    clearErrors();
    return pipeline;
}

} // namespace stillframe::gl
