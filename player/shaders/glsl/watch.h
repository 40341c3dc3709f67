// A fragment shader changed to put out one variable, as it is at one line. Any thread.
#pragma once

#include "player/shaders/glsl/shader.h"

namespace stillframe::glsl {

// What all four components are if the line is not reached; as a float, a NaN that no sum gives.
constexpr std::uint32_t notReached = 0x7FA5F00D;

struct Watch {
    std::size_t unit = 0;
    std::uint32_t line = 0;
    std::string name;       // a variable or a part of one
    std::uint32_t turn = 0; // 0 for the last
    std::string rejection;  // a condition on the outputs, under which the fragment is discarded
};

// The line or the name is none that can be watched. The message is for the user.
class BadWatch : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

struct WatchedShader {
    Type type;
    std::vector<std::string> sources;
    std::string library; // puts out the bits as a uvec4; part of the source for OpenGL ES
};

WatchedShader addWatch(const Shader& shader, const Watch& watch);
// The shader's own outputs become plain variables, and the built-in ones get other names.
std::string demotedName(const std::string& path);

} // namespace stillframe::glsl
