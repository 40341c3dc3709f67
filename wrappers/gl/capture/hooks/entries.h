// Finding the functions that our stubs stand in front of. Never loads a library, and leaves
// nothing for dlerror. Any thread.
#pragma once

#include "wrappers/gl/state/driver.h"

namespace stillframe::gl {

using Dlsym = void* (*)(void* handle, const char* name);
Dlsym nextDlsym();
// RTLD_NEXT counts from this library.
void* lookUp(void* handle, const char* name);
// In a library that is loaded already, and in those that it needs.
void* lookUpIn(const char* library, const char* name);

// A command that has a stub.
std::optional<Id> findEntry(const char* name);

// What the program would have called without us: an overlay's function, or the system's.
void* nextEntry(Id id);
void* systemEntry(Id id);
// Whether a stub may be handed out in place of this function.
bool standsFor(Id id, const void* function);

// The same command, straight from the system.
template <class Result = Word>
Result callSystem(Id id, auto... arguments) {
    const std::array<Word, sizeof...(arguments) + 1> words{toWord(arguments)...};
    return fromWord<Result>(callDriver(id, words.data()));
}

} // namespace stillframe::gl
