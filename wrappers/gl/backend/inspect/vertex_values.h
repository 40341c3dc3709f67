// The numbers that a vertex attribute gets from an array or from a call. The player's thread.
#pragma once

#include "player/mesh_builder.h"
#include "wrappers/gl/backend/inspect/vertex_inputs.h"
#include "wrappers/gl/state/draw_ranges.h"

namespace stillframe::gl {

inline std::uint64_t placeOf(const VertexArray& array) {
    return std::uint64_t(array.array) << 32 | array.index;
}
// Whether setting that attribute ends a vertex.
inline bool placesVertex(const VertexArray& array) {
    return array.array == GL_VERTEX_ARRAY || (array.array == genericArray && array.index == 0);
}

// Those elements, as far as they lie in the array's buffer.
player::VertexArray readArray(const Features& features, const VertexInput& input, Range elements);

// The attribute that a call such as glColor3ub sets, and the form in which it gives it.
std::optional<VertexArray> attributeSetBy(Call call);
Vector4 valueGivenBy(Call call, const VertexArray& format);

} // namespace stillframe::gl
