#include "wrappers/gl/capture/native.h"

#include "wrappers/gl/capture/hooks/entries.h"
#include "wrappers/gl/capture/hooks/errors.h"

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

bool hasSrgbColorSpace(const NativeSurface& surface) {
    const QuietEgl quiet;
    GLint space = 0;
    callSystem(Id::eglQuerySurface, surface.display, surface.handle, EGL_GL_COLORSPACE, &space);
    return space == EGL_GL_COLORSPACE_SRGB;
}

bool rebind(const NativeContext& context, Word draw, Word read) {
    const QuietSystem quiet(context.system, context.display);
    return makeCurrent(context, context.handle, draw, read);
}

HelperContext::HelperContext(Context& program, Word surface, Api api) : m_program(program.native) {
    open(program, program, program.withoutWindow ? 0 : surface, api);
}

HelperContext::HelperContext(Context& program, const Context& other) : m_program(program.native) {
    open(program, other, 0, Api::Best);
}

void HelperContext::open(Context& program, const Context& sharing, Word surface, Api api) {
    if (program.destroyedWhileCurrent)
        throw std::runtime_error("the program is using a context or surface that it has destroyed, "
                                 "and reading it would end that. Capture another frame.");
    if (program.withoutWindow)
        m_program.drawSurface = m_program.readSurface = 0;
    const QuietSystem quiet(m_program.system, m_program.display);
    const NativeContext& like = sharing.native;
    const bool egl = m_program.system == System::Egl;
    glFinish();
    if (egl) {
        m_programsApi = program.features().es() ? EGL_OPENGL_ES_API : EGL_OPENGL_API;
        m_boundApi = callSystem(Id::eglQueryAPI);
        callSystem(Id::eglBindAPI, EGL_OPENGL_API);
    }
    const std::vector<GLint> agreeing = attributesForSharing(like);
    bool made =
        api == Api::Best &&
        tryContext(createSharing(like, agreeing.empty() ? nullptr : agreeing.data()), surface);
    if (!made && like.attributes) {
        if (egl)
            callSystem(Id::eglBindAPI, m_programsApi);
        made = tryContext(createSharing(like, like.attributes->data()), surface);
    }
    if (!made) {
        giveBack();
        throw std::runtime_error("the driver refuses a second context beside the program's, and "
                                 "Stillframe needs one to read its objects. Try another driver.");
    }
    m_blitter = std::make_unique<Blitter>(queryFeatures());
}

bool HelperContext::tryContext(Word handle, Word surface) {
    if (handle != 0 && makeCurrent(m_program, handle, surface, surface))
        m_handle = handle;
    else if (handle != 0)
        destroy(m_program, handle);
    return m_handle != 0;
}

HelperContext::~HelperContext() {
    m_blitter.reset();
    glFinish();
    const QuietSystem quiet(m_program.system, m_program.display);
    giveBack();
}

void HelperContext::giveBack() {
    if (m_programsApi != 0)
        callSystem(Id::eglBindAPI, m_programsApi);
    makeCurrent(m_program, m_program.handle, m_program.drawSurface, m_program.readSurface);
    if (m_handle != 0)
        destroy(m_program, m_handle);
    if (m_boundApi != 0)
        callSystem(Id::eglBindAPI, m_boundApi);
}

} // namespace stillframe::gl
