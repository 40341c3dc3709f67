// Shaders, linked programs with their uniforms, and assembly programs.
#include "wrappers/gl/capture/snapshot/snapshot.h"
#include "wrappers/gl/capture/tracking/objects.h"
#include "wrappers/gl/state/uniforms.h"

namespace stillframe::gl {
namespace {

// For the shaders that a program was linked from; no driver hands out names this high.
constexpr GLuint firstBorrowedName = 0xFFFF0000;

void writeSource(CallBuffer& out, GLuint name, const std::string& source) {
    out.add(Id::glShaderSource, name, 1, source + '\0', 0);
}

void writeCompile(CallBuffer& out, GLuint name, const ShaderRecipe& recipe) {
    if (recipe.binary.empty()) {
        writeSource(out, name, recipe.source);
        if (recipe.compileCall.empty())
            return out.add(Id::glCompileShader, name);
        const Call call(recipe.compileCall.data());
        return out.add(call.id(), name, call.arguments().at(1), call.block(2).value_or(ByteView()),
                       0);
    }
    out.add(Id::glShaderBinary, 1, bytesOf(std::array{name}), recipe.binaryFormat, recipe.binary,
            recipe.binary.size());
    if (recipe.entryPoint)
        out.add(Id::glSpecializeShaderARB, name, *recipe.entryPoint, recipe.constantIds.size(),
                bytesOf(recipe.constantIds), bytesOf(recipe.constantValues));
}

void writeShader(Snapshot& out, const SharedSource& source, GLuint name) {
    const auto now = recipeFromDriver(name);
    const auto known = source.group.shaders.find(name);
    out.section(source.group.id, NameClass::Program, name, SectionPart::Storage);
    out.add(Id::glCreateShader, now->type, name);
    if (known != source.group.shaders.end())
        writeCompile(out, name, *known->second);
    else if (query(glGetShaderiv, name, GL_COMPILE_STATUS) != GL_FALSE)
        writeCompile(out, name, *now);
    if (!now->source.empty() &&
        (known == source.group.shaders.end() || known->second->source != now->source))
        writeSource(out, name, now->source);
    writeLabel(out, source.features(), GL_SHADER, name);
}

void writeLink(CallBuffer& out, GLuint program, const ProgramRecipe& recipe) {
    if (!recipe.binaryCall.empty())
        return out.append(recipe.binaryCall);
    GLuint name = firstBorrowedName;
    for (const auto& shader : recipe.shaders) {
        out.add(Id::glCreateShader, shader->type, name);
        writeCompile(out, name, *shader);
        out.add(Id::glAttachShader, program, name++);
    }
    for (const Bytes& input : recipe.linkedInputs)
        out.append(input);
    writeAttributeLocations(out, program);
    out.add(Id::glLinkProgram, program);
    while (name-- > firstBorrowedName) {
        out.add(Id::glDetachShader, program, name);
        out.add(Id::glDeleteShader, name);
    }
}

// Listing thousands of uniforms takes Mesa long, so it is done once.
struct ProgramInterface {
    ProgramInterface(const Features& features, GLuint name)
        : program(name), uniforms(readUniforms(features, name, BlockMembers::LeftOut)),
          blocks(readBlocks(features, name)) {}

    GLuint program;
    std::vector<Uniform> uniforms;
    std::vector<InterfaceBlock> blocks;
};

void writeResources(CallBuffer& out, const ProgramInterface& listed) {
    const auto& [program, uniforms, blocks] = listed;
    out.add(Id::sfProgramResource, program, GL_LINK_STATUS, GL_TRUE, std::string());
    for (const Uniform& uniform : uniforms)
        for (std::size_t element = 0; element < uniform.locations.size() && !uniform.name.empty();
             ++element)
            out.add(Id::sfProgramResource, program, GL_UNIFORM, uniform.locations[element],
                    uniform.elementName(element));
    for (const InterfaceBlock& block : blocks)
        if (!block.name.empty())
            out.add(Id::sfProgramResource, program, block.kind, block.index, block.name);
}

void writeValues(CallBuffer& out, const ProgramInterface& listed) {
    const auto& [program, uniforms, blocks] = listed;
    out.add(Id::glUseProgram, program);
    for (const Uniform& uniform : uniforms)
        if (!uniform.locations.empty())
            writeUniformValue(out, uniform, readUniformValue(program, uniform));
    for (const InterfaceBlock& block : blocks)
        out.add(block.kind == GL_UNIFORM_BLOCK ? Id::glUniformBlockBinding
                                               : Id::glShaderStorageBlockBinding,
                program, block.index, block.binding);
}

void writeProgram(Snapshot& out, const SharedSource& source, GLuint program) {
    const ProgramRecipe& recipe = source.group.programs[program];
    const bool linked = query(glGetProgramiv, program, GL_LINK_STATUS) != GL_FALSE;
    out.section(source.group.id, NameClass::Program, program, SectionPart::Storage);
    out.add(Id::glCreateProgram, program);
    std::optional<ProgramInterface> listed;
    if (linked) {
        writeLink(out, program, recipe);
        writeResources(out, listed.emplace(source.features(), program));
    }
    const auto working = source.group.executables.find(program);
    const bool runsEarlier = !linked && working != source.group.executables.end();
    if (runsEarlier)
        out.append(working->second.link);
    if (!linked || recipe.inputs != recipe.linkedInputs)
        for (const Bytes& input : recipe.inputs)
            out.append(input);
    for (const GLuint shader : attachedShaders(program))
        out.add(Id::glAttachShader, program, shader);
    writeLabel(out, source.features(), GL_PROGRAM, program);
    if (linked || runsEarlier) {
        out.section(source.group.id, NameClass::Program, program, SectionPart::Values);
        listed ? writeValues(out, *listed) : out.append(working->second.values);
    }
}

void writeAssemblyProgram(CallBuffer& out, GLenum target, GLuint name) {
    std::string text(query(glGetProgramivARB, target, GL_PROGRAM_LENGTH_ARB), '\0');
    out.add(Id::glBindProgramARB, target, name);
    if (!text.empty()) {
        glGetProgramStringARB(target, GL_PROGRAM_STRING_ARB, text.data());
        out.add(Id::glProgramStringARB, target, GL_PROGRAM_FORMAT_ASCII_ARB, text.size(), text);
    }
    for (GLint index = query(glGetProgramivARB, target, GL_MAX_PROGRAM_LOCAL_PARAMETERS_ARB);
         index-- > 0;) {
        std::array<GLfloat, 4> value{};
        glGetProgramLocalParameterfvARB(target, index, value.data());
        if (value != decltype(value){})
            out.add(Id::glProgramLocalParameter4fvARB, target, index, bytesOf(value));
    }
}

} // namespace

void keepExecutable(Context& context, GLuint program) {
    ShareGroup& group = *context.group;
    const std::lock_guard lock(group.mutex);
    const auto recipe = group.programs.find(program);
    if (recipe == group.programs.end() ||
        (recipe->second.shaders.empty() && recipe->second.binaryCall.empty()))
        return;
    const HiddenCalls hidden(context);
    if (query(glGetProgramiv, program, GL_LINK_STATUS) == GL_FALSE)
        return;
    group.executables.erase(program);
    // A pipeline or another context may be using it.
    if (GLint(program) != getInteger(GL_CURRENT_PROGRAM) && !group.hadSeveralContexts &&
        query(glGetProgramiv, program, GL_PROGRAM_SEPARABLE) == GL_FALSE)
        return;
    CallBuffer link;
    CallBuffer values;
    writeLink(link, program, recipe->second);
    const ProgramInterface listed(context.features(), program);
    writeResources(link, listed);
    writeValues(values, listed);
    group.executables[program] = {link.take(), values.take()};
}

void writeLinkOfBinary(CallBuffer& out, ShareGroup& group, GLuint program) {
    const std::lock_guard lock(group.mutex);
    // Shaders that are attached would be linked too.
    if (const ProgramRecipe& recipe = group.programs[program];
        recipe.binaryCall.empty() && query(glGetProgramiv, program, GL_ATTACHED_SHADERS) == 0)
        writeLink(out, program, recipe);
}

void writeAttributeLocations(CallBuffer& out, GLuint program) {
    const GLint longest = query(glGetProgramiv, program, GL_ACTIVE_ATTRIBUTE_MAX_LENGTH);
    for (GLint index = query(glGetProgramiv, program, GL_ACTIVE_ATTRIBUTES); index-- > 0;) {
        std::string name = queryText(longest, [&](GLsizei room, GLsizei* length, char* text) {
            GLint size = 0;
            GLenum type = 0;
            glGetActiveAttrib(program, index, room, length, &size, &type, text);
        });
        name = name.substr(0, name.find('['));
        if (const GLint location = glGetAttribLocation(program, name.c_str()); location >= 0)
            out.add(Id::glBindAttribLocation, program, location, name);
    }
}

void writeProgramResources(CallBuffer& out, const Features& features, GLuint program) {
    writeResources(out, {features, program});
}

void writePrograms(Snapshot& out, const SharedSource& source) {
    NameSet& names = source.group.names[int(NameClass::Program)];
    const std::vector<GLuint> all = names.list();
    out.section(source.group.id, NameClass::Program, 0, SectionPart::Values);
    source.group.definitions.write(out);
    for (const GLuint name : all)
        if (glIsShader(name))
            writeShader(out, source, name);
    for (const GLuint name : all)
        if (glIsProgram(name))
            writeProgram(out, source, name);
}

void writeAssemblyPrograms(Snapshot& out, const SharedSource& source) {
    std::vector<GLuint> names = source.group.names[int(NameClass::AssemblyProgram)].list();
    if (!source.features().has("GL_ARB_vertex_program") || !source.features().legacy())
        return;
    std::erase_if(names, [](GLuint name) { return !glIsProgramARB(name); });
    // Program 0 of each target can be loaded too.
    names.push_back(0);
    for (const GLuint name : names) {
        out.section(source.group.id, NameClass::AssemblyProgram, name, SectionPart::Storage);
        for (const GLenum target : {GL_VERTEX_PROGRAM_ARB, GL_FRAGMENT_PROGRAM_ARB}) {
            clearErrors();
            glBindProgramARB(target, name);
            if (!raisedError())
                writeAssemblyProgram(out, target, name);
            glBindProgramARB(target, 0);
        }
    }
}

} // namespace stillframe::gl
