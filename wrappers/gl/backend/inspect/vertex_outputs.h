// Catching what the last vertex stage writes, by transform feedback. The player's thread.
#pragma once

#include "wrappers/gl/backend/inspect/stage_programs.h"
#include "wrappers/gl/state/uniforms.h"

#include <functional>

namespace stillframe::gl {

struct VertexOutput {
    std::string name;
    const UniformType* type;

    std::size_t components() const { return std::size_t(type->columns) * type->rows; }
};

// Those of 32 bits a component, but for gl_Position. Empty if the driver cannot list them.
std::vector<VertexOutput> listOutputs(Replayer& replayer, const StageProgram& last);

// Runs `draw`, which gives primitives of that mode, with the program in use feeding back vertices
// of that size. Returns no more than `limit` bytes; empty if the driver refuses.
std::optional<Bytes> feedBack(const Features& features, GLenum mode, std::size_t vertexSize,
                              std::size_t expectedVertices, std::size_t limit,
                              const std::function<void()>& draw);

} // namespace stillframe::gl
