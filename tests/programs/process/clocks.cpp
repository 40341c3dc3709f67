// Draws the triangles and prints a line of times a frame, as NAME=MILLISECONDS. `real` is the true
// time, and the rest are the clocks as the program sees them.
//   --wait KIND  also waits 100 ms a frame, and prints how long that really took as `waited`
//   --spin       presents only once its own clock has advanced by 5 ms
#include "tests/programs/loaders/egl_surface.h"
#include "tests/programs/loaders/triangles.h"

#include <chrono>
#include <condition_variable>
#include <cstdio>
#include <semaphore.h>
#include <string_view>
#include <sys/time.h>
#include <unistd.h>

namespace stillframe::programs {
namespace {

using namespace std::chrono_literals;

double milliseconds(clockid_t clock) {
    timespec now{};
    clock_gettime(clock, &now);
    return now.tv_sec * 1e3 + now.tv_nsec / 1e6;
}

timespec deadline(clockid_t clock) {
    timespec time{};
    clock_gettime(clock, &time);
    time.tv_nsec += 100'000'000;
    return {time.tv_sec + time.tv_nsec / 1'000'000'000, time.tv_nsec % 1'000'000'000};
}

void waitOnCondition(clockid_t clock) {
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, clock);
    pthread_cond_t condition;
    pthread_cond_init(&condition, &attributes);
    pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    const timespec until = deadline(clock);
    pthread_mutex_lock(&mutex);
    while (pthread_cond_timedwait(&condition, &mutex, &until) == 0) {
    }
    pthread_mutex_unlock(&mutex);
    pthread_cond_destroy(&condition);
}

void wait(std::string_view kind) {
    if (kind == "condition") {
        waitOnCondition(CLOCK_REALTIME);
    } else if (kind == "monotonic_condition") {
        waitOnCondition(CLOCK_MONOTONIC);
    } else if (kind == "std_condition") {
        std::mutex mutex;
        std::unique_lock lock(mutex);
        std::condition_variable().wait_for(lock, 100ms, [] { return false; });
    } else if (kind == "absolute_sleep") {
        const timespec until = deadline(CLOCK_MONOTONIC);
        clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, nullptr);
    } else if (kind == "semaphore") {
        sem_t semaphore;
        sem_init(&semaphore, 0, 0);
        const timespec until = deadline(CLOCK_REALTIME);
        sem_timedwait(&semaphore, &until);
    } else {
        expect(false, "a known kind of wait");
    }
}

void printClocks() {
    timeval day{};
    gettimeofday(&day, nullptr);
    const std::chrono::duration<double, std::milli> steady =
        std::chrono::steady_clock::now().time_since_epoch();
    std::printf("real=%.6f monotonic=%.6f raw=%.6f realtime=%.3f gettimeofday=%.3f steady=%.6f "
                "time=%.0f\n",
                realMilliseconds(), milliseconds(CLOCK_MONOTONIC),
                milliseconds(CLOCK_MONOTONIC_RAW), milliseconds(CLOCK_REALTIME),
                day.tv_sec * 1e3 + day.tv_usec / 1e3, steady.count(), time(nullptr) * 1e3);
    std::fflush(stdout);
}

} // namespace
} // namespace stillframe::programs

int main(int argc, char** argv) {
    using namespace stillframe::programs;
    const Arguments arguments(argc, argv);
    const EglSurface surface(EglSurface::Flavour::Desktop);
    runTriangles(arguments, [&] {
        if (const char* kind = arguments.text("--wait")) {
            const double start = realMilliseconds();
            wait(kind);
            std::printf("waited=%.3f ", realMilliseconds() - start);
        }
        if (arguments.has("--spin")) {
            const double start = milliseconds(CLOCK_MONOTONIC);
            while (milliseconds(CLOCK_MONOTONIC) < start + 5)
                usleep(1000);
        }
        printClocks();
        surface.present();
    });
}
