#include "wrappers/gl/backend/inspect/vertex_values.h"

#include "base/os/safe_memory.h"
#include "wrappers/gl/calls/sizes.h"

#include <algorithm>

namespace stillframe::gl {

ArrayPart::ArrayPart(const Features& features, const VertexInput& input, Range elements)
    : m_input(input) {
    const VertexArray& array = input.array;
    const auto step = GLint64(input.step);
    const auto start = GLint64(array.pointer);
    GLint64 end = elements.last * step + GLint64(array.elementSize());
    m_first = (array.buffer != 0 ? std::max<GLint64>(elements.first, 0) : elements.first) * step;
    if (array.buffer != 0) {
        const ScopedBuffer bound(GL_ARRAY_BUFFER, array.buffer);
        end = std::min(end, boundBufferSize(features, GL_ARRAY_BUFFER) - start);
    }
    m_bytes.resize(std::clamp<GLint64>(end - m_first, 0, maxBlockBytes));
    if (array.buffer == 0)
        os::readMemory(fromWord<const void*>(array.pointer + m_first), m_bytes);
    else if (!readBuffer(features, array.buffer, start + m_first, m_bytes))
        m_bytes.clear();
}

std::optional<Vector4> ArrayPart::element(GLint64 index) const {
    const GLint64 at = index * GLint64(m_input.step) - m_first;
    if (at < 0 || at + m_input.array.elementSize() > m_bytes.size())
        return std::nullopt;
    return decodeElement(m_input.array, &m_bytes[at]);
}

std::optional<VertexArray> attributeSetBy(Call call) {
    constexpr std::pair<std::string_view, GLenum> families[] = {
        {"glVertexAttrib", genericArray},
        {"glVertex", GL_VERTEX_ARRAY},
        {"glNormal", GL_NORMAL_ARRAY},
        {"glColor", GL_COLOR_ARRAY},
        {"glSecondaryColor", GL_SECONDARY_COLOR_ARRAY},
        {"glFogCoord", GL_FOG_COORD_ARRAY},
        {"glTexCoord", GL_TEXTURE_COORD_ARRAY},
        {"glMultiTexCoord", GL_TEXTURE_COORD_ARRAY}};
    const Command& command = call.command();
    const auto* family = std::ranges::find_if(
        families, [&](const auto& known) { return command.name.starts_with(known.first); });
    if (family == std::end(families) || !command.has(Trait::InPrimitive))
        return std::nullopt;
    const std::string_view rest = command.name.substr(family->first.size());
    const std::size_t digit = rest.find_first_of("1234");
    const Arguments arguments = call.arguments();
    VertexArray format{family->second, 0, true, digit == rest.npos ? 1 : rest[digit] - '0'};
    if (format.array == genericArray)
        format.index = arguments.at(0);
    else if (family->first == "glMultiTexCoord")
        format.index = arguments.at(0) - GL_TEXTURE0;
    constexpr std::pair<Scalar, GLenum> types[] = {{Scalar::I8, GL_BYTE},
                                                   {Scalar::U8, GL_UNSIGNED_BYTE},
                                                   {Scalar::I16, GL_SHORT},
                                                   {Scalar::I32, GL_INT},
                                                   {Scalar::U16, GL_UNSIGNED_SHORT},
                                                   {Scalar::U32, GL_UNSIGNED_INT},
                                                   {Scalar::Double, GL_DOUBLE}};
    for (const auto& [scalar, type] : types)
        if (scalar == command.parameters().back().scalar)
            format.type = type;
    if (rest.find('h') != rest.npos)
        format.type = GL_HALF_FLOAT;
    else if (rest.find('x') != rest.npos)
        format.type = GL_FIXED;
    format.type = arguments.get(Role::Type, format.type);
    const bool color = format.array == GL_COLOR_ARRAY || format.array == GL_SECONDARY_COLOR_ARRAY;
    if (color || format.array == GL_NORMAL_ARRAY || rest.starts_with("4N") ||
        arguments.get("normalized") != 0)
        format.conversion = Conversion::Normalized;
    else if (rest.starts_with('I'))
        format.conversion = Conversion::Integer;
    return format;
}

Vector4 valueGivenBy(Call call, const VertexArray& format) {
    const std::size_t count = call.command().parameterCount;
    if (const auto block = call.block(count - 1))
        return block->size() < format.elementSize() ? unknownValue
                                                    : decodeElement(format, block->data());
    const std::size_t size = typeSize(format.type);
    const std::size_t values = format.elementSize() / std::max<std::size_t>(size, 1);
    std::array<std::uint8_t, 32> bytes{};
    if (values > count)
        return unknownValue;
    for (std::size_t at = 0; at < values; ++at)
        std::memcpy(&bytes.at(at * size), &call.arguments().words[count - values + at], size);
    return decodeElement(format, bytes.data());
}

} // namespace stillframe::gl
