#include "wrappers/cl/simulator/expression.h"

#include "player/player_loop.h"
#include "wrappers/cl/simulator/operators.h"

#include <charconv>

namespace stillframe::cl {
namespace {

using player::BadRequest;
using Node = Expression::Node;

constexpr std::size_t longestExpression = 1000; // which also bounds the recursion

// Longer symbols come before their beginnings; a higher rank binds tighter.
constexpr std::pair<std::string_view, int> binaryOperators[] = {
    {"||", 1}, {"&&", 2}, {"==", 6}, {"!=", 6}, {"<<", 8}, {">>", 8},
    {"<=", 7}, {">=", 7}, {"|", 3},  {"^", 4},  {"&", 5},  {"<", 7},
    {">", 7},  {"+", 9},  {"-", 9},  {"*", 10}, {"/", 10}, {"%", 10}};

Node constant(const Value& value) {
    return [value](const Scope&) { return value; };
}

bool isWordLetter(char letter) {
    return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
}

class Parser {
public:
    Parser(std::string_view text, std::vector<std::string>& names) : m_rest(text), m_names(names) {}

    Node whole() {
        Node node = binary(1);
        if (skipSpaces(); !m_rest.empty())
            fail("an operator, such as ==");
        return node;
    }

private:
    void skipSpaces() {
        m_rest.remove_prefix(std::min(m_rest.find_first_not_of(" \t\r\n"), m_rest.size()));
    }

    bool take(std::string_view symbol) {
        skipSpaces();
        const bool found = m_rest.starts_with(symbol);
        m_rest.remove_prefix(found ? symbol.size() : 0);
        return found;
    }

    [[noreturn]] void fail(const std::string& wanted) const {
        throw BadRequest("the expression needs " + wanted +
                         (m_rest.empty() ? " at its end." : " at '" + std::string(m_rest) + "'."));
    }

    Node closedBy(std::string_view bracket) {
        Node node = binary(1);
        if (!take(bracket))
            fail(std::string(bracket));
        return node;
    }

    std::string word() {
        skipSpaces();
        std::string name(m_rest.begin(), std::ranges::find_if_not(m_rest, isWordLetter));
        if (name.empty())
            fail("a name or a number");
        m_rest.remove_prefix(name.size());
        return name;
    }

    Node binary(int lowestRank) {
        for (Node left = unary();;) {
            skipSpaces();
            const auto* found = std::ranges::find_if(
                binaryOperators, [&](const auto& one) { return m_rest.starts_with(one.first); });
            if (found == std::end(binaryOperators) || found->second < lowestRank)
                return left;
            take(found->first);
            left = [symbol = found->first, left,
                    right = binary(found->second + 1)](const Scope& scope) {
                if (symbol == "&&")
                    return wholeNumber(isTrue(left(scope)) && isTrue(right(scope)));
                if (symbol == "||")
                    return wholeNumber(isTrue(left(scope)) || isTrue(right(scope)));
                return applyOperator(symbol, left(scope), right(scope));
            };
        }
    }

    Node unary() {
        if (take("!"))
            return [inner = unary()](const Scope& scope) {
                return wholeNumber(!isTrue(inner(scope)));
            };
        if (take("-"))
            return [inner = unary()](const Scope& scope) {
                return applyOperator("-", wholeNumber(0), inner(scope));
            };
        if (take("~"))
            return [inner = unary()](const Scope& scope) {
                return applyOperator("^", wholeNumber(-1), inner(scope));
            };
        if (take("*"))
            return indexed(unary(), constant(wholeNumber(0)));
        for (Node node = primary();;) {
            const bool arrow = take("->");
            if (arrow)
                node = indexed(node, constant(wholeNumber(0)));
            if (arrow || take("."))
                node = [node, name = word()](const Scope& scope) {
                    return memberOf(node(scope), name);
                };
            else if (take("["))
                node = indexed(node, closedBy("]"));
            else
                return node;
        }
    }

    static Node indexed(const Node& whole, const Node& index) {
        return [whole, index](const Scope& scope) {
            return elementOf(scope, whole(scope), index(scope));
        };
    }

    Node number() {
        const bool hexadecimal = take("0x") || take("0X");
        const char* end = m_rest.data() + m_rest.size();
        std::uint64_t integer = 0;
        double real = 0;
        const auto asWhole = std::from_chars(m_rest.data(), end, integer, hexadecimal ? 16 : 10);
        const auto asReal = hexadecimal ? asWhole : std::from_chars(m_rest.data(), end, real);
        const bool isReal = asReal.ptr > asWhole.ptr;
        if ((isReal ? asReal : asWhole).ec != std::errc())
            fail("a number that fits");
        m_rest = {asReal.ptr, end};
        const bool single = m_rest.find_first_of("fF") == 0;
        m_rest.remove_prefix(std::min(m_rest.find_first_not_of("fFuUlL"), m_rest.size()));
        return constant(isReal || single ? realNumber(real, single) : wholeNumber(integer));
    }

    Node primary() {
        if (take("("))
            return closedBy(")");
        if (m_rest.find_first_of(".0123456789") == 0)
            return number();
        const std::string name = word();
        if (name == "true" || name == "false" || name == "NULL")
            return constant(wholeNumber(name == "true"));
        if (take("("))
            return [name, axis = closedBy(")")](const Scope& scope) {
                return callFunction(scope, name, axis(scope));
            };
        m_names.push_back(name);
        return [name](const Scope& scope) {
            return valueOf(scope, variableNamed(scope.variables, name));
        };
    }

    std::string_view m_rest;
    std::vector<std::string>& m_names;
};

} // namespace

Expression::Expression(const std::string& text) {
    if (text.size() > longestExpression)
        throw BadRequest("the expression is too long. Keep it to " +
                         std::to_string(longestExpression) + " characters.");
    m_root = Parser(text, m_names).whole();
}

bool Expression::holds(const Scope& scope) const {
    return isTrue(evaluate(scope));
}

void Expression::checkNames(const std::vector<Declared>& variables) const {
    for (const std::string& name : m_names)
        variableNamed(variables, name);
}

} // namespace stillframe::cl
