#include "wrappers/gl/capture/hooks/system.h"

#include "wrappers/gl/capture/hooks/frames.h"
#include "wrappers/gl/capture/linux/libraries.h"
#include "wrappers/inject/linux/upper_api.h"

#include <cerrno>
#include <pthread.h>

namespace stillframe::gl {
namespace {

[[gnu::constructor]] void followForks() {
    pthread_atfork(nullptr, nullptr, leaveParent);
}

[[gnu::destructor]] void followExit() {
    sayGoodbye();
}

} // namespace

std::uint32_t lastSystemError() {
    return errno;
}

void setLastSystemError(std::uint32_t error) {
    errno = int(error);
}

bool servesUpperApi() {
    return inject::servesDirect3d() || inject::servesWgl();
}

// The libraries of a Vulkan program may ask EGL about its devices.
bool mayAskWithoutUse() {
    return inject::isPreloaded("libvulkan.so");
}

bool canRestoreDebugCallback() {
    return true;
}

void refuseUnreadable(Context* context) {
    if (context != nullptr)
        return;
    for (const char* library : {"libOSMesa.so.8", "libOSMesa.so.6"})
        if (void* ask = lookUpIn(library, "OSMesaGetCurrentContext");
            ask != nullptr && reinterpret_cast<void* (*)()>(ask)() != nullptr)
            throw std::runtime_error(
                "it draws with OSMesa, whose contexts Stillframe cannot read. Build it for EGL, "
                "which needs no window system either, or for GLX.");
}

// What stillframe.h looks up.
#pragma GCC visibility push(default)
extern "C" void stillframe_capture_next_frame() {
    guarded(triggerCapture);
}

extern "C" void stillframe_end_frame() {
    endFrameAsMarked();
}
#pragma GCC visibility pop

} // namespace stillframe::gl
