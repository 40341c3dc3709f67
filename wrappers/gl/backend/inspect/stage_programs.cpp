#include "wrappers/gl/backend/inspect/stage_programs.h"

#include "wrappers/gl/state/context_state.h"

#include <algorithm>

namespace stillframe::gl {
namespace {

using protocol::StageId;

constexpr StageProgram allStages[] = {
    {StageId::VS, GL_VERTEX_SHADER, GL_REFERENCED_BY_VERTEX_SHADER, 0, GL_VERTEX_PROGRAM_ARB},
    {StageId::HS, GL_TESS_CONTROL_SHADER, GL_REFERENCED_BY_TESS_CONTROL_SHADER},
    {StageId::DS, GL_TESS_EVALUATION_SHADER, GL_REFERENCED_BY_TESS_EVALUATION_SHADER},
    {StageId::GS, GL_GEOMETRY_SHADER, GL_REFERENCED_BY_GEOMETRY_SHADER},
    {StageId::PS, GL_FRAGMENT_SHADER, GL_REFERENCED_BY_FRAGMENT_SHADER, 0, GL_FRAGMENT_PROGRAM_ARB},
    {StageId::CS, GL_COMPUTE_SHADER, GL_REFERENCED_BY_COMPUTE_SHADER},
};

// A binary does not list its stages, but only a stage that it has answers its own query.
bool binaryHas(GLuint program, GLenum type) {
    const auto answers = [&](GLenum pname) {
        clearErrors();
        query(glGetProgramiv, program, pname);
        return !raisedError();
    };
    switch (type) {
    case GL_TESS_CONTROL_SHADER:
        return answers(GL_TESS_CONTROL_OUTPUT_VERTICES);
    case GL_TESS_EVALUATION_SHADER:
        return answers(GL_TESS_GEN_MODE);
    case GL_GEOMETRY_SHADER:
        return answers(GL_GEOMETRY_VERTICES_OUT);
    default:
        return answers(GL_COMPUTE_WORK_GROUP_SIZE) == (type == GL_COMPUTE_SHADER);
    }
}

bool sourceHas(const LinkedProgram& linked, GLenum type, const std::string& text) {
    return std::ranges::any_of(linked.shaders, [&](const LinkedShader& shader) {
        return shader.type == type && shader.source.find(text) != std::string::npos;
    });
}

} // namespace

bool StageProgram::uses(const Features& features, GLenum interface, GLuint index) const {
    if (!features.since(43, 31, "GL_ARB_program_interface_query"))
        return true;
    const auto isReferenced = [&](const StageProgram& by) {
        return resourceProperty(program, interface, index, by.referencedBy) != 0;
    };
    if ((interface != GL_UNIFORM_BLOCK && interface != GL_SHADER_STORAGE_BLOCK) ||
        linked == nullptr)
        return isReferenced(*this);
    std::string name = queryText(1024, glGetProgramResourceName, program, interface, index);
    name = name.substr(0, name.find('['));
    const auto declares = [&](const StageProgram& one) {
        return sourceHas(*linked, one.type, name);
    };
    // Mesa 25 may give a block to a stage that does not even declare it.
    const auto isMisplaced = [&](const StageProgram& one) {
        return sourceHas(*linked, one.type, "main") && !declares(one) && isReferenced(one);
    };
    if (std::ranges::any_of(allStages, declares) && std::ranges::any_of(allStages, isMisplaced))
        return declares(*this);
    // Mesa overlooks a block that is used only through atomic functions or computed indices.
    return isReferenced(*this) ||
           (interface == GL_SHADER_STORAGE_BLOCK && declares(*this) &&
            (type == GL_COMPUTE_SHADER || sourceHas(*linked, type, "atomic")));
}

bool passesThrough(DrawKind kind, StageId stage) {
    switch (kind) {
    case DrawKind::None:
        return true;
    case DrawKind::Geometry:
        return stage != StageId::CS;
    case DrawKind::Pixels:
        return stage == StageId::RS || stage == StageId::PS || stage == StageId::OM;
    case DrawKind::Dispatch:
        return stage == StageId::CS;
    case DrawKind::ClearTexture:
        return stage == StageId::OM;
    default:
        // The scissor box bounds them.
        return stage == StageId::RS || stage == StageId::OM;
    }
}

std::vector<StageProgram> stagePrograms(Replayer& replayer, DrawKind kind) {
    const Features& features = replayer.device().features();
    std::vector<StageProgram> stages;
    for (StageProgram stage : allStages) {
        if (!passesThrough(kind, stage.stage))
            continue;
        const bool hasFixedFunction = features.fixedFunction() && stage.assembly != 0;
        if (const GLuint program = programOfStage(features, stage.type)) {
            const LinkedProgram& linked = replayer.executor().programs().linked(program);
            if (linked.fromBinary ? binaryHas(program, stage.type) : linked.has(stage.type))
                stage.program = program;
            stage.linked = &linked;
        }
        if (stage.program != 0 || !hasFixedFunction || !glIsEnabled(stage.assembly))
            stage.assembly = 0;
        if (stage.program != 0 || hasFixedFunction)
            stages.push_back(stage);
    }
    clearErrors();
    return stages;
}

GLint resourceProperty(GLuint program, GLenum interface, GLuint index, GLenum property) {
    GLint value = 0;
    glGetProgramResourceiv(program, interface, index, 1, &property, 1, nullptr, &value);
    return value;
}

std::string assemblySource(GLenum target) {
    std::string text(query(glGetProgramivARB, target, GL_PROGRAM_LENGTH_ARB), '\0');
    if (!text.empty())
        glGetProgramStringARB(target, GL_PROGRAM_STRING_ARB, text.data());
    return text;
}

} // namespace stillframe::gl
