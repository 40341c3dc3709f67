#include "wrappers/gl/state/draw_ranges.h"

#include "base/os/safe_memory.h"
#include "wrappers/gl/calls/sizes.h"

#include <algorithm>
#include <numeric>

namespace stillframe::gl {
namespace {

template <class Item>
Item readItem(Word array, std::size_t index) {
    Item item{};
    os::readMemory(fromWord<const Item*>(array) + index,
                   {reinterpret_cast<std::uint8_t*>(&item), sizeof item});
    return item;
}

std::vector<SubDraw> indirectDraws(const Features& features, Arguments call) {
    const std::size_t indexSize = typeSize(call.get(Role::Type));
    GLint64 count = call.get<GLsizei>(Role::Count, 1);
    if (call.command().find("maxdrawcount")) {
        const Bytes stored =
            readInput(features, GL_PARAMETER_BUFFER, call.get<Word>("drawcount"), 4);
        count = std::min<GLint64>(call.get<GLsizei>("maxdrawcount"),
                                  fromWord<GLint64>(loadWord(Scalar::U32, stored.data(), 0)));
    }
    const std::size_t size = indexSize != 0 ? 20 : 16;
    const std::size_t stride = call.get(Role::Stride) != 0 ? call.get(Role::Stride) : size;
    std::vector<SubDraw> draws;
    for (GLint64 index = 0; index < count; ++index) {
        const Bytes record = readInput(features, GL_DRAW_INDIRECT_BUFFER,
                                       call.get<Word>(Data::Indirect) + index * stride, size);
        const auto field = [&](std::size_t at) {
            return fromWord<GLint64>(loadWord(Scalar::I32, record.data(), at));
        };
        draws.push_back(indexSize != 0
                            ? SubDraw{field(3), field(0), std::uintptr_t(field(2) * indexSize),
                                      field(1), field(4)}
                            : SubDraw{field(2), field(0), 0, field(1), field(3)});
    }
    return draws;
}

std::optional<GLuint> restartIndex(const Features& features, GLenum indexType) {
    if (features.since(43, 30, "GL_ARB_ES3_compatibility") &&
        glIsEnabled(GL_PRIMITIVE_RESTART_FIXED_INDEX))
        return ~0U >> (32 - 8 * typeSize(indexType));
    if (features.since(31, never) && glIsEnabled(GL_PRIMITIVE_RESTART))
        return getInteger(GL_PRIMITIVE_RESTART_INDEX);
    return std::nullopt;
}

} // namespace

Bytes readInput(const Features& features, GLenum target, std::uintptr_t pointer, std::size_t size) {
    Bytes bytes(size);
    if (const GLuint buffer = boundBuffer(target)) {
        const GLint64 left = boundBufferSize(features, target) - static_cast<GLint64>(pointer);
        readBuffer(features, buffer, static_cast<GLint64>(pointer),
                   std::span(bytes).first(std::clamp<GLint64>(left, 0, std::ssize(bytes))));
    } else {
        os::readMemory(fromWord<const void*>(pointer), bytes);
    }
    return bytes;
}

std::vector<SubDraw> subDrawsOf(const Features& features, Arguments call) {
    const Command& command = call.command();
    if (command.action == Action::DrawFeedback)
        return {};
    if (command.find(Data::Indirect))
        return indirectDraws(features, call);
    const Word first = call.get<Word>(Role::First, call.get<Word>(Role::BaseVertex));
    if (!command.find(Role::Counts))
        return {{fromWord<GLint>(first), call.get<GLsizei>(Role::Count),
                 call.get<std::uintptr_t>(Data::Indices), call.get<GLsizei>(Role::Instances, 1),
                 call.get(Role::BaseInstance)}};
    std::vector<SubDraw> draws;
    draws.reserve(std::max(call.get<GLsizei>(Role::Count), 0));
    const Word lists = call.get<Word>(Data::IndexLists);
    for (GLsizei index = 0; index < call.get<GLsizei>(Role::Count); ++index)
        draws.push_back({first != 0 ? readItem<GLint>(first, index) : 0,
                         readItem<GLsizei>(call.get<Word>(Role::Counts), index),
                         lists != 0 ? readItem<std::uintptr_t>(lists, index) : 0});
    return draws;
}

std::vector<GLint64> readVertices(const Features& features, GLenum indexType, const SubDraw& draw) {
    std::vector<GLint64> vertices(std::max<GLint64>(draw.count, 0));
    const std::size_t size = typeSize(indexType);
    if (size == 0) {
        std::iota(vertices.begin(), vertices.end(), draw.first);
        return vertices;
    }
    const Bytes bytes =
        readInput(features, GL_ELEMENT_ARRAY_BUFFER, draw.indices, vertices.size() * size);
    const std::optional<GLuint> restart = restartIndex(features, indexType);
    const Scalar scalar = size == 1 ? Scalar::U8 : size == 2 ? Scalar::U16 : Scalar::U32;
    for (std::size_t at = 0; at < vertices.size(); ++at) {
        const auto index = fromWord<GLuint>(loadWord(scalar, bytes.data(), at));
        // The sum wraps, as it does in the driver.
        vertices[at] = index == restart ? restartVertex : GLint(index + GLuint(draw.first));
    }
    return vertices;
}

Range DrawExtent::elements(GLuint divisor) const {
    if (divisor == 0 || vertices.empty())
        return vertices;
    Range range;
    for (const SubDraw& draw : draws) {
        range.include(draw.baseInstance);
        range.include(draw.baseInstance + (draw.instances - 1) / divisor);
    }
    return range;
}

DrawExtent extentOf(const Features& features, Arguments call) {
    DrawExtent extent{{}, subDrawsOf(features, call)};
    std::erase_if(extent.draws,
                  [](const SubDraw& draw) { return draw.count <= 0 || draw.instances <= 0; });
    const GLenum indexType = call.get(Role::Type);
    for (const SubDraw& draw : extent.draws) {
        if (indexType == 0) {
            extent.vertices.include(draw.first);
            extent.vertices.include(draw.first + draw.count - 1);
            continue;
        }
        // A range hint may be false, so the indices themselves decide.
        for (const GLint64 vertex : readVertices(features, indexType, draw))
            if (vertex != restartVertex)
                extent.vertices.include(vertex);
    }
    return extent;
}

} // namespace stillframe::gl
