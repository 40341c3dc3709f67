#include "wrappers/gl/replay/program_variant.h"

#include "wrappers/gl/state/context_state.h"
#include "wrappers/gl/state/uniforms.h"

#include <fmt/ranges.h>
#include <regex>

namespace stillframe::gl {
namespace {

std::string nameIn(const ProgramVariant& variant, const std::string& name) {
    return variant.renamed ? variant.renamed(name) : name;
}

// A variant may use more attributes or fewer, and the linker would then move the others.
std::map<std::string, GLint> attributesOf(GLuint program) {
    std::map<std::string, GLint> locations;
    for (GLint index = query(glGetProgramiv, program, GL_ACTIVE_ATTRIBUTES); index-- > 0;) {
        const std::string name = queryText(1024, [&](GLsizei room, GLsizei* length, char* text) {
            GLint size = 0;
            GLenum type = 0;
            glGetActiveAttrib(program, index, room, length, &size, &type, text);
        });
        if (const GLint location = glGetAttribLocation(program, name.c_str()); location >= 0)
            locations[name.substr(0, name.find('['))] = location;
    }
    return locations;
}

GLuint build(Programs& programs, GLuint original, const ProgramVariant& variant, bool separable) {
    const LinkedProgram& base = programs.linked(original);
    std::vector<LinkedShader> shaders = variant.shaders;
    if (!variant.source.empty())
        shaders.push_back({variant.stage, variant.source});
    const LinkedProgram given{shaders};
    for (const LinkedShader& one : base.shaders)
        if (!given.has(one.type) && (!variant.alone || one.type == variant.stage))
            shaders.push_back(one);
    const GLuint program = glCreateProgram();
    std::string log;
    for (const LinkedShader& one : shaders) {
        const GLuint shader = compileShader(one.type, one.source);
        if (query(glGetShaderiv, shader, GL_COMPILE_STATUS) == GL_FALSE)
            log += shaderLog(shader);
        glAttachShader(program, shader);
        glDeleteShader(shader);
    }
    programs.applyInputs(base, program);
    if (original != 0 && !base.isSpirv())
        for (const auto& [name, location] : attributesOf(original))
            glBindAttribLocation(program, location, nameIn(variant, name).c_str());
    if (separable)
        glProgramParameteri(program, GL_PROGRAM_SEPARABLE, GL_TRUE);
    std::vector<const char*> names;
    names.reserve(variant.feedback.size());
    for (const std::string& name : variant.feedback)
        names.push_back(name.c_str());
    if (!names.empty() || variant.alone)
        glTransformFeedbackVaryings(program, std::ssize(names), names.data(),
                                    GL_INTERLEAVED_ATTRIBS);
    glLinkProgram(program);
    if (query(glGetProgramiv, program, GL_LINK_STATUS) != GL_FALSE)
        return program;
    if (log.empty())
        log = programLog(program);
    glDeleteProgram(program);
    throw NoVariant(log);
}

// Into the program in use.
void copyValues(const Features& features, GLuint from, GLuint to, const ProgramVariant& variant,
                bool keepsLocations) {
    CallBuffer calls;
    for (Uniform& uniform : readUniforms(features, from, BlockMembers::LeftOut)) {
        if (uniform.locations.empty())
            continue;
        const Bytes value = readUniformValue(from, uniform);
        if (!keepsLocations)
            uniform.locations[0] = glGetUniformLocation(to, nameIn(variant, uniform.name).c_str());
        writeUniformValue(calls, uniform, value);
    }
    const std::vector<InterfaceBlock> ours = readBlocks(features, to);
    for (const InterfaceBlock& block : readBlocks(features, from))
        for (const InterfaceBlock& same : ours)
            if (same.kind == block.kind && same.name == nameIn(variant, block.name) &&
                same.binding != block.binding)
                (block.kind == GL_UNIFORM_BLOCK
                     ? glUniformBlockBinding
                     : glShaderStorageBlockBinding)(to, same.index, block.binding);
    runOwnCalls(calls);
}

} // namespace

ScopedVariant::ScopedVariant(Replayer& replayer, const ProgramVariant& variant)
    : m_original(programOfStage(replayer.device().features(), variant.stage)),
      m_pipeline(getInteger(GL_CURRENT_PROGRAM) == 0 ? getInteger(GL_PROGRAM_PIPELINE_BINDING) : 0),
      m_alone(variant.alone), m_executor(replayer.executor()) {
    const Features& features = replayer.device().features();
    LinkedProgram& base = m_executor.programs().linked(m_original);
    if (!base.hasSource())
        throw NoVariant("the program was loaded as a binary, so it has no source");
    std::string description = fmt::format("{} {} {} {} {}", m_pipeline != 0, m_alone, variant.stage,
                                          fmt::join(variant.feedback, ","), variant.source);
    for (const LinkedShader& one : variant.shaders)
        description += one.source;
    if (variant.shared)
        description += fmt::format("{}", attributesOf(m_original));
    auto& known = variant.shared ? m_executor.programs().familyOf(base).variants : base.variants;
    if (!known.contains(description)) {
        const GLuint made = build(m_executor.programs(), m_original, variant, m_pipeline != 0);
        known[description] = made;
    }
    m_variant = known[description];
    for (const ShaderStage& stage : shaderStages())
        if (stage.type == variant.stage ||
            (m_original != 0 && programOfStage(features, stage.type) == m_original))
            m_stages |= stage.bit;
    // Any change of program resets them.
    writeSubroutines(m_subroutines, features);
    glUseProgram(m_variant);
    if (m_original != 0)
        copyValues(features, m_original, m_variant, variant, base.isSpirv());
    // A program in use takes the place of a whole pipeline.
    m_alone ? m_executor.run(m_subroutines.bytes()) : use(m_variant, m_stages);
    clearErrors();
}

ScopedVariant::~ScopedVariant() {
    use(m_original, m_stages);
    clearErrors();
}

void ScopedVariant::use(GLuint program, GLbitfield stages) const {
    glUseProgram(m_pipeline == 0 ? program : 0);
    if (m_pipeline != 0)
        glUseProgramStages(m_pipeline, stages, program);
    m_executor.run(m_subroutines.bytes());
}

int esVersionOf(const Features& features, const LinkedProgram& program) {
    static const std::regex directive(R"(^[ \t]*#\s*version\s+(\d{3})([ \t]+es\b)?)",
                                      std::regex::multiline);
    std::smatch match;
    if (program.shaders.empty() || !std::regex_search(program.shaders[0].source, match, directive))
        return features.es() ? 100 : 0;
    return match[1] == "100" || match[2].matched ? std::stoi(match[1]) : 0;
}

std::string simpleFragmentShader(Replayer& replayer, const std::string& body) {
    const Features& features = replayer.device().features();
    Programs& programs = replayer.executor().programs();
    const LinkedProgram& vertex = programs.linked(programOfStage(features, GL_VERTEX_SHADER));
    // After a geometry shader, the number is whatever that has written.
    const bool numbered =
        !programs.linked(programOfStage(features, GL_GEOMETRY_SHADER)).has(GL_GEOMETRY_SHADER);
    clearErrors();
    // ES links only shaders of one version.
    const int esVersion = esVersionOf(features, vertex);
    const bool es = esVersion != 0;
    const int desktopVersion = features.version >= 32 ? 150 : 110;
    const int version = es ? esVersion : desktopVersion;
    const bool old = version < 150;
    return fmt::format("#version {}{}\n{}{}{}\nvoid main() {{\n{}\n}}\n", version,
                       es && !old                  ? " es"
                       : features.legacy() && !old ? " compatibility"
                                                   : "",
                       es ? "precision highp float;\n" : "",
                       numbered && (version == 150 || version == 320) ? "#define HAS_PRIMITIVE_ID\n"
                                                                      : "",
                       old ? "#define result gl_FragColor" : "out vec4 result;", body);
}

} // namespace stillframe::gl
