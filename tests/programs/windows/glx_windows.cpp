// What only a real window can show. The first argument names the case.
#include "tests/programs/loaders/call.h"
#include "tests/programs/loaders/glx_window.h"
#include "tests/programs/loaders/triangles.h"

#include <GL/glx.h>
#include <map>
#include <string_view>
#include <unistd.h>

namespace stillframe::programs {
namespace {

void eachFrame(const Arguments& arguments, const std::function<void(int)>& draw) {
    for (int frame = 1; arguments.wants(frame); ++frame) {
        draw(frame);
        expect(glGetError() == GL_NO_ERROR, "no GL error");
        if (arguments.paced())
            usleep(5000);
    }
}

void check(const Arguments& arguments, int frame, int width, int height) {
    if (arguments.checks(frame))
        report(frame, readPixels(width, height), arguments);
}

// Unshared contexts with equal names. A 160x100 window presents first, then a 90x120 one.
void two(const Arguments& arguments) {
    const GlxWindow wide(160, 100);
    setUpTriangles();
    const GlxWindow tall(90, 120);
    setUpTriangles();
    glClearColor(0.4F, 0.2F, 0, 1);
    eachFrame(arguments, [&](int frame) {
        wide.makeCurrent();
        drawTriangles(frame);
        check(arguments, frame, 160, 100);
        wide.present();
        tall.makeCurrent();
        drawTriangles(frame + 8);
        check(arguments, frame, 90, 120);
        tall.present();
    });
}

// From 128x128 to 200x150 at the start of frame 3, with a viewport larger than either.
void resize(const Arguments& arguments) {
    const GlxWindow window(surfaceSize, surfaceSize);
    setUpTriangles();
    eachFrame(arguments, [&](int frame) {
        if (frame == 3)
            window.resize(200, 150);
        glViewport(0, 0, 220 + frame % 2, 220); // a change makes software drivers ask for the size
        drawTriangles(frame);
        check(arguments, frame, frame < 3 ? surfaceSize : 200, frame < 3 ? surfaceSize : 150);
        window.present();
    });
}

void noViewport(const Arguments& arguments) {
    const GlxWindow window(173, 91);
    setUpTriangles();
    eachFrame(arguments, [&](int frame) {
        drawTriangles(frame);
        check(arguments, frame, 173, 91);
        window.present();
    });
}

// It never swaps.
void frontBuffer(const Arguments& arguments) {
    const GlxWindow window(surfaceSize, surfaceSize);
    setUpTriangles();
    glDrawBuffer(GL_FRONT);
    glReadBuffer(GL_FRONT);
    eachFrame(arguments, [&](int frame) {
        drawTriangles(frame);
        check(arguments, frame, surfaceSize, surfaceSize);
        glFlush();
    });
}

// Each frame shows a trail of the earlier ones. EGL has no such buffer.
void accumulation(const Arguments& arguments) {
    const GlxWindow window(surfaceSize, surfaceSize, {GLX_DOUBLEBUFFER, GLX_ACCUM_RED_SIZE, 16});
    setUpTriangles();
    glClear(GL_ACCUM_BUFFER_BIT);
    eachFrame(arguments, [&](int frame) {
        drawTriangles(frame);
        glAccum(GL_MULT, 0.5F);
        glAccum(GL_ACCUM, 0.5F);
        glAccum(GL_RETURN, 1);
        check(arguments, frame, surfaceSize, surfaceSize);
        window.present();
    });
}

} // namespace
} // namespace stillframe::programs

int main(int argc, char** argv) {
    using namespace stillframe::programs;
    const std::map<std::string_view, void (*)(const Arguments&)> cases = {
        {"two", two},
        {"resize", resize},
        {"no_viewport", noViewport},
        {"front_buffer", frontBuffer},
        {"accumulation", accumulation}};
    const auto found = cases.find(argc > 1 ? argv[1] : "");
    expect(found != cases.end(), "the name of a case");
    found->second(Arguments(argc, argv));
}
