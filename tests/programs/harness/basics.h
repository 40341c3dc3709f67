// The command line and the output that all test programs share. It links no GL. Any thread.
#pragma once

#include <cstdint>
#include <vector>

namespace stillframe::programs {

constexpr int surfaceSize = 128;

// --frames N ends the program after N frames, and --save FILE.ppm keeps the last one.
class Arguments {
public:
    Arguments(int count, char** values) : m_count(count), m_values(values) {}
    bool has(const char* option) const;
    const char* text(const char* option) const; // null if absent
    int number(const char* option, int otherwise) const;

    bool wants(int frame) const;
    // Only the last two frames are read, so that earlier ones hold the program's own calls alone.
    bool checks(int frame) const;
    bool paced() const; // an endless run sleeps between frames

private:
    int m_count;
    char** m_values;
};

struct Picture {
    int width = 0;
    int height = 0;
    std::vector<std::uint32_t> pixels; // RGBA, from the bottom row
};

// Prints the picture's checksum, and saves it if asked to.
void report(int frame, const Picture& picture, const Arguments& arguments);

// Ends the program with status 1 unless the condition holds.
void expect(bool condition, const char* what);

// By a raw system call, which no preloaded library can slow or stop.
double realMilliseconds();

} // namespace stillframe::programs
