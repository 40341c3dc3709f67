// Streams 4 MB of vertices a frame through a coherent, persistent map, in a thousand draws.
#include "tests/programs/harness/drawing.h"

#include <array>
#include <cstddef>

namespace stillframe::programs {
namespace {

struct Vertex {
    GLfloat position[2];
    GLfloat color[4];
};

constexpr int draws = 1000;
constexpr int verticesInDraw = 174;
constexpr int framesInFlight = 3;

void writeTriangles(Vertex* vertices, int draw, int frame) {
    for (int index = 0; index < verticesInDraw; ++index) {
        const int place = draw * (verticesInDraw / 3) + index / 3;
        const int row = place / 241;
        vertices[index] = {{float(place % 241 + (index % 3 == 1 ? 2 : 0)) / 121 - 1,
                            float(row + (index % 3 == 2 ? 2 : 0)) / 121 - 1},
                           {phase(frame + draw), float(index) / verticesInDraw, phase(row), 1}};
    }
}

Frame streaming() {
    vertexColorProgram();
    newVertexArray();
    GLuint buffer = 0;
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    constexpr GLsizeiptr size = sizeof(Vertex) * verticesInDraw * draws * framesInFlight;
    constexpr GLbitfield access = GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
    glBufferStorage(GL_ARRAY_BUFFER, size, nullptr, access);
    auto* ring = static_cast<Vertex*>(glMapBufferRange(GL_ARRAY_BUFFER, 0, size, access));
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, sizeof(Vertex), nullptr);
    glVertexAttribPointer(1, 4, GL_FLOAT, GL_FALSE, sizeof(Vertex),
                          offset(offsetof(Vertex, color)));
    glEnableVertexAttribArray(0);
    glEnableVertexAttribArray(1);
    return [ring, fences = std::array<GLsync, framesInFlight>{}](int frame) mutable {
        GLsync& fence = fences.at(frame % framesInFlight);
        if (fence != nullptr) {
            glClientWaitSync(fence, GL_SYNC_FLUSH_COMMANDS_BIT, UINT64_MAX);
            glDeleteSync(fence);
        }
        clearBackground(frame);
        for (int draw = 0; draw < draws; ++draw) {
            const int first = (frame % framesInFlight * draws + draw) * verticesInDraw;
            writeTriangles(ring + first, draw, frame);
            glDrawArrays(GL_TRIANGLES, first, verticesInDraw);
        }
        fence = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    };
}

} // namespace
} // namespace stillframe::programs

int main(int argc, char** argv) {
    using namespace stillframe::programs;
    run({"streaming", {Api::Core}, streaming}, Arguments(argc, argv));
}
