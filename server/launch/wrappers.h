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
    // For Windows programs: runs one, given as its arguments, with the library in it.
    std::filesystem::path launcher;
    std::vector<std::string> partOf; // APIs whose processes and captures are this one's too
    std::string howToGetPlayer;      // for a player that may be left out
};

// Throws, saying how to get it, unless its player is installed.
void requirePlayer(const Wrapper& wrapper);

// ../lib/stillframe, relative to this program.
std::filesystem::path libraryFolder();

// Reads the *.wrapper.xml there. Throws if there are none.
std::vector<Wrapper> installedWrappers();

// The APIs that this one is part of, as DXGI is of DX11.
std::vector<std::string> hostsOf(const std::vector<Wrapper>& wrappers, const std::string& api);

// "OpenGL or OpenCL"
std::string apiNames(const std::vector<Wrapper>& wrappers);

} // namespace stillframe::server::launch
