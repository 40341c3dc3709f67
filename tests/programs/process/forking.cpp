// One thread draws the triangles while another forks without pause.
#include "tests/programs/loaders/egl_surface.h"
#include "tests/programs/loaders/triangles.h"

#include <atomic>
#include <ctime>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

namespace stillframe::programs {
namespace {

// A lock that the other thread held at the fork would hang the child.
void forkOnce(bool thenExec) {
    const pid_t child = fork();
    expect(child >= 0, "fork to succeed");
    if (child == 0) {
        timespec now{};
        clock_gettime(CLOCK_MONOTONIC, &now);
        if (thenExec)
            execl("/bin/sh", "sh", "-c", "exit 3", nullptr);
        _exit(3);
    }
    int status = 0;
    expect(waitpid(child, &status, 0) == child && WIFEXITED(status) && WEXITSTATUS(status) == 3,
           "the child to exit with status 3");
}

} // namespace
} // namespace stillframe::programs

int main(int argc, char** argv) {
    using namespace stillframe::programs;
    const EglSurface surface(EglSurface::Flavour::Desktop);
    std::atomic<int> forks = 0;
    const std::jthread forker([&](const std::stop_token& stop) {
        while (!stop.stop_requested()) {
            forkOnce(forks % 4 == 0);
            ++forks;
            forks.notify_one();
        }
    });
    runTriangles(Arguments(argc, argv), [&] {
        forks.wait(forks); // so that every frame has a fork inside it
        surface.present();
    });
}
