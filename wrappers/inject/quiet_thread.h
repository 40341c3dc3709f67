// Threads of our own inside the program. They take none of its signals, and do not keep it alive.
#pragma once

#include <chrono>
#include <functional>

namespace stillframe::inject {

void startQuietThread(const std::function<void()>& work);

// How such a thread waits for as long as the program lives. False if nothing came in that time.
bool listenTo(int socket, std::chrono::milliseconds limit);

// None of the program's signal handlers runs on this thread meanwhile.
void withoutSignals(const std::function<void()>& work);

} // namespace stillframe::inject
