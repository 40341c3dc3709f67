#include "wrappers/inject/own_time.h"

#include "base/os/clock.h"

#include <utility>

namespace stillframe::inject {
namespace {

struct ThreadTimes {
    bool running = false;
    bool hasDrawn = false;
    std::uint64_t ownSince = 0; // 0 while the time is the program's
    std::uint64_t lastLeft = 0;
    std::uint64_t gap = 0;
    OwnTime::Spent spent;

    void closeAt(std::uint64_t now) {
        if (const std::uint64_t since = std::exchange(ownSince, 0))
            spent.own += now - since;
    }
};

constinit thread_local ThreadTimes thisThread;

} // namespace

OwnTime::OwnTime() : m_withinAnother(std::exchange(thisThread.running, true)) {
    ThreadTimes& times = thisThread;
    const std::uint64_t now = os::realNanoseconds();
    times.closeAt(now);
    times.gap = m_withinAnother || times.lastLeft == 0 ? 0 : now - times.lastLeft;
    times.ownSince = now;
}

OwnTime::~OwnTime() {
    ThreadTimes& times = thisThread;
    times.closeAt(times.lastLeft = os::realNanoseconds());
    times.running = m_withinAnother;
}

std::uint64_t OwnTime::pause() {
    const std::uint64_t now = os::realNanoseconds();
    thisThread.closeAt(now);
    return now;
}

std::uint64_t OwnTime::resume() {
    const std::uint64_t now = os::realNanoseconds();
    if (ThreadTimes& times = thisThread; times.running)
        times.ownSince = now;
    return now;
}

void OwnTime::addDrawing(std::uint64_t time) {
    thisThread.spent.drawing += time;
    thisThread.hasDrawn = false;
}

void OwnTime::noteDraw() {
    thisThread.hasDrawn = true;
}

bool OwnTime::hasDrawn() {
    return thisThread.hasDrawn && thisThread.running;
}

bool OwnTime::running() {
    return thisThread.running;
}

std::uint64_t OwnTime::gap() {
    return thisThread.gap;
}

OwnTime::Spent OwnTime::take(std::uint64_t now) {
    ThreadTimes& times = thisThread;
    if (times.ownSince != 0)
        times.spent.own += now - std::exchange(times.ownSince, now);
    times.lastLeft = now;
    return std::exchange(times.spent, {});
}

} // namespace stillframe::inject
