// Where statements and scopes end, which glslang's tree does not say. It has accepted the tokens,
// so following keywords and brackets is enough.
#include "player/shaders/glsl/shader.h"

namespace stillframe::glsl {
namespace {

using Kind = Statement::Kind;

class StatementFinder {
public:
    explicit StatementFinder(const Tokens& tokens) : m_tokens(tokens) {}

    std::vector<Statement> findAll() {
        for (std::size_t at = 0; at < m_tokens.size();)
            at = m_tokens[at].isDirective() ? at + 1 : external(at);
        return std::move(m_found);
    }

private:
    const std::string& text(std::size_t at) const { return m_tokens.at(at).text; }
    std::size_t find(std::size_t from, std::string_view wanted) const {
        return findOutsideBrackets(m_tokens, {from, m_tokens.size()}, wanted);
    }
    Span inside(std::size_t bracket) const { return {bracket + 1, m_tokens.at(bracket).partner}; }

    // Each of these returns the position after what it has taken.
    std::size_t add(Statement statement, const auto& takeInner) {
        const std::size_t index = m_found.size();
        statement.function = m_function;
        m_found.push_back(statement);
        const std::size_t end = takeInner();
        return m_found[index].all.end = end;
    }

    std::size_t addUpTo(Kind kind, std::size_t first, std::size_t semicolon) {
        return add({kind, {first}, {first + 1, semicolon}}, [&] { return semicolon + 1; });
    }

    std::size_t external(std::size_t first) {
        std::size_t at = first;
        while (text(at) != ";" && (text(at) != "{" || at == first || text(at - 1) != ")"))
            at = m_tokens[at].opens() ? m_tokens[at].partner + 1 : at + 1;
        if (text(at) == ";")
            return addUpTo(Kind::Global, first, at);
        const std::size_t parameters = m_tokens[at - 1].partner;
        m_function = parameters - 1;
        return add({.kind = Kind::Function, .all = {first}, .test = inside(parameters), .body = at},
                   [&] { return statement(at); });
    }

    std::size_t branch(std::size_t first) {
        return add({Kind::Branch, {first}}, [&] { return statement(first); });
    }

    std::size_t forLoop(std::size_t first) {
        const Span header = inside(first + 1);
        const std::size_t one = find(header.first, ";");
        const std::size_t two = find(one + 1, ";");
        return add({Kind::For,
                    {first},
                    {one + 1, two},
                    {header.first, one},
                    {two + 1, header.end},
                    header.end + 1},
                   [&] { return branch(header.end + 1); });
    }

    std::size_t doLoop(std::size_t first) {
        const std::size_t index = m_found.size();
        return add({.kind = Kind::Do, .all = {first}, .body = first + 1}, [&] {
            const Span test = inside(branch(first + 1) + 1);
            m_found[index].test = test;
            return test.end + 2;
        });
    }

    std::size_t withTest(Kind kind, std::size_t first) {
        const Span test = inside(first + 1);
        const std::size_t body = test.end + 1;
        return add({.kind = kind, .all = {first}, .test = test, .body = body}, [&] {
            const std::size_t end = kind == Kind::Switch ? statement(body) : branch(body);
            return kind == Kind::If && text(end) == "else" ? branch(end + 1) : end;
        });
    }

    std::size_t label(std::size_t at) const {
        for (int colons = 1; colons > 0; ++at)
            colons += text(at) == "?" ? 1 : text(at) == ":" ? -1 : 0;
        return at;
    }

    std::size_t statement(std::size_t first) {
        const std::string& word = text(first);
        if (m_tokens[first].isDirective())
            return text(first + 1) == "}" ? first + 1 : statement(first + 1);
        if (word == "[")
            throw Untraceable(m_tokens[first].line, "a statement has an attribute");
        if (word == "{") {
            for (std::size_t at = first + 1; at < m_tokens[first].partner;)
                at = statement(at);
            return m_tokens[first].partner + 1;
        }
        if (word == "case" || word == "default")
            return label(first);
        if (word == "for" || word == "do")
            return word == "for" ? forLoop(first) : doLoop(first);
        if (word == "if" || word == "while")
            return withTest(word == "if" ? Kind::If : Kind::While, first);
        // Until GLSL 1.30, `switch` could be a name.
        if (word == "switch" && text(first + 1) == "(")
            return withTest(Kind::Switch, first);
        if (word == "demote" && text(first + 1) == ";")
            return addUpTo(Kind::Discard, first, first + 1);
        static const std::map<std::string, Kind> jumps{{"return", Kind::Return},
                                                       {"break", Kind::Break},
                                                       {"continue", Kind::Continue},
                                                       {"discard", Kind::Discard}};
        return addUpTo(jumps.contains(word) ? jumps.at(word) : Kind::Simple, first,
                       find(first, ";"));
    }

    const Tokens& m_tokens;
    std::vector<Statement> m_found;
    std::size_t m_function = 0;
};

// Where the innermost block, loop or branch around a token ends.
std::size_t endOfScopeAround(const Unit& unit, std::size_t token) {
    std::size_t end = token;
    while (end < unit.tokens.size() && unit.tokens[end].text != "}")
        end = unit.tokens[end].opens() ? unit.tokens[end].partner + 1 : end + 1;
    for (const Statement& one : unit.statements)
        if (one.all.holds(token) && (one.kind == Kind::For || one.kind == Kind::While ||
                                     one.kind == Kind::Branch || one.kind == Kind::Function))
            end = std::min(end, one.all.end);
    return end;
}

} // namespace

std::vector<Statement> findStatements(const Tokens& tokens) {
    return StatementFinder(tokens).findAll();
}

Constants findConstants(const Tokens& tokens) {
    Constants names;
    for (std::size_t at = 0, blockEnd = 0; at < tokens.size(); ++at) {
        if (tokens[at].text == "{")
            blockEnd = std::max(blockEnd, tokens[at].partner);
        if (at >= blockEnd || tokens[at].text != "const" ||
            tokens[at - 1].text.find_first_of(";{}:") != 0)
            continue;
        const std::size_t end = findOutsideBrackets(tokens, {at, blockEnd}, ";");
        for (std::size_t sign = at;
             (sign = findOutsideBrackets(tokens, {sign + 1, end}, "=")) < end;) {
            std::size_t name = sign - 1;
            while (tokens[name].text == "]")
                name = tokens[name].partner - 1;
            names.emplace(end, name);
        }
    }
    return names;
}

Span scopeOf(const Unit& unit, std::size_t use, const std::set<std::size_t>& otherUses) {
    const Tokens& tokens = unit.tokens;
    const auto followsType = [&](std::size_t at) {
        const Token& last = tokens[at - 1];
        return last.text == "]" || (last.isName() && last.text != "return" && last.text != "else" &&
                                    last.text != "do" && last.text != "case");
    };
    // A declaration without a value leaves no node, so it is the mention that is no use.
    if (!followsType(use))
        for (std::size_t at = use; at-- > 1;)
            if (tokens[at].text == tokens[use].text && !otherUses.contains(at) &&
                tokens[at - 1].text != "." && endOfScopeAround(unit, at) > use)
                return {at, endOfScopeAround(unit, at)};
    return {use, endOfScopeAround(unit, use)};
}

} // namespace stillframe::glsl
