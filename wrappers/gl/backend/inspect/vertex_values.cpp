#include "wrappers/gl/backend/inspect/vertex_values.h"

#include "base/os/safe_memory.h"
#include "wrappers/gl/calls/sizes.h"

#include "wrappers/gl/backend/inspect/resources.h"
#include <algorithm>
#include <cmath>

namespace stillframe::gl {

player::VertexArray readArray(const Features& features, const VertexInput& input, Range elements) {
    const VertexArray& array = input.array;
    player::VertexArray part{.place = placeOf(array), .format = formatOf(array)};
    part.stride = GLint64(input.step);
    part.firstByte =
        (array.buffer != 0 ? std::max<GLint64>(elements.first, 0) : elements.first) * part.stride;
    if (array.divisor != 0)
        part.instanceStep = array.divisor;
    const auto start = GLint64(array.pointer);
    GLint64 end = elements.last * part.stride + GLint64(array.elementSize());
    if (array.buffer != 0)
        end = std::min(end, bufferSize(features, array.buffer) - start);
    part.bytes.resize(std::clamp<GLint64>(end - part.firstByte, 0, maxBlockBytes));
    if (array.buffer == 0)
        os::readMemory(fromWord<const void*>(array.pointer + part.firstByte), part.bytes);
    else if (!readBuffer(features, array.buffer, start + part.firstByte, part.bytes))
        part.bytes.clear();
    return part;
}

std::optional<VertexArray> attributeSetBy(Call call) {
    // In the order of Purpose.
    constexpr std::array<GLenum, 8> arrays{
        genericArray,           GL_VERTEX_ARRAY,          GL_NORMAL_ARRAY,
        GL_COLOR_ARRAY,         GL_SECONDARY_COLOR_ARRAY, GL_FOG_COORD_ARRAY,
        GL_TEXTURE_COORD_ARRAY, GL_TEXTURE_COORD_ARRAY};
    const Command& command = call.command();
    const std::size_t family = std::size_t(command.purpose) - std::size_t(Purpose::SetAttribute);
    if (family >= arrays.size())
        return std::nullopt;
    const Arguments arguments = call.arguments();
    VertexArray format{arrays.at(family), 0, true, command.components};
    if (command.purpose == Purpose::SetAttribute)
        format.index = arguments.at(0);
    else if (command.purpose == Purpose::SetUnitsTexCoord)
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
    if (command.given == Given::Halves || command.given == Given::FixedPoint)
        format.type = command.given == Given::Halves ? GL_HALF_FLOAT : GL_FIXED;
    format.type = arguments.get(Role::Type, format.type);
    if (command.given == Given::Normalized || arguments.get("normalized") != 0)
        format.conversion = Conversion::Normalized;
    else if (command.given == Given::Integers)
        format.conversion = Conversion::Integer;
    return format;
}

Vector4 valueGivenBy(Call call, const VertexArray& format) {
    constexpr Vector4 unknownValue{NAN, NAN, NAN, NAN};
    const std::size_t count = call.command().parameterCount;
    if (const auto block = call.block(count - 1))
        return block->size() < format.elementSize() ? unknownValue
                                                    : decodeTexel(formatOf(format), block->data());
    const std::size_t size = typeSize(format.type);
    const std::size_t values = format.elementSize() / std::max<std::size_t>(size, 1);
    std::array<std::uint8_t, 32> bytes{};
    if (values > count)
        return unknownValue;
    for (std::size_t at = 0; at < values; ++at)
        std::memcpy(&bytes.at(at * size), &call.arguments().words[count - values + at], size);
    return decodeTexel(formatOf(format), bytes.data());
}

} // namespace stillframe::gl
