// A stand-in for a driver with vendor counters. Preloaded, it adds GL_AMD_performance_monitor and
// GL_INTEL_performance_query to a player's real driver, and counts what glDrawArrays is given. It
// is as strict as the extensions allow, and has the habits of Mesa's iris; or, with
// COUNTING_DRIVER=radeonsi, those of that driver. COUNTING_RENDERERS=A|B renames the machine's
// displays, in the order in which they are first used. The player's thread.
#pragma once

#define GL_GLEXT_PROTOTYPES
#include <GL/gl.h>
#include <GL/glext.h>
#include <cstdint>
#include <cstring>
#include <map>
#include <string_view>
#include <vector>

namespace stillframe::counting {

using Function = void (*)();
using Functions = std::map<std::string_view, Function>;
using Bytes = std::vector<std::uint8_t>;

// The entry for an extension's function; it must have the signature that Khronos declares.
#define ENTRY(name, ours)                                                                          \
    { #name, reinterpret_cast < Function>(static_cast <decltype(&(name))>(ours)) }

bool isRadeonsi();
Functions amdFunctions();
Functions intelFunctions();

struct Work {
    std::uint32_t draws = 0;
    std::uint32_t vertices = 0;
    std::uint64_t area = 0; // of the viewports

    Work since(const Work& start) const {
        return {draws - start.draws, vertices - start.vertices, area - start.area};
    }
};

Work workSoFar();
// For the next glGetError.
void raise(GLenum error);
// Cut to fit, with a NUL. Returns the length written.
GLsizei copyText(std::string_view text, std::size_t room, GLchar* into);

template <class Number>
void append(Bytes& bytes, Number number) {
    bytes.resize(bytes.size() + sizeof number);
    std::memcpy(&bytes[bytes.size() - sizeof number], &number, sizeof number);
}

} // namespace stillframe::counting
