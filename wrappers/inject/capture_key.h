// Hears F12 in the program's windows without taking anything from the program. Each window system
// has a library of its own beside the wrapper, so that no program is made to load another's. Any
// thread; only the first call of each counts.
#pragma once

namespace stillframe::inject {

using KeyHandler = void (*)();

void listenForX11Key(KeyHandler pressed);
void listenForWaylandKey(void* display, KeyHandler pressed);

} // namespace stillframe::inject

// What those libraries export.
extern "C" [[gnu::visibility("default")]] void stillframeListen(void* display, void (*pressed)());
