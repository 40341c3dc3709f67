// The vertex arrays of the bound vertex array object, fixed-function and generic alike. Any thread
// with a context.
#pragma once

#include "wrappers/gl/state/driver.h"

namespace stillframe::gl {

// Stored in captures: never renumber.
enum class Conversion : std::uint8_t { ToFloat = 0, Normalized = 1, Integer = 2, Double = 3 };

constexpr GLenum genericArray = GL_VERTEX_ATTRIB_ARRAY_POINTER;

struct VertexArray {
    GLenum array = genericArray; // or GL_COLOR_ARRAY and the like
    GLuint index = 0;            // the attribute, or the texture unit
    bool enabled = false;
    GLint size = 4; // or GL_BGRA
    GLenum type = GL_FLOAT;
    Conversion conversion = Conversion::ToFloat;
    GLsizei stride = 0; // as given: 0 for tight
    GLuint buffer = 0;
    std::uintptr_t pointer = 0; // an offset if there is a buffer
    GLuint divisor = 0;

    std::size_t elementSize() const;
    std::size_t step() const { return stride != 0 ? stride : elementSize(); }
    bool operator==(const VertexArray&) const = default;
};

enum class Arrays : std::uint8_t { All, Enabled };

std::vector<VertexArray> readVertexArrays(const Features& features, Arrays which);
// All but the divisor. Leaves the other state alone.
void applyVertexArray(const VertexArray& array);

// An sfVertexArray; its pointer is the offset of `data` within the array, if there is any.
void writeVertexArray(CallBuffer& out, const VertexArray& array, GLint64 byteCount = 0);
VertexArray vertexArrayOf(Arguments sfVertexArrayCall);

// Everything that the bound object holds.
void writeBoundVertexArray(CallBuffer& out, const Features& features);
// Leaves object 0 bound in `out`.
void writeDefaultVertexArray(CallBuffer& out, const Features& features);

} // namespace stillframe::gl
