// Which vertices and instances a draw call reads, whatever its form. Any thread with a context.
#pragma once

#include "wrappers/gl/state/vertex_arrays.h"

#include <limits>

namespace stillframe::gl {

// One draw of a call that may make several.
struct SubDraw {
    GLint64 first = 0; // the first vertex, or the base vertex of an indexed draw
    GLint64 count = 0;
    std::uintptr_t indices = 0; // an address, or an offset in the element buffer
    GLint64 instances = 1;
    GLint64 baseInstance = 0;
};

// The arguments hold real addresses. Empty for a draw whose count only the GPU knows.
std::vector<SubDraw> subDrawsOf(const Features& features, Arguments draw);

// From the buffer bound to `target`, or from memory if there is none. Unreadable bytes are zero.
Bytes readInput(const Features& features, GLenum target, std::uintptr_t pointer, std::size_t size);

constexpr GLint64 restartVertex = std::numeric_limits<GLint64>::min();
// The vertex of each index, with restartVertex where a new primitive starts.
std::vector<GLint64> readVertices(const Features& features, GLenum indexType, const SubDraw& draw);

// Inclusive at both ends.
struct Range {
    GLint64 first = std::numeric_limits<GLint64>::max();
    GLint64 last = -1;

    bool empty() const { return last < first; }
    void include(GLint64 value) {
        first = std::min(first, value);
        last = std::max(last, value);
    }
};

struct DrawExtent {
    Range vertices;
    std::vector<SubDraw> draws;

    // The elements read from an array with that divisor.
    Range elements(GLuint divisor) const;
};

DrawExtent extentOf(const Features& features, Arguments draw);

} // namespace stillframe::gl
