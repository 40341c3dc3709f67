// client_bench FILE.sfc: opens a large frame, works every view, and prints how the window bore it.
#include "client/views/view_list.h"
#include "client/views/widgets/theme.h"
#include "tests/client/user.h"

#include <QAbstractSlider>
#include <QApplication>
#include <QElapsedTimer>
#include <QEventLoop>
#include <QScreen>
#include <QScrollBar>
#include <QSlider>
#include <cstdio>
#include <ctime>
#include <sys/resource.h>
#include <utility>

namespace {

using namespace stillframe::client;

// By this thread. On a busy machine, it tells the window's own stalls from waits for a core.
qint64 workedMilliseconds() {
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return time.tv_sec * 1000 + time.tv_nsec / 1'000'000;
}

// A timer that wants to fire every millisecond cannot while the UI thread is held up.
class StallMeter {
public:
    StallMeter() {
        m_timer.setTimerType(Qt::PreciseTimer);
        QObject::connect(&m_timer, &QTimer::timeout, [this] {
            m_longest = std::max(m_longest, m_clock.restart());
            const qint64 worked = workedMilliseconds();
            m_longestWork = std::max(m_longestWork, worked - std::exchange(m_worked, worked));
        });
        m_clock.start();
        m_timer.start(1);
    }

    void report(const QString& what) {
        run(100);
        std::printf("stall ms %lld worked %lld %s\n", std::exchange(m_longest, 0),
                    std::exchange(m_longestWork, 0), qPrintable(what));
    }

    // QTest's own waits sleep, which would count as a stall.
    static void run(int milliseconds) {
        QEventLoop loop;
        QTimer::singleShot(milliseconds, &loop, &QEventLoop::quit);
        loop.exec();
    }
    static void runUntil(const std::function<bool()>& condition) {
        while (!condition())
            run(2);
    }

private:
    QTimer m_timer;
    QElapsedTimer m_clock;
    qint64 m_longest = 0;
    qint64 m_longestWork = 0;
    qint64 m_worked = workedMilliseconds();
};

void measure(const QString& file) {
    const PrivateSettings settings;
    views::applySavedTheme();
    User user;
    user.window.resize(user.window.screen()->size());
    StallMeter::run(300);
    const auto settle = [&] {
        StallMeter::runUntil([&] { return user.session.progress().activity.isEmpty(); });
    };
    models::CapturedFrame& frame = user.session.frame();
    StallMeter meter;
    QElapsedTimer clock;
    clock.start();
    user.window.start({models::RecentEntry::Kind::File, file});
    StallMeter::runUntil([&] { return frame.isOpen(); });
    auto& draws = user.find<QAbstractItemView>("draws");
    draws.viewport()->repaint();
    std::printf("listed ms %lld\ndraws %d\n", clock.elapsed(), frame.draws().drawCount());
    settle();
    std::printf("checked ms %lld\n", clock.elapsed());
    meter.report("opening");

    const auto sweep = [&](QAbstractSlider& slider, const QString& what) {
        constexpr int steps = 200;
        for (int step = -steps / 2; step <= steps / 2; ++step) {
            slider.setValue(slider.maximum() / (steps / 2) * std::abs(step));
            StallMeter::run(16);
        }
        settle();
        meter.report(what);
    };
    sweep(*draws.verticalScrollBar(), "scrolling");
    sweep(user.find<QSlider>("scrubber"), "scrubbing");
    for (const char* words : {"g", "gl", "gl 4", "gl 49", ""}) {
        user.find<QLineEdit>("drawFilter").setText(words);
        StallMeter::run(50);
    }
    meter.report("filtering");
    user.command("profile");
    settle();
    meter.report("profiling");
    for (const char* view :
         {"pipeline", "uniforms", "shader", "mesh", "resources", "profiler", "trace"}) {
        user.show(view);
        settle();
        sweep(user.find<QSlider>("scrubber"), QString("scrubbing in ") + view);
    }
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    std::printf("peak RSS MB %ld\n", usage.ru_maxrss / 1024);
}

} // namespace

int main(int argc, char** argv) try {
    const QApplication application(argc, argv);
    measure(QApplication::arguments().value(1));
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
