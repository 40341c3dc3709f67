#include "tests/programs/harness/basics.h"

#include "include/stillframe/stillframe.h"

#include <cinttypes>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>

#ifndef _WIN32
#include <sys/syscall.h>
#include <unistd.h>
#endif

namespace stillframe::programs {
namespace {

void save(const Picture& picture, const char* path) {
    std::FILE* file = std::fopen(path, "wb");
    expect(file != nullptr, "a writable path after --save");
    std::fprintf(file, "P6\n%d %d\n255\n", picture.width, picture.height);
    for (int y = picture.height - 1; y >= 0; --y)
        for (int x = 0; x < picture.width; ++x)
            std::fwrite(&picture.pixels[y * picture.width + x], 1, 3, file);
    std::fclose(file);
}

} // namespace

bool Arguments::has(const char* option) const {
    for (int i = 1; i < m_count; ++i)
        if (std::strcmp(m_values[i], option) == 0)
            return true;
    return false;
}

const char* Arguments::text(const char* option) const {
    for (int i = 1; i + 1 < m_count; ++i)
        if (std::strcmp(m_values[i], option) == 0)
            return m_values[i + 1];
    return nullptr;
}

int Arguments::number(const char* option, int otherwise) const {
    const char* value = text(option);
    return value ? std::atoi(value) : otherwise;
}

bool Arguments::wants(int frame) const {
    if (frame == number("--ask-in", -1))
        stillframeCaptureNextFrame();
    return !has("--frames") || frame <= number("--frames", 0);
}

bool Arguments::checks(int frame) const {
    return has("--frames") && frame + 2 > number("--frames", 0);
}

bool Arguments::paced() const {
    return !has("--frames");
}

void report(int frame, const Picture& picture, const Arguments& arguments) {
    std::uint64_t hash = 0xcbf29ce484222325;
    bool flat = true;
    for (const std::uint32_t pixel : picture.pixels) {
        hash = (hash ^ pixel) * 0x100000001b3;
        flat = flat && pixel == picture.pixels.front();
    }
    expect(!flat, "a picture of more than one colour");
    std::printf("frame %d checksum %016" PRIx64 "\n", frame, hash);
    if (const char* path = arguments.text("--save"))
        save(picture, path);
}

void expect(bool condition, const char* what) {
    if (condition)
        return;
    std::fprintf(stderr, "Expected %s\n", what);
    std::fflush(stdout);
    std::_Exit(1);
}

#ifndef _WIN32
double realMilliseconds() {
    struct {
        long seconds;
        long nanoseconds;
    } now{}; // the kernel's form, whatever time_t is
    syscall(SYS_clock_gettime, CLOCK_MONOTONIC, &now);
    return now.seconds * 1e3 + now.nanoseconds / 1e6;
}
#endif

} // namespace stillframe::programs
