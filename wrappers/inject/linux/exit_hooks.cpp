// The ways to end that run no destructor. With status 0 they are no crash.
#include "wrappers/inject/frame_page.h"
#include "wrappers/inject/linux/next_function.h"

#include <cstdlib>
#include <unistd.h>

namespace {

using namespace stillframe::inject;

using Exit = NextFunction<int(int)>;
constinit Exit nextExit("_exit", 0);
constinit Exit nextQuickExit("quick_exit", 0);

// Later, a look-up could fall in a signal handler.
[[gnu::constructor]] void findExits() {
    nextExit.find();
    nextQuickExit.find();
}

[[noreturn]] void leave(Exit& next, int status) {
    if (status == 0)
        FramePage::noteGoodExit();
    next(status);
    std::abort();
}

} // namespace

#pragma GCC visibility push(default)
extern "C" {

void _exit(int status) {
    leave(nextExit, status);
}

void _Exit(int status) noexcept {
    leave(nextExit, status);
}

void quick_exit(int status) noexcept {
    leave(nextQuickExit, status);
}
}
#pragma GCC visibility pop
