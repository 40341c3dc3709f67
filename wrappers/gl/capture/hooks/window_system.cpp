#include "wrappers/gl/capture/hooks/window_system.h"

#include "base/os/safe_memory.h"
#include "wrappers/gl/capture/hooks/slots.h"
#include "wrappers/gl/capture/tracking/egl_images.h"
#include "wrappers/gl/capture/tracking/objects.h"

#include <algorithm>
#include <utility>

namespace stillframe::gl {
namespace {

using System = NativeContext::System;

constexpr GLint noErrorAttribute = 0x31B3; // the same in all three
constexpr GLint endOfEglList = 0x3038;
constexpr std::size_t maxAttributeWords = 256;

std::vector<GLint> readAttributes(Arguments call) {
    const GLint end = systemOf(call) == System::Egl ? endOfEglList : 0;
    std::vector<GLint> attributes;
    // The system stops at the first attribute that it refuses, so a list need not have an end.
    os::forgetReadablePages();
    for (const auto* at = call.get<const GLint*>(Role::Attributes);
         at != nullptr && attributes.size() < maxAttributeWords; at += 2) {
        std::array<GLint, 2> pair{};
        os::readMemory(at, {reinterpret_cast<std::uint8_t*>(pair.data()), sizeof pair});
        if (pair[0] == end)
            break;
        attributes.insert(attributes.end(), pair.begin(), pair.end());
    }
    attributes.push_back(end);
    return attributes;
}

// The system refuses such a context if it is also to have no errors.
bool asksForChecks(std::span<const GLint> attributes) {
    constexpr std::array flagLists{0x2094, 0x30FC};        // of GLX and WGL, and of EGL
    constexpr std::array switches{0x31B0, 0x31B2, 0x30BF}; // EGL's for debugging and robust access
    constexpr GLint debugOrRobust = 0x1 | 0x4;
    for (std::size_t at = 0; at + 1 < attributes.size(); at += 2) {
        const GLint value = attributes[at + 1];
        if ((std::ranges::count(flagLists, attributes[at]) != 0 && (value & debugOrRobust) != 0) ||
            (std::ranges::count(switches, attributes[at]) != 0 && value != 0))
            return true;
    }
    return false;
}

void trackCreation(Arguments call, bool hidesErrors) {
    NativeContext native{.system = systemOf(call), .handle = call.result()};
    describeNewContext(call, native);
    if (call.command().find(Role::Attributes))
        native.attributes = readAttributes(call);
    native.hidesErrors = hidesErrors;
    if (hidesErrors)
        for (const Id getter : {Id::glGetError, Id::glGetIntegerv, Id::glGetInteger64v})
            watchFromNowOn(getter);
    contextCreated(std::move(native), call.get<Word>(Role::SharedContext));
}

} // namespace

NativeContext::System systemOf(Arguments call) {
    if (call.command().has(Trait::Wgl))
        return System::Wgl;
    return call.command().has(Trait::Glx) ? System::Glx : System::Egl;
}

bool succeeded(Arguments call) {
    return call.result() != 0 || call.command().result().scalar == Scalar::Void;
}

bool keepErrorChecks(Id id, Word* words, std::vector<GLint>& attributes) {
    const auto list = describe(id).find(Role::Attributes);
    if (!list)
        return false;
    attributes = readAttributes({id, words});
    if (asksForChecks(attributes))
        return false;
    bool wantsNone = false;
    for (std::size_t at = 0; at + 1 < attributes.size(); at += 2) {
        if (attributes[at] == noErrorAttribute) {
            wantsNone = std::exchange(attributes[at + 1], 0) != 0;
            words[*list] = toWord(attributes.data());
        }
    }
    return wantsNone;
}

void hideErrorChecks(Context& context, Id id, Word* words) {
    if (id == Id::glGetError && words[0] != GL_OUT_OF_MEMORY && words[0] != GL_CONTEXT_LOST)
        words[0] = GL_NO_ERROR;
    // The bit lies in the first four bytes of either type.
    if ((id == Id::glGetIntegerv || id == Id::glGetInteger64v) && words[0] == GL_CONTEXT_FLAGS &&
        context.features().since(30, 32))
        *fromWord<GLint*>(words[1]) |= GL_CONTEXT_FLAG_NO_ERROR_BIT;
}

void trackWindowSystem(Id id, Word* words, bool hidesErrors) {
    const Arguments call{id, words};
    trackNativeCall(id, words);
    if (!succeeded(call))
        return;
    const Action action = call.command().action;
    if (action == Action::CreateContext)
        trackCreation(call, hidesErrors);
    else if (id == Id::eglCreateImage || id == Id::eglCreateImageKHR)
        trackEglImage(call);
    else if (currentContext != nullptr && action == Action::Present)
        currentContext->presentedSurface = surfaceOf(call).handle;
    else if (currentContext != nullptr && (action == Action::Import || action == Action::UseFont))
        trackObjects(*currentContext, call);
}

} // namespace stillframe::gl
