#include "wrappers/gl/capture/hooks/window_system.h"

#include "base/os/safe_memory.h"
#include "wrappers/gl/capture/hooks/entries.h"
#include "wrappers/gl/capture/hooks/errors.h"
#include "wrappers/gl/capture/hooks/frames.h"
#include "wrappers/gl/capture/hooks/slots.h"
#include "wrappers/gl/capture/tracking/objects.h"
#include "wrappers/inject/capture_key.h"

#include <EGL/egl.h>
#include <utility>

namespace stillframe::gl {
namespace {

using System = NativeContext::System;

constexpr GLint noErrorAttribute = 0x31B3;  // the same in GLX and EGL
constexpr std::size_t visualInfoBytes = 64; // sizeof(XVisualInfo)
constexpr std::size_t maxAttributeWords = 256;

std::atomic<void*> waylandDisplay;

System systemOf(Arguments call) {
    return call.command().has(Trait::Glx) ? System::Glx : System::Egl;
}

// The first of these parameters that the command has.
Word anyOf(Arguments call, std::initializer_list<const char*> names) {
    for (const char* name : names)
        if (const auto index = call.command().find(name))
            return call.words[*index];
    return 0;
}

std::vector<GLint> readAttributes(Arguments call) {
    const GLint end = systemOf(call) == System::Egl ? EGL_NONE : 0;
    std::vector<GLint> attributes;
    // The system stops at the first attribute that it refuses, so a list need not have an end.
    os::forgetReadablePages();
    for (const auto* at = call.get<const GLint*>("attrib_list");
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

void trackCreation(Arguments call, bool hidesErrors) {
    NativeContext native{systemOf(call), call.words[0], call.result(), call.get<Word>("config")};
    if (const auto* visual = call.get<const std::uint8_t*>("vis"))
        native.visual.assign(visual, visual + visualInfoBytes);
    if (call.command().find("attrib_list"))
        native.attributes = readAttributes(call);
    native.hidesErrors = hidesErrors;
    if (hidesErrors)
        for (const Id getter : {Id::glGetError, Id::glGetIntegerv, Id::glGetInteger64v})
            watchFromNowOn(getter);
    contextCreated(std::move(native), anyOf(call, {"share_context", "share_list", "shareList"}));
}

void trackMakeCurrent(Arguments call) {
    NativeContext native{systemOf(call), call.get<Word>("dpy"), call.get<Word>("ctx")};
    native.drawSurface = anyOf(call, {"draw", "drawable"});
    native.readSurface = anyOf(call, {"read", "drawable"});
    contextMadeCurrent(native);
}

// A wl_display starts with a pointer to its interface; that is how drivers tell it, too.
void noteIfWayland(void* display) {
    const void* wanted = lookUpIn("libwayland-client.so.0", "wl_display_interface");
    Word first = 0;
    os::readMemory(display, {reinterpret_cast<std::uint8_t*>(&first), sizeof display});
    if (wanted != nullptr && first == toWord(wanted))
        waylandDisplay = display;
}

void listenForKey(System system) {
    if (system == System::Egl && waylandDisplay != nullptr)
        inject::listenForWaylandKey(waylandDisplay, triggerCapture);
    else
        inject::listenForX11Key(triggerCapture);
}

} // namespace

bool keepErrorChecks(Id id, Word* words, std::vector<GLint>& attributes) {
    const auto list = describe(id).find("attrib_list");
    if (!list)
        return false;
    attributes = readAttributes({id, words});
    bool wantsNone = false;
    for (std::size_t at = 0; at + 1 < attributes.size(); at += 2) {
        if (attributes[at] == noErrorAttribute) {
            wantsNone = std::exchange(attributes[at + 1], 0) != 0;
            words[*list] = toWord(attributes.data());
        }
    }
    return wantsNone;
}

NativeSurface surfaceOf(Arguments call) {
    return {systemOf(call), call.words[0], call.words[1]};
}

void trackWindowSystem(Id id, Word* words, bool hidesErrors) {
    const Arguments call{id, words};
    const Command& command = call.command();
    if (systemOf(call) == System::Egl)
        afterEglCall(id, words);
    const bool worked = call.result() != 0 || command.result().scalar == Scalar::Void;
    if (!worked)
        return;
    switch (command.action) {
    case Action::GetProcAddress:
        if (const std::optional<Id> wanted = findEntry(call.at<const char*>(0)))
            words[command.parameterCount] = toWord(stubOf(*wanted));
        return;
    case Action::CreateContext:
        return trackCreation(call, hidesErrors);
    case Action::MakeCurrent:
        return trackMakeCurrent(call);
    case Action::DestroyContext:
        if (words[1] != 0)
            contextDestroyed(systemOf(call), words[0], words[1]);
        return;
    case Action::Terminate:
        return contextDestroyed(System::Egl, words[0], 0);
    case Action::DestroySurface:
        surfaceDestroyed(words[1]);
        return frameControl().windowClosed(words[1]);
    case Action::OpenDisplay:
        return noteIfWayland(fromWord<void*>(anyOf(call, {"display_id", "native_display"})));
    case Action::CreateWindow:
        return listenForKey(System::Egl);
    case Action::Present:
        if (currentContext != nullptr)
            currentContext->presentedSurface = words[1];
        if (systemOf(call) == System::Glx)
            listenForKey(System::Glx);
        return;
    case Action::Import:
    case Action::UseFont:
        if (currentContext != nullptr)
            trackObjects(*currentContext, call);
        return;
    default:
        return;
    }
}

} // namespace stillframe::gl
