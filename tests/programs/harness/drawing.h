// Short forms of the GL set-up that most scenes need. Any thread with a current context.
#pragma once

#include "tests/programs/harness/scene.h"

#include <cstdint>
#include <string>
#include <vector>

namespace stillframe::programs {

struct Stage {
    GLenum type;
    std::string source;
};

// A source that has no #version line gets the one for the scene's API.
std::string withVersion(const std::string& source);
GLuint compile(GLenum type, const std::string& source);
GLuint attach(std::initializer_list<Stage> stages);
GLuint link(GLuint program);
GLuint use(GLuint program);
inline GLuint program(std::initializer_list<Stage> stages) {
    return use(link(attach(stages)));
}
GLint uniform(const char* name); // in the program in use

// A quad over the viewport that needs no vertex data. Its fragment source may read `vec2 uv` and
// writes `vec4 color`. The program is left in use, with a vertex array bound.
extern const char* const quadVertexSource;
GLuint quadProgram(const std::string& fragment);
GLuint texturedQuadProgram(); // shows unit 0's 2D texture
GLuint colorQuadProgram();    // has `vec4 tint` at location 0 and `float depth` at location 1
void drawQuad();

// Passes attribute 0 (position) and 1 (colour) through.
GLuint vertexColorProgram();

// Clears every buffer, the colour depending on the frame.
void clearBackground(int frame);
// Sets the viewport to one cell of a square grid, less a margin that shows the background.
void cell(int index, int columns);
void wholeSurface();
// Rises from 0 to nearly 1 over 16 frames, and starts again.
float phase(int frame);

std::vector<std::uint8_t> noise(std::size_t size, std::uint32_t seed);
// Each of these leaves its object bound.
GLuint newVertexArray();
GLuint newBuffer(GLenum target, std::size_t size, const void* data, GLenum usage = GL_STATIC_DRAW);
GLuint newTexture(GLenum target); // with nearest filters, where the target has filters
GLuint noiseTexture(std::uint32_t seed, int size = 8);
GLuint newFramebuffer();
GLuint attachRenderbuffer(GLenum attachment, GLenum format, int samples = 0);
GLuint attachTexture(GLenum attachment, GLenum format);
void expectComplete();

inline void* offset(std::uintptr_t bytes) {
    return reinterpret_cast<void*>(bytes);
}

} // namespace stillframe::programs
