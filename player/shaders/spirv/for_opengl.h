// A module that OpenGL was given, as GLSL that its driver can compile in its place. Any thread.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace stillframe::spirv {

struct OpenGlShader {
    std::vector<std::uint32_t> words;
    std::string entry = "main";
    std::map<std::uint32_t, std::uint32_t> constants; // by their ids
};

struct OpenGlText {
    std::string source; // its own, or else decompiled; empty if GLSL cannot say the same
    std::string disassembly;
    bool isDecompiled = false;
};

// `model` is an spv::ExecutionModel.
OpenGlText textOf(const OpenGlShader& shader, std::uint32_t model);

} // namespace stillframe::spirv
