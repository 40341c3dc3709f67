// How pixels lie in the program's memory, and a way to set that aside. Any thread with a context.
#pragma once

#include "wrappers/gl/state/driver.h"

namespace stillframe::gl {

// For a while, pixels move to or from plain memory with no padding.
class TightPixels {
public:
    enum Direction { Pack, Unpack };

    TightPixels(const Features& features, Direction direction);
    ~TightPixels();

private:
    std::optional<ScopedBuffer> m_buffer;
    std::vector<std::pair<GLenum, GLint>> m_changed;
};

// For a while, glReadPixels gives what is stored: tight, unscaled and unclamped.
class PlainReading {
public:
    explicit PlainReading(const Features& features);
    ~PlainReading();

private:
    TightPixels m_tight;
    GLint m_clamping = GL_FALSE;
    std::vector<std::pair<GLenum, GLfloat>> m_changed;
};

// The value of a pixel store parameter; 0 if the context lacks it. Raises no error.
GLint pixelStore(const Features& features, GLenum pname);

} // namespace stillframe::gl
