// The triangles on a Wayland surface. It is given no role: a shell would add nothing for GL.
#include "tests/programs/loaders/call.h"
#include "tests/programs/loaders/egl_surface.h"
#include "tests/programs/loaders/triangles.h"

#include <string_view>
#include <wayland-client.h>
#include <wayland-egl.h>

namespace {

void onGlobal(void* compositor, wl_registry* registry, std::uint32_t name, const char* interface,
              std::uint32_t /*version*/) {
    if (std::string_view(interface) == wl_compositor_interface.name)
        *static_cast<void**>(compositor) =
            wl_registry_bind(registry, name, &wl_compositor_interface, 1);
}

} // namespace

int main(int argc, char** argv) {
    using namespace stillframe::programs;
    wl_display* display = wl_display_connect(nullptr);
    expect(display != nullptr, "a Wayland display");
    void* compositor = nullptr;
    const wl_registry_listener listener{onGlobal, [](void*, wl_registry*, std::uint32_t) {}};
    wl_registry_add_listener(wl_display_get_registry(display), &listener, &compositor);
    wl_display_roundtrip(display);
    expect(compositor != nullptr, "a compositor");
    wl_egl_window* window =
        wl_egl_window_create(wl_compositor_create_surface(static_cast<wl_compositor*>(compositor)),
                             surfaceSize, surfaceSize);
    const EglSurface surface(EGL_PLATFORM_WAYLAND_KHR, display, window);
    runTriangles(Arguments(argc, argv), [&] { surface.present(); });
}
