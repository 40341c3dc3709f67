// Where each input of the vertex stage comes from, and the values that it reads. The player's
// thread.
#pragma once

#include "base/format.h"
#include "wrappers/gl/replay/replayer.h"
#include "wrappers/gl/state/vertex_arrays.h"

namespace stillframe::gl {

using base::Vector4;

struct VertexInput {
    std::string name;  // the shader's, or gl_Color and the like
    VertexArray array; // not enabled for an attribute that reads its current value
    std::size_t step = 0;
    bool used = true;               // false for an enabled array that the shader does not read
    Scalar declared = Scalar::Void; // what the shader takes it as, where that is known

    int components() const { return array.size == GL_BGRA ? 4 : array.size; }
};

// The enabled arrays, and the shader's attributes that have none.
std::vector<VertexInput> readVertexInputs(Replayer& replayer);

// The shader's name for each location that it reads.
std::map<GLuint, std::string> attributeNames(Replayer& replayer);
// `names` serves generic attributes.
std::string inputName(GLenum array, GLuint index, const std::map<GLuint, std::string>& names);

// What an input reads while it has no array.
Vector4 currentValue(const VertexArray& array);
// Of one element. Without channels if the type is not known.
base::Format formatOf(const VertexArray& array);

} // namespace stillframe::gl
