#include "player/shaders/glsl/dialects.h"

#include <algorithm>
#include <fmt/format.h>
#include <map>
#include <regex>
#include <set>

namespace stillframe::glsl {
namespace {

// glslang has no subroutines. To it, a subroutine type is a function, and so is each uniform of
// that type. The driver still gets the real thing, and the probes tell which function it calls.
class SubroutineHider {
public:
    SubroutineHider(const Tokens& tokens, std::vector<std::string>& lines)
        : m_tokens(tokens), m_lines(lines) {}

    void hideAll() {
        for (std::size_t at = 0; at + 3 < m_tokens.size(); ++at) {
            if (text(at) == "subroutine")
                at = hideDeclaration(at);
            else if (m_uniforms.contains(text(at)) && text(at - 1) != ".")
                hideIndices(at);
        }
    }

private:
    const std::string& text(std::size_t at) const { return m_tokens.at(at).text; }
    std::size_t find(std::size_t from, std::string_view wanted) const {
        return findOutsideBrackets(m_tokens, {from, m_tokens.size()}, wanted);
    }
    std::string textOf(Span span) const {
        std::string joined;
        for (std::size_t at = span.first; at < span.end; ++at)
            joined += text(at) + ' ';
        return joined;
    }
    void blank(Span span) {
        for (std::size_t at = span.first; at < span.end; ++at)
            m_lines.at(at).clear();
    }

    // Returns the last token that it has dealt with.
    std::size_t hideDeclaration(std::size_t keyword) {
        std::size_t first = keyword;
        while (first > 0 && (text(first - 1) == ")" || text(first - 1) == "uniform"))
            first = text(first - 1) == ")" ? m_tokens[first - 1].partner - 1 : first - 1;
        if (text(keyword + 1) == "(") {
            blank({first, m_tokens[keyword + 1].partner + 1});
            return m_tokens[keyword + 1].partner;
        }
        const std::size_t end = find(keyword, ";");
        blank({first, end});
        if (findOutsideBrackets(m_tokens, {first, end}, "uniform") == end) {
            const std::size_t bracket = find(keyword, "(");
            m_types[text(bracket - 1)] = {textOf({keyword + 1, bracket - 1}),
                                          textOf({bracket, end})};
        } else {
            declareUniforms({keyword, end});
        }
        m_lines.at(end).clear();
        return end;
    }

    void declareUniforms(Span span) {
        const Signature* type = nullptr;
        for (std::size_t at = span.first; at < span.end; ++at) {
            if (m_tokens[at].opens()) {
                at = m_tokens[at].partner;
            } else if (type == nullptr && m_types.contains(text(at))) {
                type = &m_types[text(at)];
            } else if (type != nullptr && m_tokens[at].isName()) {
                m_uniforms.insert(text(at));
                m_lines[at] = type->result + text(at) + type->parameters + ';';
            }
        }
    }

    void hideIndices(std::size_t name) {
        std::size_t end = name + 1;
        while (text(end) == "[")
            end = m_tokens[end].partner + 1;
        if (text(end) == "(")
            blank({name + 1, end});
    }

    struct Signature {
        std::string result;
        std::string parameters;
    };

    const Tokens& m_tokens;
    std::vector<std::string>& m_lines;
    std::map<std::string, Signature> m_types;
    std::set<std::string> m_uniforms;
};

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

std::vector<std::string> linesToParse(const Tokens& tokens) {
    std::vector<std::string> lines(tokens.size());
    std::ranges::transform(tokens, lines.begin(), &Token::text);
    // Before 4.00, `subroutine` is a keyword only with its extension.
    if (versionOf(tokens, false) >= 400 || enables(tokens, "GL_ARB_shader_subroutine"))
        SubroutineHider(tokens, lines).hideAll();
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
    return lines;
}

} // namespace stillframe::glsl
