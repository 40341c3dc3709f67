#include "player/shaders/glsl/dialects.h"

#include <algorithm>
#include <fmt/format.h>
#include <regex>
#include <set>

namespace stillframe::glsl {
namespace {

bool enables(const Tokens& tokens, std::string_view extension) {
    return std::ranges::any_of(tokens, [&](const Token& token) {
        return token.text.starts_with("#extension") &&
               token.text.find(extension) != std::string::npos;
    });
}

std::set<std::string> ownFunctions(const Tokens& tokens) {
    std::set<std::string> names;
    for (std::size_t at = 1; at + 1 < tokens.size(); ++at) {
        if (tokens[at - 1].isName() && tokens[at].isName() && tokens[at + 1].text == "(")
            names.insert(tokens[at].text);
        if (tokens[at].text == "{")
            at = tokens[at].partner;
    }
    return names;
}

// All that `texture` takes, under other names.
std::string lookUpPrototypes() {
    constexpr std::pair<const char*, const char*> shapes[] = {
        {"1D", "float"},     {"2D", "vec2"},      {"3D", "vec3"},    {"Cube", "vec3"},
        {"1DArray", "vec2"}, {"2DArray", "vec3"}, {"2DRect", "vec2"}};
    constexpr std::pair<const char*, const char*> comparing[] = {
        {"1D", "vec3"},      {"2D", "vec3"},      {"Cube", "vec4"},
        {"1DArray", "vec3"}, {"2DArray", "vec4"}, {"2DRect", "vec3"}};
    std::string text;
    for (const char* bias : {"", ", float"}) {
        for (const auto& [shape, place] : shapes)
            for (const char* kind : {"", "i", "u"})
                text += fmt::format("{0}vec4 sfLookUp({0}sampler{1}, {2}{3}); ", kind, shape, place,
                                    bias);
        for (const auto& [shape, place] : comparing)
            text += fmt::format("float sfCompare(sampler{}Shadow, {}{}); ", shape, place, bias);
    }
    return text;
}

// Such as texture2DArrayLod, which names the sampler's shape.
void modernizeLookups(const Tokens& tokens, std::vector<std::string>& lines) {
    static const std::regex lookup("(texture|shadow|texelFetch|textureSize)"
                                   "(?:[123]D|Cube|Buffer)(?:Array|Rect)?"
                                   "((?:Proj)?(?:Lod|Grad)?(?:Offset)?)(?:ARB|EXT)?");
    const std::set<std::string> own = ownFunctions(tokens);
    // Old shaders often call a sampler `texture`, which hides that function.
    const bool hidden = std::ranges::count(tokens, "texture", &Token::text) != 0;
    for (std::size_t at = 0; at + 1 < tokens.size(); ++at) {
        std::smatch match;
        if (tokens[at + 1].text != "(" || own.contains(tokens[at].text))
            continue;
        if (tokens[at].text == "truncate")
            lines[at] = "trunc";
        if (!std::regex_match(tokens[at].text, match, lookup))
            continue;
        const bool compares = match[1] == "shadow";
        std::string function = (compares ? "texture" : match[1].str()) + match[2].str();
        if (hidden && function == "texture")
            function = compares ? "sfCompare" : "sfLookUp";
        lines[at] = (compares ? "vec4(" : "") + function;
        if (compares)
            lines[tokens[at + 1].partner] += ')';
    }
    if (const std::size_t first = firstAfterDirectives(tokens); hidden && first < lines.size())
        lines[first].insert(0, lookUpPrototypes());
}

} // namespace

void joinUnsigned(Tokens& tokens) {
    if (!enables(tokens, "GL_EXT_gpu_shader4") || versionOf(tokens, false) >= 130)
        return;
    for (std::size_t at = 0; at + 1 < tokens.size(); ++at)
        if (tokens[at].text == "unsigned" && tokens[at + 1].text == "int")
            tokens[at + 1].text = "uint";
    std::erase_if(tokens, [](const Token& token) { return token.text == "unsigned"; });
    const std::size_t first = firstAfterDirectives(tokens);
    if (first != 0)
        tokens.insert(tokens.begin() + std::ptrdiff_t(first),
                      {"#define uint unsigned int", tokens[first - 1].line});
}

void modernize(const Tokens& tokens, std::vector<std::string>& lines) {
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        const std::string& text = tokens[at].text;
        if (text.starts_with("#define") ||
            (text == "varying" && at + 1 < tokens.size() && tokens[at + 1].text == "out"))
            lines[at].clear();
    }
    // An output that GL_EXT_shader_framebuffer_fetch lets the shader read.
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        if (tokens[at].text == "inout")
            lines[at] = "out";
        if (tokens[at].opens())
            at = tokens[at].partner;
    }
    if (enables(tokens, "GL_EXT_gpu_shader4") || enables(tokens, "GL_EXT_texture_array"))
        modernizeLookups(tokens, lines);
}

} // namespace stillframe::glsl
