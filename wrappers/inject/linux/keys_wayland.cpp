// F12 on Wayland, where only a client itself hears its keys: a second wl_keyboard on the program's
// connection, whose events the program dispatches with its own.
#include "wrappers/inject/capture_key.h"

#include <linux/input-event-codes.h>
#include <string_view>
#include <unistd.h>
#include <wayland-client.h>

namespace {

void (*handler)() = nullptr;

template <class... Arguments>
void ignore(Arguments... /*arguments*/) {}

void onKeymap(void*, wl_keyboard*, uint32_t /*format*/, int32_t file, uint32_t /*size*/) {
    close(file);
}

void onKey(void*, wl_keyboard*, uint32_t /*serial*/, uint32_t /*time*/, uint32_t key,
           uint32_t state) {
    if (key == KEY_F12 && state == WL_KEYBOARD_KEY_STATE_PRESSED)
        handler();
}

void onCapabilities(void* keyboard, wl_seat* seat, uint32_t capabilities) {
    static constexpr wl_keyboard_listener listener{onKeymap, ignore, ignore, onKey, ignore};
    if (keyboard != nullptr || (capabilities & WL_SEAT_CAPABILITY_KEYBOARD) == 0)
        return;
    wl_keyboard* made = wl_seat_get_keyboard(seat);
    wl_keyboard_add_listener(made, &listener, nullptr);
    wl_seat_set_user_data(seat, made);
}

void onGlobal(void*, wl_registry* registry, uint32_t name, const char* interface,
              uint32_t /*version*/) {
    static constexpr wl_seat_listener listener{onCapabilities};
    if (std::string_view(interface) == wl_seat_interface.name)
        wl_seat_add_listener(
            static_cast<wl_seat*>(wl_registry_bind(registry, name, &wl_seat_interface, 1)),
            &listener, nullptr);
}

} // namespace

void stillframeListen(void* display, void (*pressed)()) {
    static constexpr wl_registry_listener listener{onGlobal, ignore};
    handler = pressed;
    wl_registry_add_listener(wl_display_get_registry(static_cast<wl_display*>(display)), &listener,
                             nullptr);
}
