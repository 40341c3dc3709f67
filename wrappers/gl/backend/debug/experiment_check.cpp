#include "wrappers/gl/backend/debug/experiment_check.h"

#include "player/player_loop.h"
#include "wrappers/gl/state/context_state.h"

#include <fmt/format.h>
#include <regex>
#include <sstream>

namespace stillframe::gl {
namespace {

using player::BadRequest;
using protocol::Experiment;

struct StageName {
    const char* name;
    const char* longName;
    GLenum type;
    GLenum assemblyTarget;
};

constexpr StageName stageNames[] = {
    {"VS", "vertex", GL_VERTEX_SHADER, GL_VERTEX_PROGRAM_ARB},
    {"HS", "control", GL_TESS_CONTROL_SHADER, 0},
    {"DS", "evaluation", GL_TESS_EVALUATION_SHADER, 0},
    {"GS", "geometry", GL_GEOMETRY_SHADER, 0},
    {"PS", "fragment", GL_FRAGMENT_SHADER, GL_FRAGMENT_PROGRAM_ARB},
    {"CS", "compute", GL_COMPUTE_SHADER, 0},
};

// What runs a stage at the draw.
struct Subject {
    ObjectKey key;
    GLuint ours;
    GLenum stage; // a shader's type, or an assembly program's target
};

Subject findSubject(Replayer& replayer, const Experiment& experiment) {
    const auto* stage = std::ranges::find_if(stageNames, [&](const StageName& one) {
        return strcasecmp(one.name, experiment.name.c_str()) == 0 ||
               strcasecmp(one.longName, experiment.name.c_str()) == 0;
    });
    if (stage == std::end(stageNames))
        throw BadRequest(fmt::format(
            "there is no shader stage '{}'. Give VS, HS, DS, GS, PS or CS.", experiment.name));
    replayer.seekBefore(experiment.firstDraw);
    const Features& features = replayer.device().features();
    const auto subject = [&](NameClass nameClass, GLuint ours, GLenum type) {
        return Subject{
            replayer.names().keyOf(nameClass, replayer.names().programs(nameClass, ours)), ours,
            type};
    };
    const GLuint program = programOfStage(features, stage->type);
    const LinkedProgram& linked = replayer.executor().programs().linked(program);
    if (!linked.hasSource())
        throw BadRequest("that program was loaded as a binary, so it cannot be linked "
                         "with new source. Capture a run in which it is compiled from GLSL.");
    if (linked.has(stage->type))
        return subject(NameClass::Program, program, stage->type);
    if (features.legacy() && stage->assemblyTarget != 0 && glIsEnabled(stage->assemblyTarget))
        return subject(NameClass::AssemblyProgram,
                       query(glGetProgramivARB, stage->assemblyTarget, GL_PROGRAM_BINDING_ARB),
                       stage->assemblyTarget);
    throw BadRequest(fmt::format("draw {} has no shader for {}. Choose a stage that FD/Pipeline "
                                 "shows with one, or change fixed function with SetState.",
                                 experiment.firstDraw, stage->name));
}

std::vector<std::string> linesOf(const std::string& text) {
    std::vector<std::string> lines;
    std::istringstream stream(text);
    for (std::string line; std::getline(stream, line);)
        lines.push_back(line);
    return lines;
}

[[noreturn]] void refuseSource(const char* failure, const std::string& log,
                               const std::string& source) {
    // Mesa writes 0:12(3), NVIDIA 0(12), others ERROR: 0:12:, and assemblers "line 12".
    static const std::regex place(R"(^(?:\w+: )?(?:\d+[:(]|line )(\d{1,8}))");
    const std::vector<std::string> lines = linesOf(source);
    std::string text = fmt::format(
        "the source does not {}, so the old shader stays. Mend it, and send it again.", failure);
    for (const std::string& message : linesOf(log)) {
        std::smatch match;
        const std::size_t line =
            std::regex_search(message, match, place) ? std::stoul(match[1]) : 0;
        if (line != 0 && line <= lines.size())
            text += fmt::format("\nline {}: {}\n    {}", line, message, lines[line - 1]);
        else if (!message.empty())
            text += '\n' + message;
    }
    throw BadRequest(text);
}

void checkAssembly(GLenum target, const std::string& source) {
    GLuint trial = 0;
    glGenProgramsARB(1, &trial);
    glBindProgramARB(target, trial);
    clearErrors();
    glProgramStringARB(target, GL_PROGRAM_FORMAT_ASCII_ARB, std::ssize(source), source.data());
    const bool refused = raisedError();
    glDeleteProgramsARB(1, &trial);
    if (refused)
        refuseSource("compile", getString(GL_PROGRAM_ERROR_STRING_ARB), source);
}

} // namespace

void checkShader(Replayer& replayer, const Experiment& experiment) {
    const Subject subject = findSubject(replayer, experiment);
    if (subject.key.nameClass == NameClass::AssemblyProgram) {
        replayer.invalidate();
        return checkAssembly(subject.stage, experiment.value);
    }
    Programs& programs = replayer.executor().programs();
    const GLuint trial = glCreateProgram();
    const ScopeExit deleteTrial([&] { glDeleteProgram(trial); });
    const auto attach = [&](GLenum type, const std::string& source) {
        const GLuint shader = compileShader(type, source);
        glAttachShader(trial, shader);
        glDeleteShader(shader);
        return shader;
    };
    if (const GLuint shader = attach(subject.stage, experiment.value);
        query(glGetShaderiv, shader, GL_COMPILE_STATUS) == GL_FALSE)
        refuseSource("compile", shaderLog(shader), experiment.value);
    for (const LinkedShader& other : programs.linked(subject.ours).shaders)
        if (other.type != subject.stage)
            attach(other.type, other.source);
    programs.applyInputs(programs.linked(subject.ours), trial);
    glLinkProgram(trial);
    if (query(glGetProgramiv, trial, GL_LINK_STATUS) == GL_FALSE)
        refuseSource("link with the program's other stages", programLog(trial), "");
}

bool acceptsChange(const Features& features, const Experiment& experiment) {
    Undo undo;
    if (!makeChange(features, experiment, undo))
        return false;
    if (const GLenum error = glGetError(); error != GL_NO_ERROR)
        throw BadRequest(
            fmt::format("the driver refuses '{}' for {} with {}. Give a value that it takes.",
                        experiment.value, experiment.name, enumName(error)));
    if (experiment.kind == Experiment::Kind::State)
        checkStateKept(features, experiment);
    return true;
}

void setExperiments(Replayer& replayer, const std::vector<Experiment>& experiments) {

    Programs::Replacements replacements;
    for (const Experiment& experiment : experiments) {
        if (experiment.kind == Experiment::Kind::Shader) {
            const Subject subject = findSubject(replayer, experiment);
            replacements[subject.key][subject.stage] = experiment.value;
        }
    }
    replayer.experiment(experiments, std::move(replacements));
}

} // namespace stillframe::gl
