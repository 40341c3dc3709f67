#include "wrappers/gl/replay/programs.h"

#include "wrappers/gl/state/uniforms.h"

#include <algorithm>

namespace stillframe::gl {

std::string shaderLog(GLuint shader) {
    return queryText(query(glGetShaderiv, shader, GL_INFO_LOG_LENGTH), glGetShaderInfoLog, shader);
}

std::string programLog(GLuint program) {
    return queryText(query(glGetProgramiv, program, GL_INFO_LOG_LENGTH), glGetProgramInfoLog,
                     program);
}

bool LinkedProgram::hasSource() const {
    return !fromBinary && std::ranges::none_of(shaders, &std::string::empty, &LinkedShader::source);
}

bool LinkedProgram::has(GLenum type) const {
    return std::ranges::count(shaders, type, &LinkedShader::type) != 0;
}

bool LinkedProgram::isSpirv() const {
    return !std::ranges::all_of(shaders, &std::string::empty, &LinkedShader::disassembly);
}

bool Programs::handles(const Command& command) {
    return command.action == Action::ShaderBinary ||
           (command.action == Action::Compile && command.find("pEntryPoint")) ||
           command.action == Action::Link || command.action == Action::LinkInput ||
           command.action == Action::LoadProgram || &command == &describe(Id::glProgramStringARB) ||
           (command.action == Action::Create && command.result().nameClass == NameClass::Program);
}

void Programs::applyInputs(const LinkedProgram& from, GLuint program) {
    for (const Bytes& input : from.inputs) {
        PreparedCall prepared(Call(input.data()), m_names, m_device.features());
        prepared.words[0] = program;
        callDriver(prepared.id, prepared.words.data());
    }
}

const std::map<GLenum, std::string>& Programs::replacementsOf(NameClass nameClass, GLuint name) {
    static const std::map<GLenum, std::string> none;
    const auto found = m_replacements.find(m_names.keyOf(nameClass, name));
    return found == m_replacements.end() ? none : found->second;
}

LinkedProgram& Programs::renew(GLuint program) {
    LinkedProgram& entry = linked(program);
    for (const auto& [description, variant] : entry.variants)
        glDeleteProgram(variant);
    return entry = {{}, m_inputs[{m_device.group(), program}]};
}

// Other stages may take parameters that their source does not tell.
void Programs::joinFamily(LinkedProgram& entry, GLuint program) {
    std::uint64_t hash = 0;
    for (const LinkedShader& one : entry.shaders) {
        if (one.type == GL_VERTEX_SHADER)
            hash = base::hashOf(one.source, hash);
        else if (one.type != GL_FRAGMENT_SHADER)
            return;
    }
    if (hash == 0 || !entry.hasSource() || entry.isSpirv())
        return;
    entry.family = hash;
    familyOf(entry).members.insert(program);
}

void Programs::noteSpirv(Call call, PreparedCall& prepared) {
    const auto wordsOf = [&](std::size_t parameter) {
        const ByteView bytes = call.block(parameter).value_or(ByteView());
        std::vector<std::uint32_t> words(bytes.size() / 4);
        std::ranges::copy(bytes.first(words.size() * 4), reinterpret_cast<char*>(words.data()));
        return words;
    };
    if (call.command().action == Action::ShaderBinary) {
        for (const GLuint name : wordsOf(1))
            m_modules[{m_device.group(), m_names.ours(NameClass::Program, name)}] = {wordsOf(3)};
        return;
    }
    spirv::OpenGlShader& shader = m_modules[{m_device.group(), prepared.words[0]}];
    shader.entry = call.text(1);
    const std::vector<std::uint32_t> ids = wordsOf(3);
    const std::vector<std::uint32_t> values = wordsOf(4);
    for (std::size_t at = 0; at < std::min(ids.size(), values.size()); ++at)
        shader.constants[ids[at]] = values[at];
}

LinkedShader Programs::describeShader(GLuint shader) {
    const GLenum type = query(glGetShaderiv, shader, GL_SHADER_TYPE);
    // Some drivers give a text of their own making for SPIR-V.
    if (!m_device.features().since(46, never, "GL_ARB_gl_spirv") ||
        query(glGetShaderiv, shader, GL_SPIR_V_BINARY) == GL_FALSE)
        return {type, shaderSource(shader), shaderLog(shader)};
    constexpr std::array<GLenum, 6> models{GL_VERTEX_SHADER,          GL_TESS_CONTROL_SHADER,
                                           GL_TESS_EVALUATION_SHADER, GL_GEOMETRY_SHADER,
                                           GL_FRAGMENT_SHADER,        GL_COMPUTE_SHADER};
    spirv::OpenGlText text = textOf(m_modules[{m_device.group(), shader}],
                                    std::ranges::find(models, type) - models.begin());
    return {type, std::move(text.source),
            text.isDecompiled ? "This is decompiled from SPIR-V." : shaderLog(shader), false,
            std::move(text.disassembly)};
}

void Programs::link(GLuint name, GLuint program) {
    std::map<GLenum, std::string> replacements = replacementsOf(NameClass::Program, name);
    std::vector<GLuint> shaders = attachedShaders(program);
    const auto typeOf = [](GLuint shader) {
        return GLenum(query(glGetShaderiv, shader, GL_SHADER_TYPE));
    };
    // SPIR-V cannot be linked with GLSL.
    for (const GLuint shader : replacements.empty() ? std::vector<GLuint>() : shaders)
        if (const LinkedShader one = describeShader(shader); !one.disassembly.empty())
            replacements.try_emplace(one.type, one.source);
    // Holds the shaders that are set aside, since detaching a deleted one would end it.
    const GLuint keeper = replacements.empty() ? 0 : glCreateProgram();
    std::vector<GLuint> setAside;
    std::erase_if(shaders, [&](GLuint shader) {
        if (!replacements.contains(typeOf(shader)))
            return false;
        glAttachShader(keeper, setAside.emplace_back(shader));
        glDetachShader(program, shader);
        return true;
    });
    const std::size_t kept = shaders.size();
    for (const auto& [type, source] : replacements)
        glAttachShader(program, shaders.emplace_back(compileShader(type, source)));
    glLinkProgram(program);

    LinkedProgram& entry = renew(program);
    for (const GLuint shader : shaders) {
        LinkedShader& one = entry.shaders.emplace_back(describeShader(shader));
        if (entry.shaders.size() > kept) {
            one.replaced = replacementsOf(NameClass::Program, name).contains(one.type);
            glDetachShader(program, shader);
            glDeleteShader(shader);
        }
    }
    for (const GLuint shader : setAside)
        glAttachShader(program, shader);
    glDeleteProgram(keeper);
    joinFamily(entry, program);
}

GLuint Programs::createLinked(Call call) {
    const GLenum type = call.arguments().at(0);
    const auto& replacements = replacementsOf(NameClass::Program, call.arguments().result());
    std::string source =
        replacements.contains(type) ? replacements.at(type) : std::string(call.text(2));
    std::erase(source, '\0');
    const char* text = source.c_str();
    const GLuint program = glCreateShaderProgramv(type, 1, &text);
    CallBuffer separable;
    separable.add(Id::glProgramParameteri, 0, GL_PROGRAM_SEPARABLE, GL_TRUE);
    m_inputs[{m_device.group(), program}] = std::vector<Bytes>{separable.take()};
    renew(program).shaders.push_back(
        {type, source, programLog(program), replacements.contains(type)});
    return program;
}

void Programs::loadAssembly(PreparedCall& prepared) {
    const GLenum target = prepared.words[0];
    const GLuint bound = query(glGetProgramivARB, target, GL_PROGRAM_BINDING_ARB);
    const auto& replacements = replacementsOf(NameClass::AssemblyProgram,
                                              m_names.programs(NameClass::AssemblyProgram, bound));
    if (const auto found = replacements.find(target); found != replacements.end()) {
        prepared.words[2] = found->second.size();
        prepared.words[3] = toWord(found->second.data());
    }
}

Word Programs::run(Call call, PreparedCall& prepared) {
    const Command& command = call.command();
    const auto program = fromWord<GLuint>(prepared.words[0]);
    if (command.find(Data::Strings) && command.action == Action::LoadProgram)
        return createLinked(call);
    if (command.action == Action::Link && glIsProgram(program)) {
        link(call.arguments().at(0), program);
        return 0;
    }
    if (call.id() == Id::glProgramStringARB)
        loadAssembly(prepared);
    const Word result = callDriver(prepared.id, prepared.words.data());
    if (command.action == Action::Create) {
        m_inputs.erase({m_device.group(), result});
        renew(result);
    } else if (command.action == Action::LoadProgram) {
        renew(program).fromBinary = true;
    } else if (command.action == Action::ShaderBinary || command.action == Action::Compile) {
        if (call.error() == GL_NO_ERROR)
            noteSpirv(call, prepared);
    } else if (command.action == Action::LinkInput) {
        std::vector<Bytes>& inputs = m_inputs[{m_device.group(), program}];
        const Bytes stored(call.bytes().begin(), call.bytes().end());
        std::erase(inputs, stored);
        inputs.push_back(stored);
    }
    return result;
}

} // namespace stillframe::gl
