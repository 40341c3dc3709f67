// `stillframe-wine PROGRAM ARGS`: runs a Windows program with the wrapper in it. This process
// becomes Wine, so that its status is the program's. A second one carries links until the server
// ends. A launched script finds this as `wine`, and then Wine's own options go to Wine itself.
#include "base/os/environment.h"
#include "base/text.h"
#include "protocol/link/bridge.h"
#include "protocol/link/channel.h"
#include "protocol/link/target_messages.h"
#include "wrappers/inject/wine/loopback.h"
#include "wrappers/inject/wine/wine.h"

#include <csignal>
#include <fcntl.h>
#include <fstream>
#include <iostream>
#include <netinet/in.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <thread>

namespace stillframe::inject {
namespace {

using namespace protocol;
namespace fs = std::filesystem;

// As /proc names it: socket:[INODE]
std::string farEndOf(int socket) {
    sockaddr_in near{};
    sockaddr_in far{};
    socklen_t size = sizeof near;
    ::getsockname(socket, reinterpret_cast<sockaddr*>(&near), &size);
    ::getpeername(socket, reinterpret_cast<sockaddr*>(&far), &size);
    std::ifstream table("/proc/net/tcp");
    for (std::string line; std::getline(table, line);) {
        unsigned from = 0;
        unsigned to = 0;
        unsigned long inode = 0;
        if (std::sscanf(line.c_str(), "%*s %*x:%x %*x:%x %*s %*s %*s %*s %*s %*s %lu", &from, &to,
                        &inode) == 3 &&
            from == ntohs(far.sin_port) && to == ntohs(near.sin_port) && inode != 0)
            return "socket:[" + std::to_string(inode) + ']';
    }
    return "";
}

// Processes and descriptors come and go meanwhile, which is no error.
template <class Test>
std::optional<fs::path> findIn(const fs::path& folder, Test test) {
    std::error_code gone;
    for (fs::directory_iterator entry(folder, gone), end; entry != end; entry.increment(gone))
        if (test(entry->path()))
            return entry->path();
    return std::nullopt;
}

// The Linux process at the other end of a loopback socket, other than Wine's server, which holds
// them all.
std::optional<pid_t> peerOf(int socket) {
    const std::string wanted = farEndOf(socket);
    const auto isWanted = [&](const fs::path& descriptor) {
        std::error_code gone;
        return fs::read_symlink(descriptor, gone).native() == wanted && !gone;
    };
    const auto process = findIn("/proc", [&](const fs::path& folder) {
        std::string name;
        return std::isdigit(folder.filename().native()[0]) != 0 &&
               std::getline(std::ifstream(folder / "comm"), name) &&
               !name.starts_with("wineserver") && findIn(folder / "fd", isWanted);
    });
    return process ? std::optional(std::stoi(process->filename())) : std::nullopt;
}

void carry(const os::Socket& program, const std::string& serverPath) try {
    const std::optional<Message> first = Channel(program.get()).receive();
    if (!first || first->type != MessageType::Hello)
        return;
    // The server may signal this number, so it must never be the one that Windows gives.
    auto hello = decode<Hello>(first->payload);
    hello.pid = peerOf(program.get()).value_or(::getpid());

    const os::Socket server = os::connectLocal(serverPath);
    if (Channel(server.get()).send(hello, first->id))
        relay(program.get(), server.get());
} catch (const std::exception&) {
    // The link closes, and the program runs on unwatched.
}

[[noreturn]] void carryLinks(Loopback& loopback, const std::string& serverPath, pid_t server) {
    ::setsid();
    ::prctl(PR_SET_NAME, "stillframe-link"); // by which the server tells it from the program
    const int nothing = ::open("/dev/null", O_RDWR);
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
        ::dup2(nothing, stream);
    while (::kill(server, 0) == 0 && ::access(serverPath.c_str(), F_OK) == 0) {
        if (os::Socket link = loopback.accept(std::chrono::milliseconds(200)); link.valid())
            std::thread(carry, std::move(link), serverPath).detach();
    }
    std::_Exit(0);
}

// As a grandchild, so that Wine has no child that it did not start.
void startCarrying(Loopback& loopback, const std::string& serverPath) {
    const pid_t server =
        std::stoi(os::variable(protocol::serverVariable, std::to_string(::getppid())));
    const pid_t child = ::fork();
    if (child < 0)
        throw std::system_error(errno, std::generic_category(), "cannot start the link to Wine");
    if (child == 0 && ::fork() == 0)
        carryLinks(loopback, serverPath, server);
    if (child == 0)
        std::_Exit(0);
    ::waitpid(child, nullptr, 0);
}

// Wine has ways of its own to start a batch file or an installer.
bool namesProgram(const std::string& word) {
    const std::string ending = base::lowerCase(fs::path(word).extension().string());
    return !word.starts_with('-') && (ending.empty() || ending == ".exe");
}

} // namespace
} // namespace stillframe::inject

int main(int count, char** arguments) try {
    using namespace stillframe;
    const char* serverPath = std::getenv(protocol::linkVariable);
    if (std::filesystem::path(arguments[0]).filename() == "wine" &&
        (count < 2 || serverPath == nullptr || !inject::namesProgram(arguments[1]))) {
        std::vector<std::string> command(arguments, arguments + count);
        command[0] = inject::findWine();
        inject::execute(command);
    }
    if (count < 2 || serverPath == nullptr) {
        std::cerr << "This program is started by `stillframe`; use that command.\n";
        return 2;
    }
    std::vector<std::string> command{inject::findWine(),
                                     inject::windowsProgram(inject::prefixIs32Bit()
                                                                ? "stillframe-start32.exe"
                                                                : "stillframe-start64.exe")};
    command.insert(command.end(), arguments + 1, arguments + count);
    inject::Loopback loopback;
    inject::startCarrying(loopback, serverPath);
    os::setVariable(protocol::bridgeVariable, loopback.address());
    os::setVariable(protocol::yieldVariable, "1");
    inject::execute(command);
} catch (const std::exception& error) {
    std::cerr << "Error: " << error.what() << '\n';
    return 1;
}
