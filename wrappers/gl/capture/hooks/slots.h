// Where each command's stub jumps: to the driver while nobody looks, else to `intercept`. Any
// thread; no locks.
#pragma once

#include "wrappers/gl/calls/word.h"

// What the stubs jump through. Each starts as the command's packer.
extern "C" void* stillframeSlots[];

namespace stillframe::gl {

// The commands that have a stub; they come before the pseudo commands.
extern const std::size_t entryCount;

// `words` has room for the result after the arguments.
void intercept(Id id, Word* words);
// A function of the command's signature that calls `intercept`.
void* packerOf(Id id);

void* stubOf(Id id);
bool isStub(const void* address);

// While anyone watches, every call is intercepted.
void addWatcher();
void removeWatcher();
// For one command at a time; Id::Count for none.
void watchCommand(Id id);
Id watchedCommand();
void watchFromNowOn(Id id);
// By either of those.
bool isSingledOut(Id id);

// After an intercepted call: lets the next ones go the short way, if nothing needs to see them.
void bypassIfUnwatched(Id id);

} // namespace stillframe::gl
