// The wrappers that are installed, as their manifests describe them. Plain values.
#pragma once

#include <filesystem>
#include <vector>

namespace stillframe::server::launch {

struct Wrapper {
    std::string name;
    std::string api;
    std::string description;
    std::filesystem::path library;
    std::filesystem::path player;
};

// Reads ../lib/stillframe/*.wrapper.xml, relative to this program. Throws if there are none.
std::vector<Wrapper> installedWrappers();

// "OpenGL or OpenCL"
std::string apiNames(const std::vector<Wrapper>& wrappers);

} // namespace stillframe::server::launch
