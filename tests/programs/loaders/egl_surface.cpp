#include "tests/programs/loaders/egl_surface.h"

#include "tests/programs/harness/basics.h"
#include "tests/programs/loaders/call.h"

namespace stillframe::programs {

EglSurface::EglSurface(Flavour flavour) {
    const auto queryDevices =
        reinterpret_cast<PFNEGLQUERYDEVICESEXTPROC>(CALL(eglGetProcAddress)("eglQueryDevicesEXT"));
    const auto getDisplay = reinterpret_cast<PFNEGLGETPLATFORMDISPLAYEXTPROC>(
        CALL(eglGetProcAddress)("eglGetPlatformDisplayEXT"));
    EGLDeviceEXT device = nullptr;
    EGLint count = 0;
    expect(queryDevices(1, &device, &count) && count == 1, "an EGL device");
    m_display = getDisplay(EGL_PLATFORM_DEVICE_EXT, device, nullptr);
    EGLConfig config = chooseConfig(flavour, EGL_PBUFFER_BIT);
    const EGLint size[] = {EGL_WIDTH, surfaceSize, EGL_HEIGHT, surfaceSize, EGL_NONE};
    m_surface = CALL(eglCreatePbufferSurface)(m_display, config, size);
    makeCurrent(flavour, config);
}

EglSurface::EglSurface(unsigned platform, void* nativeDisplay, void* nativeWindow)
    : m_display(CALL(eglGetPlatformDisplay)(platform, nativeDisplay, nullptr)) {
    EGLConfig config = chooseConfig(Flavour::Es, EGL_WINDOW_BIT);
    m_surface = CALL(eglCreatePlatformWindowSurface)(m_display, config, nativeWindow, nullptr);
    makeCurrent(Flavour::Es, config);
    CALL(eglSwapInterval)(m_display, 0);
}

void EglSurface::present() const {
    expect(CALL(eglSwapBuffers)(m_display, m_surface), "eglSwapBuffers to succeed");
}

void* EglSurface::chooseConfig(Flavour flavour, int surfaceType) {
    expect(CALL(eglInitialize)(m_display, nullptr, nullptr), "eglInitialize to succeed");
    const EGLint api = flavour == Flavour::Es ? EGL_OPENGL_ES2_BIT : EGL_OPENGL_BIT;
    const EGLint wanted[] = {EGL_SURFACE_TYPE, surfaceType, EGL_RENDERABLE_TYPE, api, EGL_NONE};
    EGLConfig configs[1024];
    EGLint count = 0;
    CALL(eglChooseConfig)(m_display, wanted, configs, 1024, &count);
    for (int i = 0; i < count; ++i) {
        EGLint red = 0;
        if (CALL(eglGetConfigAttrib)(m_display, configs[i], EGL_RED_SIZE, &red) && red == 8)
            return configs[i];
    }
    expect(false, "a config with 8 bits a channel");
    return nullptr;
}

void EglSurface::makeCurrent(Flavour flavour, void* config) {
    const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 2, EGL_NONE};
    CALL(eglBindAPI)(flavour == Flavour::Es ? EGL_OPENGL_ES_API : EGL_OPENGL_API);
    EGLContext context = CALL(eglCreateContext)(m_display, config, EGL_NO_CONTEXT, version);
    expect(m_surface && context && CALL(eglMakeCurrent)(m_display, m_surface, m_surface, context),
           "a current EGL context");
}

} // namespace stillframe::programs
