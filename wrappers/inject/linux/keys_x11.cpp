// F12 on X11. Raw key events on a connection of our own change nothing in what the program gets.
#include "wrappers/inject/capture_key.h"
#include "wrappers/inject/quiet_thread.h"

#include <memory>
#include <unistd.h>
#include <xcb/res.h>
#include <xcb/xinput.h>

namespace {

constexpr xcb_keysym_t f12 = 0xFFC9;

template <class Reply>
auto owned(Reply* reply) {
    return std::unique_ptr<Reply, void (*)(void*)>(reply, std::free);
}

bool isF12(xcb_connection_t* x, xcb_keycode_t code) {
    const auto keys =
        owned(xcb_get_keyboard_mapping_reply(x, xcb_get_keyboard_mapping(x, code, 1), nullptr));
    return keys && keys->length > 0 && *xcb_get_keyboard_mapping_keysyms(keys.get()) == f12;
}

bool belongsToProgram(xcb_connection_t* x, xcb_window_t window) {
    const xcb_res_client_id_spec_t wanted{window, XCB_RES_CLIENT_ID_MASK_LOCAL_CLIENT_PID};
    const auto ids =
        owned(xcb_res_query_client_ids_reply(x, xcb_res_query_client_ids(x, 1, &wanted), nullptr));
    return ids && ids->num_ids == 1 &&
           *xcb_res_client_id_value_value(xcb_res_query_client_ids_ids_iterator(ids.get()).data) ==
               std::uint32_t(getpid());
}

bool programHasKeyboard(xcb_connection_t* x, xcb_window_t root) {
    const auto focus = owned(xcb_get_input_focus_reply(x, xcb_get_input_focus(x), nullptr));
    if (!focus || focus->focus == XCB_NONE)
        return false;
    if (focus->focus != XCB_INPUT_FOCUS_POINTER_ROOT && focus->focus != root)
        return belongsToProgram(x, focus->focus);
    // With no window manager, keys go where the pointer is.
    const auto pointer = owned(xcb_query_pointer_reply(x, xcb_query_pointer(x, root), nullptr));
    return pointer && pointer->child != XCB_NONE && belongsToProgram(x, pointer->child);
}

void listen(xcb_connection_t* x, void (*pressed)()) {
    // Only from version 2.1 on do raw events come while the program has grabbed the keyboard.
    if (!owned(xcb_input_xi_query_version_reply(x, xcb_input_xi_query_version(x, 2, 1), nullptr)))
        return;
    const xcb_window_t root = xcb_setup_roots_iterator(xcb_get_setup(x)).data->root;
    const struct {
        xcb_input_event_mask_t head{XCB_INPUT_DEVICE_ALL_MASTER, 1};
        std::uint32_t bits = XCB_INPUT_XI_EVENT_MASK_RAW_KEY_PRESS;
    } mask;
    xcb_input_xi_select_events(x, root, 1, &mask.head);
    xcb_flush(x);
    while (xcb_connection_has_error(x) == 0) {
        const auto event = owned(xcb_poll_for_event(x));
        if (!event) {
            stillframe::inject::listenTo(xcb_get_file_descriptor(x),
                                         std::chrono::milliseconds(250));
            continue;
        }
        const auto* key = reinterpret_cast<xcb_input_raw_key_press_event_t*>(event.get());
        if (key->response_type == XCB_GE_GENERIC && key->event_type == XCB_INPUT_RAW_KEY_PRESS &&
            isF12(x, key->detail) && programHasKeyboard(x, root))
            pressed();
    }
}

} // namespace

void stillframeListen(void* /*display*/, void (*pressed)()) {
    // Here rather than on our thread, since the program may be changing its environment.
    xcb_connection_t* x = xcb_connect(nullptr, nullptr);
    stillframe::inject::startQuietThread([=] {
        listen(x, pressed);
        xcb_disconnect(x);
    });
}
