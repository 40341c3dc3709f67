#include "wrappers/gl/replay/program_variant.h"

#include "wrappers/gl/state/context_state.h"
#include "wrappers/gl/state/uniforms.h"

#include <fmt/format.h>
#include <regex>

namespace stillframe::gl {
namespace {

GLuint build(Programs& programs, const LinkedProgram& base, const Variant& variant,
             bool separable) {
    std::vector<LinkedShader> shaders = base.shaders;
    if (!variant.source.empty()) {
        std::erase_if(shaders, [&](const LinkedShader& one) { return one.type == variant.stage; });
        shaders.push_back({variant.stage, variant.source});
    }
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
    if (separable)
        glProgramParameteri(program, GL_PROGRAM_SEPARABLE, GL_TRUE);
    std::vector<const char*> names;
    names.reserve(variant.feedback.size());
    for (const std::string& name : variant.feedback)
        names.push_back(name.c_str());
    if (!names.empty())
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
void copyValues(const Features& features, GLuint from, GLuint to) {
    CallBuffer calls;
    for (Uniform& uniform : readUniforms(features, from)) {
        if (uniform.locations.empty())
            continue;
        const Bytes value = readUniformValue(from, uniform);
        uniform.locations[0] = glGetUniformLocation(to, uniform.name.c_str());
        writeUniformValue(calls, uniform, value);
    }
    const std::vector<InterfaceBlock> ours = readBlocks(features, to);
    for (const InterfaceBlock& block : readBlocks(features, from))
        for (const InterfaceBlock& same : ours)
            if (same.kind == block.kind && same.name == block.name && same.binding != block.binding)
                (block.kind == GL_UNIFORM_BLOCK
                     ? glUniformBlockBinding
                     : glShaderStorageBlockBinding)(to, same.index, block.binding);
    for (const Call call : calls.calls()) {
        std::array<Word, maxWords> words{};
        std::copy_n(call.arguments().words, call.wordCount(), words.begin());
        const std::size_t last = call.command().parameterCount - 1;
        words.at(last) = toWord(call.block(last).value_or(ByteView()).data());
        callDriver(call.id(), words.data());
    }
}

} // namespace

ScopedVariant::ScopedVariant(Replayer& replayer, const Variant& variant)
    : m_original(programOfStage(replayer.device().features(), variant.stage)),
      m_pipeline(getInteger(GL_CURRENT_PROGRAM) == 0 ? getInteger(GL_PROGRAM_PIPELINE_BINDING) : 0),
      m_executor(replayer.executor()) {
    const Features& features = replayer.device().features();
    LinkedProgram& base = m_executor.programs().linked(m_original);
    if (!base.hasSource())
        throw NoVariant("the program was loaded as a binary or as SPIR-V, so it has no source");
    const std::string description = fmt::format("{} {} {} {}", m_pipeline != 0, variant.stage,
                                                fmt::join(variant.feedback, ","), variant.source);
    if (!base.variants.contains(description)) {
        const GLuint made = build(m_executor.programs(), base, variant, m_pipeline != 0);
        base.variants[description] = made;
    }
    m_variant = base.variants[description];
    for (const ShaderStage& stage : shaderStages())
        if (stage.type == variant.stage ||
            (m_original != 0 && programOfStage(features, stage.type) == m_original))
            m_stages |= stage.bit;
    // Any change of program resets them.
    writeSubroutines(m_subroutines, features);
    glUseProgram(m_variant);
    if (m_original != 0)
        copyValues(features, m_original, m_variant);
    use(m_variant, m_stages);
    failed();
}

ScopedVariant::~ScopedVariant() {
    use(m_original, m_stages);
    failed();
}

void ScopedVariant::use(GLuint program, GLbitfield stages) const {
    glUseProgram(m_pipeline == 0 ? program : 0);
    if (m_pipeline != 0)
        glUseProgramStages(m_pipeline, stages, program);
    m_executor.run(m_subroutines.bytes());
}

std::string simpleFragmentShader(Replayer& replayer, const std::string& body) {
    const Features& features = replayer.device().features();
    Programs& programs = replayer.executor().programs();
    const LinkedProgram& vertex = programs.linked(programOfStage(features, GL_VERTEX_SHADER));
    // After a geometry shader, the number is whatever that has written.
    const bool numbered =
        !programs.linked(programOfStage(features, GL_GEOMETRY_SHADER)).has(GL_GEOMETRY_SHADER);
    failed();
    int version = features.version >= 32 ? 150 : 110;
    if (features.es()) {
        // ES links only shaders of one version.
        static const std::regex directive(R"(#\s*version\s+(3\d0)\s+es)");
        std::smatch match;
        const bool modern = !vertex.shaders.empty() &&
                            std::regex_search(vertex.shaders[0].source, match, directive);
        version = modern ? std::stoi(match[1]) : 100;
    }
    const bool old = version < 150;
    return fmt::format("#version {}{}\n{}{}{}\nvoid main() {{\n{}\n}}\n", version,
                       features.es() && !old       ? " es"
                       : features.legacy() && !old ? " compatibility"
                                                   : "",
                       features.es() ? "precision highp float;\n" : "",
                       numbered && (version == 150 || version == 320) ? "#define HAS_PRIMITIVE_ID\n"
                                                                      : "",
                       old ? "#define result gl_FragColor" : "out vec4 result;", body);
}

} // namespace stillframe::gl
