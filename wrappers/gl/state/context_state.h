// A context's own state, written as the calls that bring any context to it. Objects are not part
// of it, but their bindings are. Any thread with a context; the context is left as it was found.
#pragma once

#include "wrappers/gl/state/driver.h"

namespace stillframe::gl {

// Brief leaves out what a new context has already, where that would be long.
enum class Detail : std::uint8_t { Brief, Complete };

void writeContextState(CallBuffer& out, const Features& features, Detail detail);

// Parts of it.
void writeLegacyTables(CallBuffer& out, const Features& features, Detail detail);
void writeMatrices(CallBuffer& out, const Features& features);
void doubtDriftedRotation(CallBuffer& out);
void writeRasterPosition(CallBuffer& out);
void writeSubroutines(CallBuffer& out, const Features& features);
void writeBindings(CallBuffer& out, const Features& features, Detail detail);

// A matrix or attribute stack that is deeper than in a new context. What lies below its top
// cannot be read without changing it.
struct DeepStack {
    GLenum depthName;
    GLenum matrixMode; // 0 for an attribute stack
    GLuint unit;
    GLint extraDepth;
    bool operator==(const DeepStack&) const = default;
};

enum class StackStep { Push, Pop };

std::vector<DeepStack> findDeepStacks(const Features& features);
// Makes the stacks that deep, or brings them back. Changes the matrix mode and the active unit.
void writeStackSteps(CallBuffer& out, const std::vector<DeepStack>& stacks, StackStep direction);

struct IndexedTarget {
    GLenum target;
    GLenum limit;
    GLenum binding;
    GLenum start;
    GLenum size;
};

constexpr IndexedTarget feedbackBuffers{
    GL_TRANSFORM_FEEDBACK_BUFFER, GL_MAX_TRANSFORM_FEEDBACK_SEPARATE_ATTRIBS,
    GL_TRANSFORM_FEEDBACK_BUFFER_BINDING, GL_TRANSFORM_FEEDBACK_BUFFER_START,
    GL_TRANSFORM_FEEDBACK_BUFFER_SIZE};

// Uniform, storage and atomic counter buffers.
std::span<const IndexedTarget> indexedTargets();
void writeIndexedBindings(CallBuffer& out, const IndexedTarget& target, Detail detail);

struct ShaderStage {
    GLenum type;
    GLbitfield bit;
};

std::span<const ShaderStage> shaderStages();
// The program that runs that stage now, directly or through a pipeline; 0 if none does.
GLuint programOfStage(const Features& features, GLenum type);

} // namespace stillframe::gl
