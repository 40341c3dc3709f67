// What a draw really reads and writes, and where each thing is bound: a texture counts only if a
// stage samples its unit. The player's thread, at the draw's start.
#pragma once

#include "wrappers/gl/backend/inspect/resource_ids.h"
#include "wrappers/gl/backend/inspect/stage_programs.h"

namespace stillframe::gl {

struct Binding {
    enum class Kind : std::uint8_t { Image, Buffer, Program };

    protocol::StageId stage;
    std::string slot; // the shader's name for it, or such as color0; unique within the stage
    std::optional<ObjectKey> resource; // empty if nothing is bound there
    bool reads = false;
    bool writes = false;
    Kind kind = Kind::Image;
    std::vector<std::pair<std::string, std::string>> details; // such as its unit or offset

    // Only for a sampled texture.
    GLenum target = 0;
    GLuint unit = 0;
    // Only for a target.
    std::optional<GLint> level;
    std::optional<GLint> layer; // faces count too

    // What the draw can reach of a target, a stored image or a buffer.
    struct Part {
        GLint level = 0;
        std::optional<GLint> layer; // empty for all
        Aspect aspect = Aspect::Color;
        GLint64 offset = 0;
        std::optional<GLint64> size; // empty for all
    } part;
    // The bit of glMemoryBarrier by which this use sees what shaders have stored.
    GLbitfield barrier = 0;
    player::Binding::Role role = player::Binding::Role::Other;
    bool everyAspect = false;

    player::Binding plain() const;
    Binding& with(std::string name, std::string value) {
        details.emplace_back(std::move(name), std::move(value));
        return *this;
    }
    Binding& with(std::string name, GLint64 value) {
        return with(std::move(name), std::to_string(value));
    }
};

// For one call that draws. With none, as at the frame's start, all that a draw could use.
std::vector<Binding> bindingsOf(Replayer& replayer, std::optional<Call> call, bool readsArrays);

// The one that is bound, unless the call names another.
GLuint framebufferOf(Replayer& replayer, std::optional<Call> call, bool reading);

// Parts of it.
void addShaderBindings(std::vector<Binding>& all, Replayer& replayer, const StageProgram& stage);
// The slots are color0 and up, by draw buffer, then depth and stencil.
void addTargetBindings(std::vector<Binding>& all, Replayer& replayer, std::optional<Call> call);
Binding& addBuffer(std::vector<Binding>& all, Replayer& replayer, protocol::StageId stage,
                   std::string slot, GLuint buffer);

// The part of a buffer at an indexed binding point such as GL_UNIFORM_BUFFER's.
struct BufferRange {
    GLuint buffer = 0;
    GLint64 offset = 0;
    GLint64 size = 0;
};
BufferRange boundRange(const Features& features, GLenum target, GLuint index);

} // namespace stillframe::gl
