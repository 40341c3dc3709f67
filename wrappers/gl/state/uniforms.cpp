#include "wrappers/gl/state/uniforms.h"

#include <algorithm>

namespace stillframe::gl {
namespace {

#define VECTORS(TYPE, plain, prefix, scalar, suffix, ext)                                          \
    {GL_##TYPE##ext, plain, Scalar::scalar, 1, 1, Id::glUniform1##suffix},                         \
        {GL_##TYPE##_VEC2##ext, prefix "vec2", Scalar::scalar, 1, 2, Id::glUniform2##suffix},      \
        {GL_##TYPE##_VEC3##ext, prefix "vec3", Scalar::scalar, 1, 3, Id::glUniform3##suffix}, {    \
        GL_##TYPE##_VEC4##ext, prefix "vec4", Scalar::scalar, 1, 4, Id::glUniform4##suffix         \
    }
#define MATRICES(shape, columns, rows)                                                             \
    {GL_FLOAT_MAT##shape,           "mat" #shape, Scalar::Float, columns, rows,                    \
     Id::glUniformMatrix##shape##fv},                                                              \
    {                                                                                              \
        GL_DOUBLE_MAT##shape, "dmat" #shape, Scalar::Double, columns, rows,                        \
            Id::glUniformMatrix##shape##dv                                                         \
    }

constexpr UniformType types[] = {
    VECTORS(INT, "int", "i", I32, iv, ),
    VECTORS(FLOAT, "float", "", Float, fv, ),
    VECTORS(UNSIGNED_INT, "uint", "u", U32, uiv, ),
    VECTORS(BOOL, "bool", "b", I32, iv, ),
    VECTORS(DOUBLE, "double", "d", Double, dv, ),
    VECTORS(INT64, "int64_t", "i64", I64, i64vARB, _ARB),
    VECTORS(UNSIGNED_INT64, "uint64_t", "u64", U64, ui64vARB, _ARB),
    MATRICES(2, 2, 2),
    MATRICES(3, 3, 3),
    MATRICES(4, 4, 4),
    MATRICES(2x3, 2, 3),
    MATRICES(2x4, 2, 4),
    MATRICES(3x2, 3, 2),
    MATRICES(3x4, 3, 4),
    MATRICES(4x2, 4, 2),
    MATRICES(4x3, 4, 3),
};

Id getterOf(Scalar scalar) {
    switch (scalar) {
    case Scalar::Float:
        return Id::glGetUniformfv;
    case Scalar::Double:
        return Id::glGetUniformdv;
    case Scalar::U32:
        return Id::glGetUniformuiv;
    case Scalar::I64:
        return Id::glGetUniformi64vARB;
    case Scalar::U64:
        return Id::glGetUniformui64vARB;
    default:
        return Id::glGetUniformiv;
    }
}

GLint resourceValue(GLuint program, GLenum kind, GLuint index, GLenum property) {
    GLint value = -1;
    glGetProgramResourceiv(program, kind, index, 1, &property, 1, nullptr, &value);
    return value;
}

} // namespace

std::vector<GLuint> attachedShaders(GLuint program) {
    std::vector<GLuint> shaders(query(glGetProgramiv, program, GL_ATTACHED_SHADERS));
    glGetAttachedShaders(program, std::ssize(shaders), nullptr, shaders.data());
    return shaders;
}

std::string shaderSource(GLuint shader) {
    const GLint length = query(glGetShaderiv, shader, GL_SHADER_SOURCE_LENGTH);
    return queryText(length, glGetShaderSource, shader);
}

const UniformType& uniformType(GLenum type) {
    const auto* found = std::ranges::find(types, type, &UniformType::type);
    return found == std::end(types) ? types[0] : *found;
}

std::string Uniform::elementName(std::size_t element) const {
    return array ? name + "[" + std::to_string(element) + "]" : name;
}

GLuint programTakingUniforms(const Features& features) {
    const GLuint program = getInteger(GL_CURRENT_PROGRAM);
    if (program != 0 || !features.since(41, 31))
        return program;
    const GLuint pipeline = getInteger(GL_PROGRAM_PIPELINE_BINDING);
    return pipeline == 0 ? 0 : query(glGetProgramPipelineiv, pipeline, GL_ACTIVE_PROGRAM);
}

GLuint programReachedBy(const Features& features, Arguments call) {
    return call.command().find(NameClass::Program) ? call.get(NameClass::Program)
                                                   : programTakingUniforms(features);
}

std::vector<Uniform> readUniforms(const Features& features, GLuint program, BlockMembers members) {
    std::vector<bool> leftOut(query(glGetProgramiv, program, GL_ACTIVE_UNIFORMS));
    const bool leavesOut = members == BlockMembers::LeftOut && features.since(31, 30);
    for (GLint block = leavesOut ? query(glGetProgramiv, program, GL_ACTIVE_UNIFORM_BLOCKS) : 0;
         block-- > 0;) {
        // Mesa takes as long to count them as to list them.
        std::vector<GLint> indices(leftOut.size() + 1, -1);
        glGetActiveUniformBlockiv(program, block, GL_UNIFORM_BLOCK_ACTIVE_UNIFORM_INDICES,
                                  indices.data());
        for (const GLint index : indices)
            if (std::size_t(index) < leftOut.size())
                leftOut[index] = true;
    }
    std::vector<Uniform> uniforms;
    const GLint longest = query(glGetProgramiv, program, GL_ACTIVE_UNIFORM_MAX_LENGTH);
    for (GLuint index = 0; index < leftOut.size(); ++index) {
        if (leftOut[index])
            continue;
        Uniform& uniform = uniforms.emplace_back();
        uniform.index = index;
        uniform.name = queryText(longest, [&](GLsizei room, GLsizei* length, char* name) {
            glGetActiveUniform(program, index, room, length, &uniform.size, &uniform.type, name);
        });
        uniform.array = uniform.name.ends_with("[0]") || uniform.size > 1;
        if (uniform.name.ends_with("[0]"))
            uniform.name.resize(uniform.name.size() - 3);
        // SPIR-V need not name its uniforms, but gives each a location.
        const bool unnamed = uniform.name.empty() && features.since(43, 31);
        const GLint first = unnamed ? resourceValue(program, GL_UNIFORM, index, GL_LOCATION)
                                    : glGetUniformLocation(program, uniform.name.c_str());
        for (GLint element = 0; first >= 0 && element < uniform.size; ++element)
            uniform.locations.push_back(
                unnamed || element == 0
                    ? first + element
                    : glGetUniformLocation(program, uniform.elementName(element).c_str()));
    }
    return uniforms;
}

Bytes readUniformValue(GLuint program, const Uniform& uniform) {
    const UniformType& type = uniformType(uniform.type);
    Bytes value;
    for (const GLint location : uniform.locations) {
        std::array<double, 16> element{};
        const std::array words{toWord(program), toWord(location), toWord(element.data())};
        callDriver(getterOf(type.scalar), words.data());
        const ByteView bytes = bytesOf(element).first(type.byteSize());
        value.insert(value.end(), bytes.begin(), bytes.end());
    }
    return value;
}

void writeUniformValue(CallBuffer& out, const Uniform& uniform, ByteView value) {
    const UniformType& type = uniformType(uniform.type);
    const std::size_t count = value.size() / type.byteSize();
    if (type.columns > 1)
        out.add(type.setter, uniform.locations[0], count, GL_FALSE, value);
    else
        out.add(type.setter, uniform.locations[0], count, value);
}

std::vector<InterfaceBlock> readBlocks(const Features& features, GLuint program) {
    std::vector<InterfaceBlock> blocks;
    if (features.since(31, 30, "GL_ARB_uniform_buffer_object")) {
        const GLint longest =
            query(glGetProgramiv, program, GL_ACTIVE_UNIFORM_BLOCK_MAX_NAME_LENGTH);
        const GLuint count = query(glGetProgramiv, program, GL_ACTIVE_UNIFORM_BLOCKS);
        for (GLuint index = 0; index < count; ++index)
            blocks.push_back({GL_UNIFORM_BLOCK, index,
                              queryText(longest, glGetActiveUniformBlockName, program, index),
                              GLuint(query(glGetActiveUniformBlockiv, program, index,
                                           GL_UNIFORM_BLOCK_BINDING))});
    }
    if (features.since(43, 31, "GL_ARB_shader_storage_buffer_object")) {
        constexpr GLenum kind = GL_SHADER_STORAGE_BLOCK;
        const GLint longest = query(glGetProgramInterfaceiv, program, kind, GL_MAX_NAME_LENGTH);
        const GLuint count = query(glGetProgramInterfaceiv, program, kind, GL_ACTIVE_RESOURCES);
        for (GLuint index = 0; index < count; ++index)
            blocks.push_back({kind, index,
                              queryText(longest, glGetProgramResourceName, program, kind, index),
                              GLuint(resourceValue(program, kind, index, GL_BUFFER_BINDING))});
    }
    return blocks;
}

} // namespace stillframe::gl
