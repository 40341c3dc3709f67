// glslang has no subroutines. To it, a subroutine type is a function, and so is each uniform of
// that type. The driver still gets the real thing, and the probes tell which function it calls.
#include "player/shaders/glsl/shader.h"

namespace stillframe::glsl {
namespace {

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

} // namespace

void hideSubroutines(const Tokens& tokens, std::vector<std::string>& lines) {
    // Before 4.00, the word is a keyword only with its extension.
    bool known = versionOf(tokens, false) >= 400;
    for (const Token& token : tokens)
        known = known || token.text.starts_with("#extension GL_ARB_shader_subroutine");
    if (known)
        SubroutineHider(tokens, lines).hideAll();
}

} // namespace stillframe::glsl
