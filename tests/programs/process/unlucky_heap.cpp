// Preloaded into Wine: the first process whose program's name holds $UNLUCKY_PROGRAM has its heap
// where Windows keeps its shared data, as one in several thousand random layouts has.
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fcntl.h>
#include <unistd.h>

namespace {

[[gnu::constructor]] void coverSharedData(int count, char** arguments) {
    constexpr std::intptr_t pastSharedData = 0x7ffe1000;
    const std::intptr_t missing = pastSharedData - reinterpret_cast<std::intptr_t>(sbrk(0));
    if (missing < 0 || count < 2 ||
        std::strstr(arguments[1], std::getenv("UNLUCKY_PROGRAM")) == nullptr ||
        open(std::getenv("UNLUCKY_MARK"), O_CREAT | O_EXCL | O_CLOEXEC, 0600) < 0)
        return;
    sbrk(missing);
    std::fputs("unlucky heap\n", stderr);
}

} // namespace
