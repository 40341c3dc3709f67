// What glBindVertexBuffer has set for an array, which the attribute's own state may not show. Any
// thread with a context.
#pragma once

#include "wrappers/gl/state/vertex_arrays.h"

namespace stillframe::gl {

struct VertexBinding {
    GLuint index = 0;
    GLuint buffer = 0;
    GLintptr offset = 0;
    GLsizei stride = 0;
    GLuint divisor = 0;
};

// Empty for a fixed-function array, and in a context that has no such bindings.
inline std::optional<VertexBinding> vertexBindingOf(const Features& features,
                                                    const VertexArray& array) {
    if (array.array != genericArray || !features.since(43, 31, "GL_ARB_vertex_attrib_binding"))
        return std::nullopt;
    const GLuint index = query(glGetVertexAttribiv, array.index, GL_VERTEX_ATTRIB_BINDING);
    return VertexBinding{index, GLuint(getInteger(GL_VERTEX_BINDING_BUFFER, index)),
                         GLintptr(getInteger64(GL_VERTEX_BINDING_OFFSET, index)),
                         getInteger(GL_VERTEX_BINDING_STRIDE, index),
                         GLuint(getInteger(GL_VERTEX_BINDING_DIVISOR, index))};
}

} // namespace stillframe::gl
