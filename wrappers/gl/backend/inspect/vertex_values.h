// The numbers that a vertex attribute gets from an array or from a call. The player's thread.
#pragma once

#include "wrappers/gl/backend/inspect/vertex_inputs.h"
#include "wrappers/gl/state/draw_ranges.h"

#include <cmath>

namespace stillframe::gl {

constexpr Vector4 unknownValue{NAN, NAN, NAN, NAN};

// Some elements of one array, which must outlive it.
class ArrayPart {
public:
    ArrayPart(const Features& features, const VertexInput& input, Range elements);

    // Empty if it lies outside the array's buffer.
    std::optional<Vector4> element(GLint64 index) const;

private:
    const VertexInput& m_input;
    GLint64 m_first = 0;
    Bytes m_bytes;
};

// The attribute that a call such as glColor3ub sets, and the form in which it gives it.
std::optional<VertexArray> attributeSetBy(Call call);
Vector4 valueGivenBy(Call call, const VertexArray& format);

} // namespace stillframe::gl
