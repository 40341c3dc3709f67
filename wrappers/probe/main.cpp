// Tries one driver, and says at each stage what it is about to do, so that the server can tell
// where it crashed, hung or left.
#include "wrappers/inject/linux/loaded_objects.h"
#include "wrappers/probe/probe.h"

#include <array>
#include <csignal>
#include <cstdio>
#include <fcntl.h>
#include <malloc.h>
#include <sys/resource.h>
#include <sys/uio.h>
#include <tuple>
#include <ucontext.h>
#include <unistd.h>

namespace stillframe::probe {
namespace {

int reportFile = -1;

// It allocates nothing: the heap may be what is broken.
void noteCrash(int signal, siginfo_t* /*info*/, void* context) {
    const mcontext_t& registers = static_cast<ucontext_t*>(context)->uc_mcontext;
#ifdef __aarch64__
    const char* library = inject::objectAt(reinterpret_cast<void*>(registers.pc));
#else
    const char* library = inject::objectAt(reinterpret_cast<void*>(registers.gregs[REG_RIP]));
#endif
    if (signal != SIGABRT && library != nullptr)
        report(keys::crashedIn, library);
    std::raise(signal);
}

void watchForCrashes() {
    static std::array<char, 1U << 16> spareStack;
    const stack_t stack{spareStack.data(), 0, spareStack.size()};
    ::sigaltstack(&stack, nullptr);
    struct sigaction action {};
    action.sa_sigaction = noteCrash;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESETHAND;
    for (const int signal : {SIGSEGV, SIGBUS, SIGILL, SIGFPE})
        ::sigaction(signal, &action, nullptr);
    const rlimit noCoreFile{};
    ::setrlimit(RLIMIT_CORE, &noCoreFile);
}

// The C library notices damage only in what it touches.
void stirHeap() {
    enterStage("checking the heap");
    std::array<void* volatile, 512> blocks{};
    for (std::size_t at = 0; at < blocks.size(); ++at)
        blocks[at] = std::malloc(8 + at * at / 8);
    for (void* block : blocks)
        std::free(block);
    ::malloc_trim(0);
}

} // namespace

void report(std::string_view key, std::string_view text) {
    const auto piece = [](std::string_view part) {
        return iovec{const_cast<char*>(part.data()), part.size()};
    };
    const std::array pieces{
        piece("\n"), piece({&keys::mark, 1}), piece(key), piece("\t"), piece(text), piece("\n")};
    std::ignore = ::writev(reportFile, pieces.data(), pieces.size());
}

void* openDriver(const std::string& library, const char* entry) {
    enterStage("being loaded");
    void* handle = library.empty() ? nullptr : ::dlopen(library.c_str(), RTLD_LAZY | RTLD_LOCAL);
    if (link_map* map = nullptr; handle != nullptr && ::dlinfo(handle, RTLD_DI_LINKMAP, &map) == 0)
        report(keys::library, map->l_name);
    if (library.empty())
        report(keys::unloadable, "is missing: that file is empty or cannot be read");
    else if (handle == nullptr)
        report(keys::unloadable, std::string("is missing or cannot be loaded: ") + ::dlerror());
    else if (::dlsym(handle, entry) == nullptr)
        report(keys::unloadable, std::string("is not such a driver: it lacks ") + entry);
    else
        return handle;
    return nullptr;
}

void* openLoader(const char* name) {
    void* loader = ::dlopen(name, RTLD_LAZY | RTLD_LOCAL);
    if (loader == nullptr)
        report(keys::limit,
               std::string("not tried, as the loader is not installed: ") + ::dlerror());
    return loader;
}

} // namespace stillframe::probe

int main(int count, char** arguments) {
    using namespace stillframe::probe;
    if (count != 4) {
        std::fputs("This program is started by `stillframe doctor`; use that command.\n", stderr);
        return 2;
    }
    reportFile = ::fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 100);
    ::dup2(reportFile, STDOUT_FILENO);
    ::dup2(reportFile, STDERR_FILENO);
    ::dup2(::open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    watchForCrashes();
    const std::string_view routine = arguments[1];
    if (routine == "opencl")
        probeOpenCl(arguments[2], std::string_view(arguments[3]) == "thorough");
    else if (routine == "egl")
        probeEgl(arguments[2]);
    else
        probeGlx(arguments[2]);
    stirHeap();
    // A normal exit, since a driver may crash in a destructor.
    enterStage(keys::exiting);
    return 0;
}
