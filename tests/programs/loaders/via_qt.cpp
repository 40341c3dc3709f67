// The triangles in a Qt window.
#include "tests/programs/loaders/triangles.h"

#include <QGuiApplication>
#include <QOpenGLContext>
#include <QWindow>

namespace stillframe::programs {

void* lookUp(const char* name) {
    return reinterpret_cast<void*>(QOpenGLContext::currentContext()->getProcAddress(name));
}

} // namespace stillframe::programs

int main(int argc, char** argv) {
    using namespace stillframe::programs;
    const QGuiApplication application(argc, argv);
    QWindow window;
    window.setSurfaceType(QSurface::OpenGLSurface);
    window.resize(surfaceSize, surfaceSize);
    window.show();
    while (!window.isExposed())
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
    QOpenGLContext context;
    expect(context.create() && context.makeCurrent(&window), "a Qt context");
    runTriangles(Arguments(argc, argv), [&] {
        context.swapBuffers(&window);
        QCoreApplication::processEvents();
        context.makeCurrent(&window);
    });
}
