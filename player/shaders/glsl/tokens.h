// A shader's source as preprocessed tokens that know their lines, and edits to them. Any thread.
#pragma once

#include <cstdint>
#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

namespace stillframe::glsl {

enum class Stage : std::uint8_t { Vertex, Fragment, Compute, Geometry, Control, Evaluation };

inline bool takesPrimitives(Stage stage) {
    return stage >= Stage::Geometry;
}

// The shader holds something that the debugger cannot follow. The message is for the user.
class Untraceable : public std::runtime_error {
public:
    Untraceable(std::uint32_t line, const std::string& cause);
};

struct Token {
    std::string text;        // a directive is one token
    std::uint32_t line = 0;  // from 1, as an editor counts: #line has no say
    std::size_t partner = 0; // for a bracket, the one that matches it

    bool isDirective() const { return text.starts_with('#'); }
    bool isName() const;
    bool opens() const { return text == "(" || text == "[" || text == "{"; }
};

using Tokens = std::vector<Token>;

// Positions of tokens.
struct Span {
    std::size_t first = 0;
    std::size_t end = 0; // just past it

    bool empty() const { return end <= first; }
    bool holds(std::size_t at) const { return at >= first && at < end; }
};

// Whether the driver defines that macro, after that #version line.
using MacroQuestion = std::function<bool(const std::string& versionLine, const std::string& name)>;

std::string withPlainLineEnds(const std::string& source);
Tokens preprocess(const std::string& source, Stage stage, bool es, const MacroQuestion& isDefined);

// For text that holds no comment and no macro.
Tokens split(const std::string& text, std::uint32_t firstLine);
void pairBrackets(Tokens& tokens);
// The first token with that text outside any brackets, or else the span's end.
std::size_t findOutsideBrackets(const Tokens& tokens, Span span, std::string_view text);
std::size_t firstAfterDirectives(const Tokens& tokens);
int versionOf(const Tokens& tokens, bool es);

// Text to put around and in place of tokens. Make the edits of outer constructs first.
class Edits {
public:
    explicit Edits(const Tokens& tokens);

    void before(std::size_t at, const std::string& text) { m_pieces.at(at).before += text + ' '; }
    void after(std::size_t at, const std::string& text);
    void enclose(Span span, const std::string& opening, const std::string& closing) {
        before(span.first, opening);
        after(span.end - 1, closing);
    }
    void replace(std::size_t at, std::string text) { m_pieces.at(at).text = std::move(text); }
    // Each token stays on its line, so that a driver's message names the user's.
    std::string source() const;

private:
    struct Piece {
        std::string before, text, after;
    };

    const Tokens& m_tokens;
    std::vector<Piece> m_pieces;
};

} // namespace stillframe::glsl
