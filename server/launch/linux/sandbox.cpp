#include "server/launch/linux/sandbox.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <fcntl.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/landlock.h>
#include <linux/seccomp.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace stillframe::server::launch {
namespace {

namespace fs = std::filesystem;

// Of Landlock's versions 2, 3 and 6, which older headers lack.
constexpr std::uint64_t referRight = 1U << 13;
constexpr std::uint64_t truncateRight = 1U << 14;
constexpr std::uint64_t signalScope = 1U << 1;
struct Ruleset {
    std::uint64_t files;
    std::uint64_t network;
    std::uint64_t scopes;
};

constexpr std::uint64_t fileRights = LANDLOCK_ACCESS_FS_WRITE_FILE | truncateRight;
constexpr std::uint64_t firstRights =
    LANDLOCK_ACCESS_FS_WRITE_FILE | LANDLOCK_ACCESS_FS_REMOVE_DIR | LANDLOCK_ACCESS_FS_REMOVE_FILE |
    LANDLOCK_ACCESS_FS_MAKE_CHAR | LANDLOCK_ACCESS_FS_MAKE_DIR | LANDLOCK_ACCESS_FS_MAKE_REG |
    LANDLOCK_ACCESS_FS_MAKE_SOCK | LANDLOCK_ACCESS_FS_MAKE_FIFO | LANDLOCK_ACCESS_FS_MAKE_BLOCK |
    LANDLOCK_ACCESS_FS_MAKE_SYM;

bool driversNeed(const std::string& device) {
    constexpr std::array starts{"null", "zero",    "dri",      "nvidia", "nvhost", "nvmap", "nvgpu",
                                "kfd",  "udmabuf", "dma_heap", "dxg",    "mali",   "kgsl"};
    return std::ranges::any_of(starts,
                               [&](const char* start) { return device.starts_with(start); });
}

constexpr sock_filter load(std::uint32_t offset) {
    return {BPF_LD | BPF_W | BPF_ABS, 0, 0, offset};
}

constexpr sock_filter skip(std::uint16_t test, std::uint32_t value, std::uint8_t ifSo,
                           std::uint8_t ifNot) {
    return {std::uint16_t(BPF_JMP | test | BPF_K), ifSo, ifNot, value};
}

// A local socket leads out too, by way of the desktop's services, so none may be connected.
void forbidSockets() {
#ifdef __aarch64__
    constexpr std::uint32_t architecture = AUDIT_ARCH_AARCH64;
#else
    constexpr std::uint32_t architecture = AUDIT_ARCH_X86_64;
#endif
    constexpr std::uint32_t firstX32Call = 1U << 30;
    constexpr sock_filter refuse{BPF_RET | BPF_K, 0, 0, SECCOMP_RET_ERRNO | EACCES};
    constexpr sock_filter allow{BPF_RET | BPF_K, 0, 0, SECCOMP_RET_ALLOW};
    // clang-format off
    std::array filter{
        load(offsetof(seccomp_data, arch)),
        skip(BPF_JEQ, architecture, 1, 0), refuse,
        load(offsetof(seccomp_data, nr)),
        skip(BPF_JGE, firstX32Call, 0, 1), refuse,
        skip(BPF_JEQ, SYS_connect, 0, 1), refuse,
        skip(BPF_JEQ, SYS_io_uring_setup, 0, 1), refuse,
        // This one would type into the user's terminal.
        skip(BPF_JEQ, SYS_ioctl, 0, 4),
            load(offsetof(seccomp_data, args[1])),
            skip(BPF_JEQ, TIOCSTI, 0, 1), refuse, allow,
        skip(BPF_JEQ, SYS_socket, 1, 0), allow,
            load(offsetof(seccomp_data, args[0])),
            skip(BPF_JEQ, AF_UNIX, 0, 1), allow, refuse};
    // clang-format on
    const sock_fprog program{filter.size(), filter.data()};
    ::prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program);
}

} // namespace

Sandbox::Sandbox(const std::vector<fs::path>& writable) {
    const long version =
        ::syscall(SYS_landlock_create_ruleset, nullptr, 0, LANDLOCK_CREATE_RULESET_VERSION);
    if (version < 1)
        return;
    m_rights = firstRights | (version >= 2 ? referRight : 0) | (version >= 3 ? truncateRight : 0);
    const Ruleset ruleset{m_rights, 0, version >= 6 ? signalScope : 0};
    m_rules =
        os::Descriptor(int(::syscall(SYS_landlock_create_ruleset, &ruleset, sizeof ruleset, 0)));
    std::error_code ignored;
    for (const fs::path& path : writable)
        allow(path.c_str(), fs::is_directory(path, ignored) ? m_rights : fileRights);
    for (const fs::directory_entry& device : fs::directory_iterator("/dev", ignored)) {
        if (driversNeed(device.path().filename()))
            allow(device.path().c_str(), fileRights);
    }
}

void Sandbox::allow(const char* path, std::uint64_t rights) const {
    const os::Descriptor opened(::open(path, O_PATH | O_CLOEXEC));
    const landlock_path_beneath_attr rule{rights & m_rights, opened.get()};
    ::syscall(SYS_landlock_add_rule, m_rules.get(), LANDLOCK_RULE_PATH_BENEATH, &rule, 0);
}

void Sandbox::enter() const {
    ::prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    if (m_rules.valid()) {
        // NVIDIA's driver gives up if it cannot name its threads.
        allow("/proc/self/task", fileRights);
        ::syscall(SYS_landlock_restrict_self, m_rules.get(), 0);
    }
    forbidSockets();
}

} // namespace stillframe::server::launch
