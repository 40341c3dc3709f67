#include "player/shaders/spirv/for_opengl.h"

#include "player/shaders/spirv/decompiling.h"
#include "player/shaders/spirv/text.h"

#include <algorithm>
#include <array>

namespace stillframe::spirv {
namespace {

// With any of these, in the source or among the compiler's options, the text alone is another
// shader.
constexpr std::array<std::string_view, 7> beyondTheText{
    "constant_id", "local_size_x_id", "#include", "GL_SPIRV", "-macro ", "auto-map", "shift-"};

} // namespace

OpenGlText textOf(const OpenGlShader& shader, std::uint32_t model) try {
    const Listing listing(Module(shader.words, spv::ExecutionModel(model), shader.entry),
                          shader.words);
    const auto mentions = [&](std::string_view word) {
        return listing.disassembly.find(word) != std::string::npos;
    };
    if (listing.sources.size() == 1 && listing.language == "GLSL" && shader.entry == "main" &&
        std::ranges::none_of(beyondTheText, mentions))
        return {listing.sources[0], listing.disassembly};
    return {decompileForOpenGl(shader, model), listing.disassembly, true};
} catch (const BadModule& fault) {
    return {"", fault.what()};
}

} // namespace stillframe::spirv
