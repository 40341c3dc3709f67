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
    std::string variable = "LD_PRELOAD"; // the list by which the library gets into a program
    bool runsKernels = false;            // rather than draws frames
};

// ../lib/stillframe, relative to this program.
std::filesystem::path libraryFolder();

// Reads the *.wrapper.xml there. Throws if there are none.
std::vector<Wrapper> installedWrappers();

// "OpenGL or OpenCL"
std::string apiNames(const std::vector<Wrapper>& wrappers);

} // namespace stillframe::server::launch
