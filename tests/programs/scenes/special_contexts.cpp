// Scenes in contexts that another can share with only if it is made alike.
#include "tests/programs/harness/drawing.h"

#include <EGL/eglext.h>

namespace stillframe::programs {
namespace {

void useContext(std::vector<EGLint> attributes) {
    attributes.push_back(EGL_NONE);
    makeCurrent(eglGetCurrentSurface(EGL_DRAW),
                eglCreateContext(eglGetCurrentDisplay(), EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT,
                                 attributes.data()));
}

void refuseMessage(EGLenum /*error*/, const char* command, EGLint /*type*/, EGLLabelKHR /*thread*/,
                   EGLLabelKHR /*object*/, const char* /*text*/) {
    expect(std::string_view(command) == "eglSwapInterval", "only errors of its own from EGL");
}

// As browsers make theirs. An error of its own stays pending while it draws.
Frame resetNotification(EGLint version, EGLint attribute) {
    useContext({EGL_CONTEXT_MAJOR_VERSION, version, EGL_CONTEXT_MINOR_VERSION, 2, attribute,
                EGL_LOSE_CONTEXT_ON_RESET});
    reinterpret_cast<PFNEGLDEBUGMESSAGECONTROLKHRPROC>(
        eglGetProcAddress("eglDebugMessageControlKHR"))(refuseMessage, nullptr);
    noiseTexture(1);
    texturedQuadProgram();
    cell(0, 1);
    return [](int frame) {
        eglSwapInterval(EGL_NO_DISPLAY, 0);
        clearBackground(frame);
        drawQuad();
        expect(eglGetError() == EGL_BAD_DISPLAY, "its own error from EGL");
    };
}

Frame noErrorChecks() {
    useContext({EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 5,
                EGL_CONTEXT_OPENGL_NO_ERROR_KHR, EGL_TRUE});
    noiseTexture(1);
    texturedQuadProgram();
    cell(0, 1);
    return [](int frame) {
        GLint flags = 0;
        glGetIntegerv(GL_CONTEXT_FLAGS, &flags);
        expect((flags & GL_CONTEXT_FLAG_NO_ERROR_BIT) != 0, "the flag that was asked for");
        clearBackground(frame);
        drawQuad();
    };
}

// All of it is set before the first frame, and part of it by calls that only ES 1 has.
Frame es1() {
    useContext({EGL_CONTEXT_MAJOR_VERSION, 1});
    static const GLfloat corners[] = {-0.8F, -0.8F, 0.8F, -0.8F, -0.8F, 0.8F, 0.8F, 0.8F};
    const GLfloat plane[] = {1, 1, 0, 0.6F};
    const GLfloat glow[] = {0.9F, 0.3F, 0.6F, 1};
    noiseTexture(1);
    reinterpret_cast<void (*)(GLenum, const GLfloat*)>(eglGetProcAddress("glClipPlanef"))(
        GL_CLIP_PLANE0, plane);
    glMaterialfv(GL_FRONT_AND_BACK, GL_EMISSION, glow);
    glBlendFunc(GL_ONE_MINUS_DST_COLOR, GL_ONE);
    glPointSize(9);
    for (const GLenum cap : {GL_TEXTURE_2D, GL_CLIP_PLANE0, GL_LIGHTING, GL_BLEND})
        glEnable(cap);
    glVertexPointer(2, GL_FLOAT, 0, corners);
    glTexCoordPointer(2, GL_FLOAT, 0, corners);
    glEnableClientState(GL_VERTEX_ARRAY);
    glEnableClientState(GL_TEXTURE_COORD_ARRAY);
    return [](int frame) {
        glClearColor(phase(frame), 0.2F, 0.2F, 1);
        glClear(GL_COLOR_BUFFER_BIT);
        glRotatef(5, 0, 0, 1);
        glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
        glDrawArrays(GL_POINTS, 0, 4);
    };
}

Frame refusedContext() {
    const EGLint attributes[] = {EGL_CONTEXT_OPENGL_NO_ERROR_KHR, EGL_TRUE,
                                 EGL_CONTEXT_OPENGL_DEBUG, EGL_TRUE, EGL_NONE};
    expect(eglCreateContext(eglGetCurrentDisplay(), EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT,
                            attributes) == EGL_NO_CONTEXT,
           "no context that is for debugging and has no errors");
    colorQuadProgram();
    glUniform4f(0, 1, 0.5F, 0, 1);
    cell(0, 2);
    return [](int frame) {
        clearBackground(frame);
        drawQuad();
    };
}

const Registration scenes{
    {"refused_context", {Api::Core}, refusedContext},
    {"reset_notification",
     {Api::Core},
     [] { return resetNotification(4, EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY); }},
    {"es3_reset_notification",
     {Api::Es3},
     [] { return resetNotification(3, EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY_EXT); }},
    {"no_error_checks", {Api::Core}, noErrorChecks},
    {"es1_state", {.api = Api::Es2, .checksOwnErrors = true}, es1},
};

} // namespace
} // namespace stillframe::programs
