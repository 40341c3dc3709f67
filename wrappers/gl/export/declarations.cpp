#include "wrappers/gl/export/declarations.h"

#include "base/c_text.h"
#include "wrappers/gl/calls/call_text.h"

#include <fmt/format.h>

namespace stillframe::gl {
namespace {

std::string prototypeOf(const Command& command) {
    std::vector<std::string_view> types;
    for (const Parameter& parameter : command.parameters())
        types.push_back(parameter.data == Data::Value ? cTypeOf(parameter.scalar) : "const void *");
    return fmt::format("F({}, {}, {})", cTypeOf(command.result().scalar), command.name,
                       types.empty() ? "void" : fmt::to_string(fmt::join(types, ", ")));
}

} // namespace

std::string_view cTypeOf(Scalar scalar) {
    // In the order of Scalar.
    constexpr std::array<std::string_view, 17> names{
        "void",     "char",     "GLubyte", "int8_t", "GLubyte", "int16_t",
        "uint16_t", "GLint",    "GLuint",  "GLenum", "GLuint",  "int64_t",
        "uint64_t", "intptr_t", "float",   "double", "void *"};
    return names.at(std::size_t(scalar));
}

std::string codeOfValue(const Parameter& parameter, Word word) {
    switch (parameter.scalar) {
    case Scalar::Float:
        return base::cNumber(fromWord<float>(word));
    case Scalar::Double:
        return base::cNumber(fromWord<double>(word));
    case Scalar::U64:
        return fmt::format("{}u", word);
    case Scalar::Handle:
        return "NULL";
    default:
        return valueText(parameter, word);
    }
}

std::string declareUsed(const player::Identifiers& words) {
    std::vector<std::string> enums{"GL_FALSE", "GL_TRUE"};
    std::string functions;
    std::string line = "#define FUNCTIONS(F)";
    for (const std::string& word : words) {
        if (word.starts_with("GL_") && word != enums[0] && word != enums[1]) {
            if (const std::optional<std::uint32_t> value = findEnumValue(word))
                enums.push_back(fmt::format("{} = {:#x}", word, *value));
        } else if (const auto id = word.starts_with("gl") ? findCommand(word) : std::nullopt) {
            const std::string prototype = prototypeOf(describe(*id));
            if (line.size() + prototype.size() > 97)
                functions += std::exchange(line, "   ") + " \\\n";
            line.append(" ").append(prototype);
        }
    }
    return fmt::format("\ntypedef unsigned GLenum, GLuint;\ntypedef int GLint;\n"
                       "typedef unsigned char GLubyte;\n{}{}{}\n"
                       "#define DECLARE(result, name, ...) static result (*name)(__VA_ARGS__);\n"
                       "#define FIND(result, name, ...) name = (void *)eglGetProcAddress(#name);\n"
                       "FUNCTIONS(DECLARE)\n",
                       player::laidOut(fmt::format("enum {{{}}};", fmt::join(enums, ", ")), 0),
                       functions, line);
}

} // namespace stillframe::gl
