// GLSL or HLSL as a module for Vulkan. The player's thread.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <vector>

namespace stillframe::spirv {

// Its message is what the compiler or the assembler said.
class CompileError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

struct CompileOptions {
    std::uint32_t model = 0; // an spv::ExecutionModel
    std::string entry;
    std::uint32_t version = 0; // as in a module's header
    bool isHlsl = false;
};

// It carries its source and lines. Throws CompileError.
std::vector<std::uint32_t> compile(const std::string& text, const CompileOptions& options);

} // namespace stillframe::spirv
