#include "player/shaders/glsl/tokens.h"

#include <algorithm>
#include <cstring>
#include <fmt/format.h>
#include <sstream>

namespace stillframe::glsl {
namespace {

bool inWord(char letter) {
    return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
}

bool isDigit(char letter) {
    return letter >= '0' && letter <= '9';
}

// The preprocessor has put spaces between operators that could be taken for one.
std::size_t endOfToken(const std::string& line, std::size_t first) {
    const auto isOperator = [](char letter) { return std::strchr("+-*/%<>=!&|^", letter); };
    const bool number = isDigit(line[first]) || (line[first] == '.' && isDigit(line[first + 1]));
    const bool hexadecimal = number && (line[first + 1] == 'x' || line[first + 1] == 'X');
    const auto continues = [&](char letter, char last) {
        if (number)
            return inWord(letter) || letter == '.' ||
                   (!hexadecimal && (last == 'e' || last == 'E') && std::strchr("+-", letter));
        return inWord(line[first]) ? inWord(letter) : isOperator(line[first]) && isOperator(letter);
    };
    std::size_t end = first + 1;
    while (end < line.size() && continues(line[end], line[end - 1]))
        ++end;
    return end;
}

} // namespace

Untraceable::Untraceable(std::uint32_t line, const std::string& cause)
    : runtime_error(fmt::format("{} cannot be traced: {}. To debug the rest, rewrite that with "
                                "FD/Experiments/ReplaceShader.",
                                line == 0 ? "the shader" : fmt::format("line {}", line), cause)) {}

bool Token::isName() const {
    return !text.empty() && inWord(text[0]) && !isDigit(text[0]);
}

std::string withPlainLineEnds(const std::string& source) {
    std::string plain;
    for (std::size_t at = 0; at < source.size(); ++at)
        if (source[at] != '\r' || source[at + 1] != '\n')
            plain += source[at] == '\r' ? '\n' : source[at];
    return plain;
}

Tokens split(const std::string& text, std::uint32_t firstLine) {
    Tokens tokens;
    std::istringstream lines(text);
    std::uint32_t number = firstLine;
    for (std::string line; std::getline(lines, line); ++number) {
        for (std::size_t at = 0; (at = line.find_first_not_of(" \t", at)) != std::string::npos;) {
            const std::size_t end = line[at] == '#' ? line.size() : endOfToken(line, at);
            tokens.push_back({line.substr(at, end - at), number});
            at = end;
        }
    }
    return tokens;
}

void pairBrackets(Tokens& tokens) {
    std::vector<std::size_t> open;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        Token& token = tokens[at];
        if (token.opens()) {
            open.push_back(at);
        } else if (token.text == ")" || token.text == "]" || token.text == "}") {
            if (open.empty())
                throw Untraceable(token.line, "its bracket closes nothing");
            token.partner = open.back();
            tokens[open.back()].partner = at;
            open.pop_back();
        }
    }
    if (!open.empty())
        throw Untraceable(tokens[open.back()].line, "its bracket is never closed");
}

std::size_t findOutsideBrackets(const Tokens& tokens, Span span, std::string_view text) {
    for (std::size_t at = span.first; at < span.end; ++at) {
        if (tokens[at].text == text)
            return at;
        if (tokens[at].opens())
            at = tokens[at].partner;
    }
    return span.end;
}

std::size_t firstAfterDirectives(const Tokens& tokens) {
    return std::ranges::find_if_not(tokens, &Token::isDirective) - tokens.begin();
}

int versionOf(const Tokens& tokens, bool es) {
    constexpr std::string_view directive = "#version";
    if (!tokens.empty() && tokens[0].text.starts_with(directive))
        return std::stoi(tokens[0].text.substr(directive.size()));
    return es ? 100 : 110;
}

Edits::Edits(const Tokens& tokens) : m_tokens(tokens) {
    for (const Token& token : tokens)
        m_pieces.push_back({{}, token.text, {}});
}

void Edits::after(std::size_t at, const std::string& text) {
    m_pieces.at(at).after.insert(0, ' ' + text);
}

std::string Edits::source() const {
    std::string text;
    std::uint32_t line = 1;
    for (std::size_t at = 0; at < m_tokens.size(); ++at) {
        const Token& token = m_tokens[at];
        if (token.isDirective() && !text.empty() && !text.ends_with('\n') && line >= token.line)
            text += '\n';
        for (; line < token.line; ++line)
            text += '\n';
        text += m_pieces[at].before + m_pieces[at].text + m_pieces[at].after;
        text += token.isDirective() ? '\n' : ' ';
        line += token.isDirective() ? 1 : 0;
        // A #version that the user did not write has taken a line.
        if (token.line == 0 && token.isDirective()) {
            text += "#line 1\n";
            line = 1;
        }
    }
    return text + '\n';
}

} // namespace stillframe::glsl
