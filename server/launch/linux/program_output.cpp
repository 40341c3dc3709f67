#include "server/launch/program_output.h"

#include "base/os/socket.h"
#include "server/support/caller.h"
#include "server/support/error.h"

#include <array>
#include <fcntl.h>
#include <pty.h>

namespace stillframe::server::launch {

ProgramOutput::ProgramOutput() {
    termios untouched{};
    ::cfmakeraw(&untouched);
    std::array<int, 2> ends{};
    if (::openpty(&ends[0], &ends[1], nullptr, &untouched, nullptr) != 0)
        throw Error(Fault::Failed,
                    "cannot open a terminal for the program's output: {}. Mount /dev/pts, or "
                    "leave out --serve-output.",
                    describeErrno());
    for (const int end : ends)
        ::fcntl(end, F_SETFD, FD_CLOEXEC);
    m_ourEnd = os::Descriptor(ends[0]);
    m_programsEnd = os::Descriptor(ends[1]);
    m_reader = std::jthread([this](const std::stop_token& stop) { collect(stop); });
}

void ProgramOutput::collect(const std::stop_token& stop) {
    constexpr std::size_t keptBytes = 64 << 10;
    std::array<char, 4096> block{};
    // The last words are read too, but not all that some stray process may go on to write.
    for (int lastBlocks = 64; lastBlocks > 0; lastBlocks -= stop.stop_requested() ? 1 : 0) {
        if (!os::awaitInput(m_ourEnd.get(),
                            stop.stop_requested() ? std::chrono::milliseconds() : waitSlice))
            continue;
        const ssize_t size = TEMP_FAILURE_RETRY(::read(m_ourEnd.get(), block.data(), block.size()));
        if (size <= 0)
            return;
        std::fwrite(block.data(), 1, size, stdout);
        std::fflush(stdout);
        const auto recent = m_recent.lock();
        recent.value.append(block.data(), size);
        if (recent.value.size() > 2 * keptBytes)
            recent.value.erase(0, recent.value.size() - keptBytes);
    }
}

} // namespace stillframe::server::launch
