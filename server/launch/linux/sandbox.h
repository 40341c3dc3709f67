// Keeps a process from the network, and from writing anywhere but to one folder and to the GPU, as
// far as the kernel can enforce that (docs/security.md). Made by any thread, entered by its child.
#pragma once

#include "base/os/descriptor.h"

#include <filesystem>
#include <vector>

namespace stillframe::server::launch {

class Sandbox {
public:
    // Files or folders, which must exist.
    explicit Sandbox(const std::vector<std::filesystem::path>& writable);

    // Safe between fork and exec.
    void enter() const;

private:
    void allow(const char* path, std::uint64_t rights) const;

    std::uint64_t m_rights = 0; // all that this kernel can withhold
    os::Descriptor m_rules;     // Landlock's; none if the kernel lacks it
};

} // namespace stillframe::server::launch
