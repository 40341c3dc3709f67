// Changes the stride of a vertex array, and of those that lie interleaved with it.
#include "player/player_loop.h"
#include "wrappers/gl/calls/call_text.h"
#include "wrappers/gl/replay/experiments.h"
#include "wrappers/gl/state/context_state.h"
#include "wrappers/gl/state/setting_names.h"
#include "wrappers/gl/state/vertex_binding.h"

#include <algorithm>
#include <fmt/format.h>

namespace stillframe::gl {
namespace {

constexpr GLsizei longestStride = 2048; // that every driver must take

// Where an array's stride is kept.
struct Source {
    VertexArray array;
    std::optional<GLuint> binding;
    GLintptr offset = 0; // of that binding, or else of the array

    void setStride(GLsizei stride) const {
        if (binding)
            return glBindVertexBuffer(*binding, array.buffer, offset, stride);
        VertexArray changed = array;
        changed.stride = stride;
        applyVertexArray(changed);
    }
};

std::vector<Source> readSources(const Features& features) {
    std::vector<Source> sources;
    for (const VertexArray& array : readVertexArrays(features, Arrays::Enabled)) {
        Source& source = sources.emplace_back(Source{array, std::nullopt, GLintptr(array.pointer)});
        if (const auto binding = vertexBindingOf(features, array))
            std::tie(source.binding, source.offset, source.array.buffer, source.array.stride,
                     source.array.divisor) =
                std::tie(binding->index, binding->offset, binding->buffer, binding->stride,
                         binding->divisor);
    }
    return sources;
}

bool isNamed(const Features& features, const VertexArray& array, const std::string& name) {
    if (array.array != genericArray)
        return (array.array == GL_VERTEX_ARRAY && name == "gl_Vertex") ||
               (array.array == GL_NORMAL_ARRAY && name == "gl_Normal") ||
               (array.array == GL_COLOR_ARRAY && name == "gl_Color") ||
               (array.array == GL_TEXTURE_COORD_ARRAY &&
                name == fmt::format("gl_MultiTexCoord{}", array.index));
    const GLuint program = programOfStage(features, GL_VERTEX_SHADER);
    return name == fmt::format("attribute{}", array.index) ||
           (program != 0 && glGetAttribLocation(program, name.c_str()) == GLint(array.index));
}

} // namespace

bool changeStride(const Features& features, const protocol::Experiment& experiment, Undo& undo) {
    constexpr std::string_view start = "stride[";
    if (!experiment.name.starts_with(start) || !experiment.name.ends_with(']'))
        return false;
    const std::string name =
        experiment.name.substr(start.size(), experiment.name.size() - start.size() - 1);
    const std::vector<Source> sources = readSources(features);
    const auto named = std::ranges::find_if(
        sources, [&](const Source& one) { return isNamed(features, one.array, name); });
    if (named == sources.end())
        return false;
    const VertexArray& array = named->array;
    const TypedNumber stride =
        player::readValues(experiment, valueTypeOf(Scalar::U32, 1), valueNamed).at(0);
    if (array.buffer == 0)
        throw player::BadRequest(name + " lies in the program's own memory, of which the capture "
                                        "has only what was read. Change it in the program.");
    if (stride > longestStride)
        throw player::BadRequest(fmt::format("a stride is at most {} bytes.", longestStride));
    for (const Source& one : sources) {
        const auto apart = std::abs(one.offset - named->offset);
        if (one.array.buffer != array.buffer || one.array.stride != array.stride ||
            one.array.divisor != array.divisor ||
            apart >= std::max<GLintptr>({GLintptr(stride), array.stride, 1}))
            continue;
        one.setStride(GLsizei(stride));
        undo.add([one] { one.setStride(one.array.stride); });
    }
    return true;
}

} // namespace stillframe::gl
