// A program's shaders, and the types, names, locations and values of its uniforms. Any thread with
// a context.
#pragma once

#include "wrappers/gl/state/driver.h"

namespace stillframe::gl {

std::vector<GLuint> attachedShaders(GLuint program);
std::string shaderSource(GLuint shader);

struct UniformType {
    GLenum type;
    const char* name; // as GLSL spells it
    Scalar scalar;
    int columns; // 1 but for a matrix
    int rows;
    Id setter;

    std::size_t byteSize() const { return sizeOf(scalar) * columns * rows; }
};

// Samplers, images and whatever else is not listed count as one int.
const UniformType& uniformType(GLenum type);

struct Uniform {
    std::string name; // without the [0] of an array
    GLenum type = 0;
    GLuint index = 0;
    GLint size = 1;
    bool array = false;
    std::vector<GLint> locations; // of each element; empty for a member of a block

    std::string elementName(std::size_t element) const;
};

// Mesa takes a time for the members of blocks that grows with the square of their number.
enum class BlockMembers : std::uint8_t { Listed, LeftOut };

std::vector<Uniform> readUniforms(const Features& features, GLuint program,
                                  BlockMembers members = BlockMembers::Listed);
// All elements, one after the other.
Bytes readUniformValue(GLuint program, const Uniform& uniform);
// For the program in use.
void writeUniformValue(CallBuffer& out, const Uniform& uniform, ByteView value);

struct InterfaceBlock {
    GLenum kind; // GL_UNIFORM_BLOCK or GL_SHADER_STORAGE_BLOCK
    GLuint index;
    std::string name;
    GLuint binding;
};

std::vector<InterfaceBlock> readBlocks(const Features& features, GLuint program);

// The one that glUniform would change.
GLuint programTakingUniforms(const Features& features);
// The one that the call names, or else that one.
GLuint programReachedBy(const Features& features, Arguments call);

} // namespace stillframe::gl
