#include "wrappers/inject/wine/confinement.h"

#include "base/os/descriptor.h"
#include "base/os/environment.h"

#include <array>
#include <cstring>
#include <fcntl.h>
#include <fstream>
#include <linux/capability.h>
#include <net/if.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>

namespace stillframe::inject {
namespace {

namespace fs = std::filesystem;

constexpr const char* memoryFolder = "/dev/shm";

int checked(long result) {
    if (result < 0)
        throw std::system_error(errno, std::generic_category(), "cannot make the player's sandbox");
    return int(result);
}

// Empty if the display is reached in another way, as through ssh.
fs::path displaySocket() {
    const std::string display = os::variable("DISPLAY");
    if (!display.starts_with(':') && !display.starts_with("unix:"))
        return {};
    const std::string number = display.substr(display.find(':') + 1);
    const fs::path path = "/tmp/.X11-unix/X" + number.substr(0, number.find('.'));
    return fs::exists(path) ? path : fs::path();
}

void writeWhole(const char* file, const std::string& text) {
    const os::Descriptor opened(checked(::open(file, O_WRONLY | O_CLOEXEC)));
    checked(::write(opened.get(), text.data(), text.size()));
}

void enterNamespaces(bool ownNetwork) {
    const std::string user = std::to_string(::geteuid());
    const std::string group = std::to_string(::getegid());
    checked(::unshare(CLONE_NEWUSER | CLONE_NEWNS | (ownNetwork ? CLONE_NEWNET : 0)));
    writeWhole("/proc/self/setgroups", "deny");
    writeWhole("/proc/self/uid_map", user + ' ' + user + " 1");
    writeWhole("/proc/self/gid_map", group + ' ' + group + " 1");
    checked(::mount(nullptr, "/", nullptr, MS_REC | MS_PRIVATE, nullptr));
    if (!ownNetwork)
        return;
    const os::Descriptor socket(checked(::socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0)));
    ifreq loopback{};
    std::memcpy(loopback.ifr_name, "lo", sizeof "lo");
    loopback.ifr_flags = IFF_UP;
    checked(::ioctl(socket.get(), SIOCSIFFLAGS, &loopback));
}

// A file or a folder as it is now, to be put back over whatever comes to cover it.
class Kept {
public:
    explicit Kept(const fs::path& path)
        : m_path(fs::canonical(path)), m_isFolder(fs::is_directory(path)),
          m_tree(checked(::open_tree(AT_FDCWD, path.c_str(),
                                     OPEN_TREE_CLONE | OPEN_TREE_CLOEXEC | AT_RECURSIVE))) {}

    void putBack() const {
        fs::create_directories(m_isFolder ? m_path : m_path.parent_path());
        if (!fs::exists(m_path))
            std::ofstream(m_path).close();
        checked(::move_mount(m_tree.get(), "", AT_FDCWD, m_path.c_str(), MOVE_MOUNT_F_EMPTY_PATH));
    }

private:
    fs::path m_path;
    bool m_isFolder;
    os::Descriptor m_tree;
};

void makeAllReadOnly() {
    mount_attr change{MOUNT_ATTR_RDONLY};
    checked(::mount_setattr(AT_FDCWD, "/", AT_RECURSIVE, &change, sizeof change));
}

void coverWithEmpty(const fs::path& folder) {
    checked(::mount("tmpfs", folder.c_str(), "tmpfs", MS_NOSUID | MS_NODEV, "mode=700"));
}

// Its files can be read and changed, but the changes stay in memory, and its sockets lead nowhere.
void coverWithOverlay(const fs::path& folder, const os::Descriptor& original) {
    const fs::path layers = fs::path(memoryFolder) / ("layers-" + std::to_string(original.get()));
    for (const fs::path& needed : {layers / "upper", layers / "work", folder})
        fs::create_directories(needed);
    const std::string options =
        "userxattr,lowerdir=/proc/self/fd/" + std::to_string(original.get()) +
        ",upperdir=" + (layers / "upper").string() + ",workdir=" + (layers / "work").string();
    checked(::mount("overlay", folder.c_str(), "overlay", 0, options.c_str()));
}

void dropCapabilities() {
    checked(::prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0));
    __user_cap_header_struct header{_LINUX_CAPABILITY_VERSION_3};
    std::array<__user_cap_data_struct, _LINUX_CAPABILITY_U32S_3> none{};
    checked(::syscall(SYS_capset, &header, none.data()));
}

void enter(const Confinement& confinement) {
    const fs::path display = displaySocket();
    const fs::path session = "/run/user/" + std::to_string(::geteuid());
    const fs::path prefix = fs::canonical(confinement.prefix);
    enterNamespaces(!display.empty() || os::variable("DISPLAY").empty());
    std::vector<Kept> kept(confinement.writable.begin(), confinement.writable.end());
    kept.emplace_back("/proc"); // through which Wine's server and NVIDIA's driver write
    makeAllReadOnly();
    kept.emplace_back("/proc/sys");
    for (const fs::path& path : {display, fs::path(os::variable("XAUTHORITY")),
                                 session / os::variable("WAYLAND_DISPLAY", "wayland-0")}) {
        if (fs::exists(path))
            kept.emplace_back(path);
    }
    const os::Descriptor temporary(checked(::open("/tmp", O_PATH | O_CLOEXEC)));
    const os::Descriptor usersPrefix(checked(::open(prefix.c_str(), O_PATH | O_CLOEXEC)));
    coverWithEmpty(memoryFolder);
    // The desktop's services listen there, and would run any command.
    if (fs::exists(session))
        coverWithEmpty(session);
    coverWithOverlay("/tmp", temporary);
    coverWithOverlay(prefix, usersPrefix);
    for (const Kept& one : kept)
        one.putBack();
    dropCapabilities();
    // The old working folder lies under the new mounts.
    if (std::error_code gone; ::chdir(fs::current_path(gone).c_str()) != 0)
        checked(::chdir("/"));
    for (const fs::path& path : confinement.needed)
        checked(::access(path.c_str(), R_OK));
    ::unsetenv("TMPDIR");
}

} // namespace

// There is no way back out of namespaces that are half made, so a child tries first.
void Confinement::enterIfPossible() const {
    const pid_t trial = checked(::fork());
    if (trial == 0) {
        try {
            enter(*this);
        } catch (const std::exception&) {
            std::_Exit(1);
        }
        std::_Exit(0);
    }
    if (int status = 1; ::waitpid(trial, &status, 0) == trial && status == 0)
        enter(*this);
}

} // namespace stillframe::inject
