#include "tests/programs/loaders/glx_window.h"

#include "tests/programs/harness/basics.h"
#include "tests/programs/loaders/call.h"

#include <GL/glx.h>

namespace stillframe::programs {
namespace {

Display* display() {
    static Display* const opened = XOpenDisplay(nullptr);
    expect(opened != nullptr, "an X display");
    return opened;
}

} // namespace

GlxWindow::GlxWindow(int width, int height) : GlxWindow(width, height, {GLX_DOUBLEBUFFER}) {}

GlxWindow::GlxWindow(int width, int height, std::vector<int> attributes) {
    attributes.insert(attributes.end(), {GLX_RGBA, GLX_RED_SIZE, 8, None});
    XVisualInfo* visual =
        CALL(glXChooseVisual)(display(), DefaultScreen(display()), attributes.data());
    expect(visual != nullptr, "a visual with the wanted buffers");
    const Window root = DefaultRootWindow(display());
    XSetWindowAttributes settings{};
    settings.colormap = XCreateColormap(display(), root, visual->visual, AllocNone);
    m_window = XCreateWindow(display(), root, 0, 0, width, height, 0, visual->depth, InputOutput,
                             visual->visual, CWColormap | CWBorderPixel, &settings);
    XMapWindow(display(), m_window);
    XSync(display(), False);
    m_context = CALL(glXCreateContext)(display(), visual, nullptr, True);
    XFree(visual);
    makeCurrent();
}

void GlxWindow::makeCurrent() const {
    expect(CALL(glXMakeCurrent)(display(), m_window, static_cast<GLXContext>(m_context)),
           "a current GLX context");
}

void GlxWindow::present() const {
    CALL(glXSwapBuffers)(display(), m_window);
}

void GlxWindow::resize(int width, int height) const {
    XResizeWindow(display(), m_window, width, height);
    XSync(display(), False);
}

} // namespace stillframe::programs
