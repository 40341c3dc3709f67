#include "wrappers/gl/capture/native.h"

#include "wrappers/gl/capture/linux/egl_errors.h"
#include "wrappers/gl/capture/linux/libraries.h"

#include <EGL/egl.h>
#include <GL/glxtokens.h>

namespace stillframe::gl {
namespace {

using System = NativeContext::System;

// Xlib is the program's to load, so it is reached by name.
template <class Result>
Result callXlib(const char* name, auto... arguments) {
    return reinterpret_cast<Result (*)(decltype(arguments)...)>(lookUpIn("libX11.so.6", name))(
        arguments...);
}

// Xlib ends a program at its first error; those of our requests must not count.
class QuietX {
public:
    QuietX(System system, Word display) : m_display(system == System::Glx ? display : 0) {
        if (m_display == 0)
            return;
        callXlib<int>("XSync", m_display, 0);
        m_lock = std::unique_lock(mutex);
        quiet = true;
        programsHandler = callXlib<Handler>("XSetErrorHandler", &handle);
    }
    ~QuietX() {
        if (m_display == 0)
            return;
        callXlib<int>("XSync", m_display, 0);
        callXlib<Handler>("XSetErrorHandler", programsHandler.load());
        quiet = false;
    }

private:
    using Handler = int (*)(void* display, void* error);
    static int handle(void* display, void* error) {
        const Handler handler = programsHandler;
        return quiet || handler == nullptr ? 0 : handler(display, error);
    }

    static inline std::mutex mutex;
    static inline std::atomic<Handler> programsHandler;
    static inline thread_local bool quiet = false;
    Word m_display;
    std::unique_lock<std::mutex> m_lock;
};

// Our own calls of the window system may fail without the program learning of it.
class QuietSystem {
public:
    QuietSystem(System system, Word display) : m_x(system, display) {
        if (system == System::Egl)
            m_egl.emplace();
    }

private:
    QuietX m_x;
    std::optional<QuietEgl> m_egl;
};

// Contexts can share only if they agree on what happens at a reset of the GPU.
std::vector<GLint> attributesForSharing(const NativeContext& like) {
    constexpr GLint glxStrategy = 0x8256;
    constexpr GLint esStrategy = 0x3138;
    const std::vector<GLint> given = like.attributes.value_or(std::vector<GLint>());
    for (std::size_t at = 0; at + 1 < given.size(); at += 2) {
        if (like.system == System::Glx && given[at] == glxStrategy)
            return {glxStrategy, given[at + 1], 0};
        if (like.system == System::Egl &&
            (given[at] == esStrategy ||
             given[at] == EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY))
            return {EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY, given[at + 1], EGL_NONE};
    }
    return {};
}

bool makeCurrent(const NativeContext& like, Word context, Word draw, Word read) {
    return callSystem<GLint>(like.system == System::Egl ? Id::eglMakeCurrent
                                                        : Id::glXMakeContextCurrent,
                             like.display, draw, read, context) != 0;
}

void destroy(const NativeContext& like, Word context) {
    callSystem(like.system == System::Egl ? Id::eglDestroyContext : Id::glXDestroyContext,
               like.display, context);
}

// With no attributes, the newest compatibility context.
Word createSharing(const NativeContext& like, const GLint* attributes) {
    if (like.system == System::Egl)
        return callSystem(Id::eglCreateContext, like.display, like.config, like.handle, attributes);
    const Word direct = callSystem(Id::glXIsDirect, like.display, like.handle);
    if (!like.visual.empty())
        return callSystem(Id::glXCreateContext, like.display, like.visual.data(), like.handle,
                          direct);
    if (attributes != nullptr)
        return callSystem(Id::glXCreateContextAttribsARB, like.display, like.config, like.handle,
                          direct, attributes);
    return like.config == 0 ? 0
                            : callSystem(Id::glXCreateNewContext, like.display, like.config,
                                         GLX_RGBA_TYPE, like.handle, direct);
}

} // namespace

Size surfaceSize(const NativeSurface& surface) {
    const QuietSystem quiet(surface.system, surface.display);
    const bool egl = surface.system == System::Egl;
    const auto get = [&](GLint attribute) {
        GLsizei value = 0;
        callSystem(egl ? Id::eglQuerySurface : Id::glXQueryDrawable, surface.display,
                   surface.handle, attribute, &value);
        return value;
    };
    Size size{get(egl ? EGL_WIDTH : GLX_WIDTH), get(egl ? EGL_HEIGHT : GLX_HEIGHT)};
    // Some servers' GLX knows nothing of a plain X window.
    if (std::array<Word, 5> unused{}; !egl && size.area() == 0)
        callXlib<int>("XGetGeometry", surface.display, surface.handle, &unused[0], &unused[1],
                      &unused[2], &size.width, &size.height, &unused[3], &unused[4]);
    return size;
}

std::optional<bool> hasSrgbColorSpace(const NativeSurface& surface) {
    if (surface.system != System::Egl)
        return std::nullopt;
    const QuietEgl quiet;
    GLint space = 0;
    callSystem(Id::eglQuerySurface, surface.display, surface.handle, EGL_GL_COLORSPACE, &space);
    return space == EGL_GL_COLORSPACE_SRGB;
}

bool rebind(const NativeContext& context, Word draw, Word read) {
    const QuietSystem quiet(context.system, context.display);
    return makeCurrent(context, context.handle, draw, read);
}

std::optional<NewContext> enterNewContext(const NativeContext& program, bool programIsEs,
                                          const NativeContext& like, Word surface, HelperApi api) {
    const QuietSystem quiet(program.system, program.display);
    const auto bindApi = [egl = program.system == System::Egl](Word which) {
        if (egl)
            callSystem(Id::eglBindAPI, which);
    };
    const Word programsApi = programIsEs ? EGL_OPENGL_ES_API : EGL_OPENGL_API;
    const Word boundApi = program.system == System::Egl ? callSystem(Id::eglQueryAPI) : 0;
    const auto enter = [&](Word which, const GLint* attributes) -> Word {
        bindApi(which);
        const Word made = createSharing(like, attributes);
        if (made == 0 || makeCurrent(program, made, surface, surface))
            return made;
        destroy(program, made);
        return 0;
    };
    Word helper = 0;
    if (const std::vector<GLint> agreeing = attributesForSharing(like); api == HelperApi::Best)
        helper = enter(EGL_OPENGL_API, agreeing.empty() ? nullptr : agreeing.data());
    if (helper == 0 && like.attributes)
        helper = enter(programsApi, like.attributes->data());
    const auto giveBack = [=] {
        bindApi(programsApi);
        makeCurrent(program, program.handle, program.drawSurface, program.readSurface);
        bindApi(boundApi);
    };
    if (helper == 0) {
        giveBack();
        return {};
    }
    return NewContext{[=] {
                          const QuietSystem quietAgain(program.system, program.display);
                          giveBack();
                      },
                      [=] {
                          const QuietSystem quietAgain(program.system, program.display);
                          destroy(program, helper);
                      }};
}

} // namespace stillframe::gl
