#include "wrappers/gl/capture/native.h"

#include "wrappers/gl/capture/hooks/entries.h"
#include "wrappers/gl/capture/windows/device_contexts.h"

#include <GL/wglext.h>

namespace stillframe::gl {
namespace {

// Contexts can share only if they agree on what happens at a reset of the GPU.
std::vector<GLint> attributesForSharing(const NativeContext& like) {
    const std::vector<GLint> given = like.attributes.value_or(std::vector<GLint>());
    for (std::size_t at = 0; at + 1 < given.size(); at += 2)
        if (given[at] == WGL_CONTEXT_RESET_NOTIFICATION_STRATEGY_ARB)
            return {given[at], given[at + 1], 0};
    return {0};
}

// With no attributes, in the way of drivers that lack WGL_ARB_create_context.
Word enterSharing(HDC surface, Word sharedWith, const GLint* attributes) {
    const Word made = attributes != nullptr ? callSystem(Id::wglCreateContextAttribsARB, surface,
                                                         sharedWith, attributes)
                                            : callSystem(Id::wglCreateContext, surface);
    if (made == 0)
        return 0;
    if ((attributes != nullptr || callSystem(Id::wglShareLists, sharedWith, made) != 0) &&
        callSystem(Id::wglMakeCurrent, surface, made) != 0)
        return made;
    callSystem(Id::wglDeleteContext, made);
    return 0;
}

// The program's context with its surfaces, while that is current.
class ProgramsBinding {
public:
    explicit ProgramsBinding(const NativeContext& program)
        : m_context(program.handle),
          m_draw(program.drawSurface, callSystem<HDC>(Id::wglGetCurrentDC)) {
        if (program.readSurface != program.drawSurface &&
            systemEntry(Id::wglMakeContextCurrentARB) != nullptr)
            m_read.emplace(program.readSurface, callSystem<HDC>(Id::wglGetCurrentReadDCARB));
        if (m_draw.get() == nullptr || (m_read && m_read->get() == nullptr))
            throw std::runtime_error("the program is using a context whose window is gone, and "
                                     "reading it would end that. Capture another frame.");
    }

    HDC surface() const { return m_draw.get(); }

    void restore() const {
        if (m_read)
            callSystem(Id::wglMakeContextCurrentARB, m_draw.get(), m_read->get(), m_context);
        else
            callSystem(Id::wglMakeCurrent, m_draw.get(), m_context);
    }

private:
    Word m_context;
    DeviceContext m_draw;
    std::optional<DeviceContext> m_read;
};

} // namespace

Size surfaceSize(const NativeSurface& surface) {
    Size size;
    if (const HWND window = windowOf(surface.handle)) {
        if (RECT area; GetClientRect(window, &area))
            size = {area.right, area.bottom};
    } else if (const Word pbuffer = pbufferOf(surface.handle)) {
        const Id ask = systemEntry(Id::wglQueryPbufferARB) != nullptr ? Id::wglQueryPbufferARB
                                                                      : Id::wglQueryPbufferEXT;
        callSystem(ask, pbuffer, WGL_PBUFFER_WIDTH_ARB, &size.width);
        callSystem(ask, pbuffer, WGL_PBUFFER_HEIGHT_ARB, &size.height);
    } else if (BITMAP bitmap;
               GetObjectW(GetCurrentObject(fromWord<HDC>(surface.handle), OBJ_BITMAP),
                          sizeof bitmap, &bitmap) != 0) {
        size = {bitmap.bmWidth, bitmap.bmHeight};
    }
    return size;
}

std::optional<bool> hasSrgbColorSpace(const NativeSurface& /*surface*/) {
    return std::nullopt;
}

// It is only asked for in order to do without a surface, which WGL cannot.
bool rebind(const NativeContext& /*context*/, Word /*draw*/, Word /*read*/) {
    return false;
}

std::optional<NewContext> enterNewContext(const NativeContext& program, bool /*programIsEs*/,
                                          const NativeContext& like, Word surface, HelperApi api) {
    const auto binding = std::make_shared<ProgramsBinding>(program);
    const auto target = std::make_shared<DeviceContext>(
        surface != 0 ? surface : program.drawSurface, binding->surface());
    const bool takesAttributes = systemEntry(Id::wglCreateContextAttribsARB) != nullptr;
    // Some drivers refuse to share with a context that is current.
    callSystem(Id::wglMakeCurrent, 0, 0);
    Word helper = 0;
    if (api == HelperApi::Best && takesAttributes)
        helper = enterSharing(target->get(), like.handle, attributesForSharing(like).data());
    if (helper == 0)
        helper = enterSharing(target->get(), like.handle,
                              like.attributes ? like.attributes->data() : nullptr);
    if (helper == 0) {
        binding->restore();
        return {};
    }
    return NewContext{[binding, target] { binding->restore(); },
                      [helper] { callSystem(Id::wglDeleteContext, helper); }};
}

} // namespace stillframe::gl
