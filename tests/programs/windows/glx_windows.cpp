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

// As the X server has it, and so with no help from GL.
void checkScreen(const Arguments& arguments, int frame, const GlxWindow& window, int width,
                 int height) {
    if (!arguments.checks(frame))
        return;
    XImage* image =
        XGetImage(glXGetCurrentDisplay(), window.id(), 0, 0, width, height, AllPlanes, ZPixmap);
    Picture picture{width, height};
    for (int y = height; y-- > 0;)
        for (int x = 0; x < width; ++x)
            picture.pixels.push_back(__builtin_bswap32(XGetPixel(image, x, y) << 8 | 0xFF));
    XDestroyImage(image);
    report(frame, picture, arguments);
}

void multisampled(const Arguments& arguments) {
    const GlxWindow window(surfaceSize, surfaceSize, {GLX_DOUBLEBUFFER, GLX_SAMPLES, 4});
    setUpTriangles();
    eachFrame(arguments, [&](int frame) {
        drawTriangles(frame);
        window.present();
        checkScreen(arguments, frame, window, surfaceSize, surfaceSize);
    });
}

// The window grows after the frame's first calls, which do not concern it.
void lateResize(const Arguments& arguments) {
    const GlxWindow window(surfaceSize, surfaceSize);
    setUpTriangles();
    eachFrame(arguments, [&](int frame) {
        const int size = surfaceSize + 6 * (frame % 16);
        glClearColor(0, 0.3F, 0, 1);
        window.resize(size, size);
        glViewport(0, 0, size, size);
        drawTriangles(frame);
        const Picture drawn = readPixels(size, size);
        expect(frame == 1 || drawn.pixels.back() != 0, "a picture of the window's new size");
        check(arguments, frame, size, size);
        window.present();
    });
}

// Copies a corner of the front buffer, which it has just cleared, into the back one.
void bothBuffers(const Arguments& arguments) {
    const GlxWindow window(surfaceSize, surfaceSize);
    setUpTriangles();
    eachFrame(arguments, [&](int frame) {
        glClearColor(0, 0.3F, 0, 1);
        drawTriangles(frame);
        glDrawBuffer(GL_FRONT);
        glClearColor(1, 0.1F * float(frame % 10), 0, 1);
        glClear(GL_COLOR_BUFFER_BIT);
        glDrawBuffer(GL_BACK);
        glReadBuffer(GL_FRONT);
        glPushAttrib(GL_ALL_ATTRIB_BITS);
        GLint program = 0;
        glGetIntegerv(GL_CURRENT_PROGRAM, &program);
        const auto use = reinterpret_cast<PFNGLUSEPROGRAMPROC>(
            glXGetProcAddress(reinterpret_cast<const GLubyte*>("glUseProgram")));
        use(0);
        glCopyPixels(0, 0, 40, 40, GL_COLOR);
        use(program);
        glPopAttrib();
        glReadBuffer(GL_BACK);
        check(arguments, frame, surfaceSize, surfaceSize);
        window.present();
    });
}

// As a compositor does: what X has drawn into a pixmap is bound as a texture.
void pixmap(const Arguments& arguments) {
    const GlxWindow window(surfaceSize, surfaceSize);
    Display* display = glXGetCurrentDisplay();
    const int wanted[] = {GLX_BIND_TO_TEXTURE_RGB_EXT,
                          True,
                          GLX_DRAWABLE_TYPE,
                          GLX_PIXMAP_BIT,
                          GLX_RED_SIZE,
                          8,
                          None};
    const int asTexture[] = {GLX_TEXTURE_TARGET_EXT, GLX_TEXTURE_2D_EXT, GLX_TEXTURE_FORMAT_EXT,
                             GLX_TEXTURE_FORMAT_RGB_EXT, None};
    int count = 0;
    GLXFBConfig* configs = glXChooseFBConfig(display, 0, wanted, &count);
    expect(count > 0, "a config for pixmaps");
    const Pixmap drawn = XCreatePixmap(display, window.id(), 32, 32, 24);
    const GLXPixmap bound = glXCreatePixmap(display, configs[0], drawn, asTexture);
    GC pen = XCreateGC(display, drawn, 0, nullptr);
    const auto lookUp = [](const char* name) {
        return glXGetProcAddress(reinterpret_cast<const GLubyte*>(name));
    };
    const auto bind = reinterpret_cast<PFNGLXBINDTEXIMAGEEXTPROC>(lookUp("glXBindTexImageEXT"));
    const auto release =
        reinterpret_cast<PFNGLXRELEASETEXIMAGEEXTPROC>(lookUp("glXReleaseTexImageEXT"));
    glBindTexture(GL_TEXTURE_2D, 1);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    for (const GLenum cap : {GL_TEXTURE_2D, GL_TEXTURE_GEN_S, GL_TEXTURE_GEN_T})
        glEnable(cap);
    eachFrame(arguments, [&](int frame) {
        XSetForeground(display, pen, 0x204080);
        XFillRectangle(display, drawn, pen, 0, 0, 32, 32);
        XSetForeground(display, pen, 0xFFC000);
        XFillRectangle(display, drawn, pen, frame % 8 * 3, 4, 6, 20);
        XSync(display, False);
        bind(display, bound, GLX_FRONT_LEFT_EXT, nullptr);
        glRectf(-1, -1, 1, 1);
        release(display, bound, GLX_FRONT_LEFT_EXT);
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
        {"accumulation", accumulation},
        {"multisampled", multisampled},
        {"late_resize", lateResize},
        {"both_buffers", bothBuffers},
        {"pixmap", pixmap}};
    const auto found = cases.find(argc > 1 ? argv[1] : "");
    expect(found != cases.end(), "the name of a case");
    found->second(Arguments(argc, argv));
}
