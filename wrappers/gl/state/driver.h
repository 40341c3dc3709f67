// Asking the current context: its functions, its features and single values. Any thread that has
// a context.
#pragma once

#include "base/scope_exit.h"
#include "wrappers/gl/calls/call.h"
#include "wrappers/gl/calls/capture_layout.h"

#include <functional>
#include <set>

namespace stillframe::gl {

// Names the source of the driver's functions, for glad and for callDriver. Glad calls a function
// that the driver lacks all the same: `standIn` gives one for that. It is needed where the callee
// takes the arguments off the stack.
using DriverLoader = void* (*)(const char* name);
void setDriverLoader(DriverLoader loader, DriverLoader standIn = nullptr);
// Throws if the loader has no such function.
Word callDriver(Id id, const Word* words);

// Calls that this process wrote for itself: no name is translated, and no size checked.
void runOwnCalls(const CallBuffer& calls);

struct Features {
    Profile profile = Profile::Compatibility;
    int version = 0; // 45 for 4.5
    bool forwardCompatible = false;
    bool robust = false;
    std::set<std::string, std::less<>> extensions;

    bool es() const { return profile == Profile::Es; }
    bool legacy() const { return profile == Profile::Compatibility && !forwardCompatible; }
    bool fixedFunction() const { return legacy() || (es() && version < 20); }
    bool has(std::string_view extension) const { return extensions.contains(extension); }
    // From these versions of desktop GL and of ES on, or with the extension.
    bool since(int desktop, int embedded, std::string_view extension = {}) const {
        return version >= (es() ? embedded : desktop) || has(extension);
    }
};

constexpr int never = 99;
// The units that have texture coordinates, an environment and a matrix.
GLint fixedTextureUnits(const Features& features);

// 45 for "4.5 (Core Profile)", and 32 for "OpenGL ES GLSL ES 3.20".
int versionIn(const std::string& text);
Features queryFeatures();

// Whether any call since the last check raised an error. Clears the errors.
bool raisedError();
void clearErrors();

// Each gives 0 for a value that the context lacks, and leaves the error to `raisedError`.
GLint getInteger(GLenum pname);
GLint getInteger(GLenum pname, GLuint index);
GLint64 getInteger64(GLenum pname, GLuint index);
std::string getString(GLenum name);

// The one integer that a getter such as glGetProgramiv writes after its other arguments.
template <class Value = GLint>
Value query(auto getter, auto... arguments) {
    std::array<Value, 16> values{};
    getter(arguments..., values.data());
    return values[0];
}

// The text that a getter such as glGetShaderSource writes, given room for `size` characters.
std::string queryText(GLint size, auto getter, auto... arguments) {
    std::string text(std::max(size, 0) + 1, '\0');
    GLsizei length = 0;
    getter(arguments..., static_cast<GLsizei>(text.size()), &length, text.data());
    text.resize(length);
    return text;
}

using base::ScopeExit;

// Sets a switch such as GL_SCISSOR_TEST for a while.
class ScopedSwitch {
public:
    ScopedSwitch(GLenum cap, bool on);
    ~ScopedSwitch();
    ScopedSwitch(const ScopedSwitch&) = delete;
    ScopedSwitch& operator=(const ScopedSwitch&) = delete;

private:
    GLenum m_cap;
    bool m_was;
    bool m_on;
};

struct BindingPoint {
    GLenum target;
    GLenum binding;
};

std::span<const BindingPoint> bufferTargets();
std::span<const BindingPoint> textureTargets();
// The object bound to a buffer target or a texture target, cube faces included; else 0.
GLuint boundBuffer(GLenum target);
GLuint boundTexture(GLenum target);
// The one that the call names, or else reaches through a binding.
GLuint textureReachedBy(Arguments call);
// Whether shaders or the pipeline may write to a buffer that is bound there.
bool gpuWritesTo(GLenum bufferTarget);

// Binds a buffer for a while.
class ScopedBuffer {
public:
    ScopedBuffer(GLenum target, GLuint buffer);
    ~ScopedBuffer();
    ScopedBuffer(const ScopedBuffer&) = delete;
    ScopedBuffer& operator=(const ScopedBuffer&) = delete;

private:
    GLenum m_target;
    GLuint m_was;
    GLuint m_buffer;
};

// Whether a transform feedback is active and not paused. False where the API does not tell.
bool feedbackRuns(const Features& features);

// Binds a texture for a while.
class ScopedTexture {
public:
    ScopedTexture(GLenum target, GLuint texture) : m_target(target), m_was(boundTexture(target)) {
        glBindTexture(target, texture);
    }
    ~ScopedTexture() { glBindTexture(m_target, m_was); }
    ScopedTexture(const ScopedTexture&) = delete;
    ScopedTexture& operator=(const ScopedTexture&) = delete;

private:
    GLenum m_target;
    GLuint m_was;
};

GLint64 boundBufferSize(const Features& features, GLenum target);
// Lets a player turn its own bindless handles, among what `readBuffer` gives, into the program's.
inline std::function<void(GLuint buffer, GLint64 offset, std::span<std::uint8_t>)> afterBufferRead;
// False if the context offers no way, or the buffer is mapped for the program alone.
bool readBuffer(const Features& features, GLuint buffer, GLint64 offset,
                std::span<std::uint8_t> into);
bool readBoundBuffer(const Features& features, GLenum target, GLint64 offset,
                     std::span<std::uint8_t> into);

} // namespace stillframe::gl
