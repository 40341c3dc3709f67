// What a context has bound, as far as its calls tell with no driver, and which state a call sets.
// Plain values.
#pragma once

#include "wrappers/gl/calls/call.h"

#include <map>

namespace stillframe::gl {

// What decides which state a later call sets.
enum class Selector : std::uint8_t {
    // clang-format off
    Unit, ClientUnit, MatrixMode, Program, VertexArray, ArrayBuffer, Framebuffer, Texture, Count
    // clang-format on
};

// Equal for two calls that set the same state. Only a guess for what the tables say little of.
struct Slot {
    std::uint64_t id = 0;
    bool adds = false; // to what it was, as glTranslate does
    std::vector<Selector> selectors;
};

class BoundState {
public:
    // Returns the selector that the call sets, if any.
    std::optional<Selector> follow(Call call);
    Slot slotOf(Call call) const;

    GLuint operator[](Selector which) const { return m_selected[std::size_t(which)]; }
    GLuint buffer(GLenum target) const;
    GLuint texture(GLenum target) const;
    // The one whose uniforms the call sets.
    GLuint programOf(Call call) const;

private:
    std::optional<Selector> select(Selector which, GLuint value);
    void followClientStack(Call call);

    struct SavedClientState {
        GLbitfield mask;
        GLuint unit;
        std::map<GLenum, GLuint> buffers;
    };

    std::array<GLuint, std::size_t(Selector::Count)> m_selected{GL_TEXTURE0, GL_TEXTURE0,
                                                                GL_MODELVIEW};
    std::map<GLenum, GLuint> m_buffers;
    std::map<std::pair<GLuint, GLenum>, GLuint> m_textures; // by unit and target
    GLuint m_pipeline = 0;
    std::map<GLuint, GLuint> m_activePrograms; // of pipelines
    std::vector<SavedClientState> m_saved;
};

// The same for a command and its alias of that suffix.
bool isCommand(Call call, Id core);
// Whether a replay makes the call.
bool isReplayed(Call call);
// Whether it changes the current matrix.
bool isMatrixCall(Call call);

} // namespace stillframe::gl
