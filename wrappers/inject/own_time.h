// Tells the wrapper's time from the program's, on each thread, so that recording a frame never
// makes it look slow. All times are real nanoseconds.
#pragma once

#include <cstdint>

namespace stillframe::inject {

// While one lives, its thread's time is ours, except between `pause` and `resume`.
class OwnTime {
public:
    OwnTime();
    ~OwnTime();
    OwnTime(const OwnTime&) = delete;
    OwnTime& operator=(const OwnTime&) = delete;

    // Around the program's own call. Each returns the time.
    static std::uint64_t pause();
    static std::uint64_t resume();

    // Reading a picture waits for the frame's drawing, which a present would have done too.
    static void awaitDrawing(const auto& wait) {
        const std::uint64_t start = pause();
        wait();
        addDrawing(resume() - start);
    }

    // So does any reading of ours within a frame, if the thread has drawn since it last waited.
    static void noteDraw();
    static void beforeReading(const auto& wait) {
        if (hasDrawn())
            awaitDrawing(wait);
    }

    static bool running();
    // How long the program took to come to this call, from the one before or the frame's start.
    static std::uint64_t gap();

    struct Spent {
        std::uint64_t own = 0;
        std::uint64_t drawing = 0;
    };
    // Since this thread last asked.
    static Spent take(std::uint64_t now);

private:
    static bool hasDrawn();
    static void addDrawing(std::uint64_t time);

    bool m_withinAnother;
};

} // namespace stillframe::inject
