#include "wrappers/gl/calls/call_text.h"

#include <algorithm>
#include <cmath>
#include <fmt/format.h>

namespace stillframe::gl {
namespace {

constexpr std::size_t shownItems = 16;
constexpr std::size_t shownCharacters = 200;

std::string maskText(std::uint32_t mask, std::uint16_t group) {
    if (const auto whole = findEnumName(mask, group); group != 0 && !whole.empty())
        return std::string(whole);
    std::string text;
    for (std::uint32_t bit = 1; bit != 0 && group != 0; bit <<= 1) {
        const std::string_view name = findEnumName(bit, group);
        if ((mask & bit) != 0 && !name.empty()) {
            text += fmt::format("{}{}", text.empty() ? "" : " | ", name);
            mask &= ~bit;
        }
    }
    if (mask != 0 || text.empty())
        text += fmt::format("{}{:#x}", text.empty() ? "" : " | ", mask);
    return text;
}

std::string quoted(std::string_view text) {
    const bool cut = text.size() > shownCharacters;
    return fmt::format("{:?}{}", text.substr(0, shownCharacters), cut ? "..." : "");
}

std::string blockText(Call call, std::size_t index, ByteView block) {
    const Parameter& parameter = call.command().parameters()[index];
    if (parameter.data == Data::String || parameter.data == Data::Strings) {
        std::string text(call.text(index));
        std::erase(text, '\0');
        return quoted(text);
    }
    if (parameter.scalar == Scalar::Void || parameter.data == Data::Bitmap)
        return fmt::format("[{} bytes]", block.size());
    const std::size_t count = block.size() / sizeOf(parameter.scalar);
    std::string text = "{";
    for (std::size_t item = 0; item < std::min(count, shownItems); ++item) {
        const Word word = loadWord(parameter.scalar, block.data(), item);
        text += item == 0 ? "" : ", ";
        text += parameter.data == Data::ByPname && count == 1
                    ? settingText(call.arguments().get(Role::Pname),
                                  wordToNumber(parameter.scalar, word))
                    : valueText(parameter, word);
    }
    return text + (count > shownItems ? ", ...}" : "}");
}

std::string pointerText(Word address) {
    return address == 0 ? "NULL" : fmt::format("{:#x}", address);
}

} // namespace

bool holdsEnum(GLenum pname) {
    const std::string_view name = findEnumName(pname);
    return std::ranges::any_of(std::array{"_FILTER", "_WRAP_", "_MODE", "_FUNC", "_SWIZZLE_",
                                          "COMBINE_", "_SRC", "SOURCE", "OPERAND", "_CONTROL",
                                          "_DECODE", "_ORIGIN"},
                               [&](const char* part) { return name.find(part) != name.npos; });
}

std::string valueText(const Parameter& parameter, Word word) {
    switch (parameter.scalar) {
    case Scalar::Bool:
        return word != 0 ? "GL_TRUE" : "GL_FALSE";
    case Scalar::Enum:
        return enumName(word, parameter.group);
    case Scalar::Mask:
        return maskText(word, parameter.group);
    case Scalar::Float:
        return fmt::to_string(fromWord<float>(word));
    case Scalar::Double:
        return fmt::to_string(fromWord<double>(word));
    case Scalar::Handle:
        return pointerText(word);
    case Scalar::U64:
        return std::to_string(word);
    default:
        // Some enums, such as a texture's internal format, are declared as integers.
        if (const auto name = findEnumName(word, parameter.group);
            parameter.group != 0 && word > 0xFF && !name.empty())
            return std::string(name);
        return std::to_string(fromWord<std::int64_t>(word));
    }
}

std::string settingText(GLenum pname, double value) {
    if (value > 0xFF && value <= 0xFFFF && value == std::floor(value) && holdsEnum(pname))
        return enumName(static_cast<std::uint32_t>(value));
    return value == std::floor(value) ? fmt::to_string(value)
                                      : fmt::to_string(static_cast<float>(value));
}

std::string argumentsText(Call call) {
    const Arguments arguments = call.arguments();
    const auto parameters = call.command().parameters();
    std::string text;
    for (std::size_t index = 0; index < parameters.size(); ++index) {
        const Parameter& parameter = parameters[index];
        const Word word = arguments.words[index];
        text += index == 0 ? "" : ", ";
        if (const auto block = call.block(index))
            text += blockText(call, index, *block);
        else if (parameter.data != Data::Value)
            text += pointerText(word);
        else if (parameter.role == Role::Setting)
            text += settingText(arguments.get(Role::Pname), wordToNumber(parameter.scalar, word));
        else
            text += valueText(parameter, word);
    }
    return text;
}

protocol::TracedCall traceOf(Call call, const CallTime& time) {
    const Command& command = call.command();
    protocol::TracedCall traced{time.thread, time.start, time.end, std::string(command.name),
                                argumentsText(call)};
    if (command.result().scalar != Scalar::Void)
        traced.result = valueText(command.result(), call.arguments().result());
    if (call.error() != GL_NO_ERROR)
        traced.error = enumName(call.error());
    return traced;
}

} // namespace stillframe::gl
