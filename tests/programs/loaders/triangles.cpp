#include "tests/programs/loaders/triangles.h"

#include "tests/programs/loaders/call.h"

#include <unistd.h>

namespace stillframe::programs {
namespace {

void addShader(GLuint program, GLenum type, const char* source) {
    const GLuint shader = CALL(glCreateShader)(type);
    CALL(glShaderSource)(shader, 1, &source, nullptr);
    CALL(glCompileShader)(shader);
    CALL(glAttachShader)(program, shader);
}

} // namespace

void setUpTriangles() {
    const GLuint program = CALL(glCreateProgram)();
    addShader(program, GL_VERTEX_SHADER, R"(#version 100
        attribute vec2 corner;
        attribute vec2 place;
        varying mediump vec3 shade;
        void main() {
            shade = vec3(corner * 2.0, 0.5 + place.x);
            gl_Position = vec4(corner + place, 0, 1);
        })");
    addShader(program, GL_FRAGMENT_SHADER, R"(#version 100
        varying mediump vec3 shade;
        void main() { gl_FragColor = vec4(shade, 1); })");
    CALL(glBindAttribLocation)(program, 0, "corner");
    CALL(glBindAttribLocation)(program, 1, "place");
    CALL(glLinkProgram)(program);
    CALL(glUseProgram)(program);

    const GLfloat corners[] = {0, 0, 0.5F, 0, 0, 0.5F};
    GLuint buffer = 0;
    CALL(glGenBuffers)(1, &buffer);
    CALL(glBindBuffer)(GL_ARRAY_BUFFER, buffer);
    CALL(glBufferData)(GL_ARRAY_BUFFER, sizeof corners, corners, GL_STATIC_DRAW);
    CALL(glVertexAttribPointer)(0, 2, GL_FLOAT, GL_FALSE, 0, nullptr);
    CALL(glEnableVertexAttribArray)(0);
    CALL(glClearColor)(0.2F, 0.2F, 0.4F, 1);
    expect(CALL(glGetError)() == GL_NO_ERROR, "no GL error in the set-up");
}

void drawTriangles(int frame) {
    CALL(glClear)(GL_COLOR_BUFFER_BIT);
    for (const float x : {-0.875F, -0.25F, 0.375F}) {
        CALL(glVertexAttrib2f)(1, x, frame % 16 / 16.0F - 0.75F);
        CALL(glDrawArrays)(GL_TRIANGLES, 0, 3);
    }
}

Picture readPixels(int width, int height) {
    Picture picture{width, height, std::vector<std::uint32_t>(width * height)};
    CALL(glReadPixels)(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, picture.pixels.data());
    return picture;
}

void runTriangles(const Arguments& arguments, const std::function<void()>& present) {
    CALL(glViewport)(0, 0, surfaceSize, surfaceSize);
    setUpTriangles();
    for (int frame = 1; arguments.wants(frame); ++frame) {
        drawTriangles(frame);
        if (arguments.checks(frame))
            report(frame, readPixels(surfaceSize, surfaceSize), arguments);
        present();
        if (arguments.paced()) {
            CALL(glFinish)();
            usleep(5000);
        }
    }
}

} // namespace stillframe::programs
