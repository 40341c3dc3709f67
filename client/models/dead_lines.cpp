#include "client/models/dead_lines.h"

#include <QHash>
#include <QRegularExpression>
#include <QSet>
#include <optional>

namespace stillframe::client::models {
namespace {

using Value = std::optional<qint64>; // empty if it cannot be known

struct Macros {
    QHash<QString, QString> bodies;
    QSet<QString> undefined;
    QSet<QString> doubtful;
    bool isOpen = false; // an #include may have defined any

    Value isDefined(const QString& name) const {
        const bool reserved = name.startsWith("GL_") || name.startsWith("__") || name == "VULKAN";
        if (doubtful.contains(name))
            return {};
        if (bodies.contains(name))
            return 1;
        return (reserved || isOpen) && !undefined.contains(name) ? Value() : 0;
    }
};

class Expression {
public:
    Expression(const QString& text, const Macros& macros, int depth = 0)
        : m_macros(macros), m_depth(depth) {
        static const QRegularExpression token(R"(\w+|&&|\|\||[<>=!]=|<<|>>|\S)");
        for (const QRegularExpressionMatch& match : token.globalMatch(text))
            m_tokens << match.captured();
    }

    Value value() {
        constexpr int deepest = 8;
        constexpr int longest = 200;
        if (m_depth > deepest || m_tokens.size() > longest)
            return {};
        const Value result = binary(0);
        return m_next == m_tokens.size() ? result : Value();
    }

private:
    bool take(const QString& token) { return m_tokens.value(m_next) == token && ++m_next > 0; }

    static Value apply(const QString& sign, Value left, Value right) {
        if (sign == "&&" && (left == 0 || right == 0))
            return 0;
        if (sign == "||" && (left.value_or(0) != 0 || right.value_or(0) != 0))
            return 1;
        if (!left || !right)
            return {};
        const qint64 a = qint32(*left);
        const qint64 b = qint32(*right);
        const QHash<QString, qint64> results{
            {"||", 0},      {"&&", 1},    {"|", a | b}, {"&", a & b},   {"==", a == b},
            {"!=", a != b}, {"<", a < b}, {">", a > b}, {"<=", a <= b}, {">=", a >= b},
            {"+", a + b},   {"-", a - b}, {"*", a * b}};
        return results[sign];
    }

    Value binary(qsizetype level) {
        static const QList<QStringList> levels{
            {"||"}, {"&&"}, {"|"}, {"&"}, {"==", "!="}, {"<", ">", "<=", ">="}, {"+", "-"}, {"*"}};
        if (level == levels.size())
            return unary();
        Value left = binary(level + 1);
        while (levels[level].contains(m_tokens.value(m_next))) {
            const QString sign = m_tokens[m_next++];
            left = apply(sign, left, binary(level + 1));
        }
        return left;
    }

    Value unary() {
        if (take("!"))
            return apply("==", unary(), 0);
        if (take("-"))
            return apply("-", 0, unary());
        if (take("(")) {
            const Value inner = binary(0);
            return take(")") ? inner : Value();
        }
        if (take("defined")) {
            const bool bracketed = take("(");
            const Value known = m_macros.isDefined(m_tokens.value(m_next++));
            return !bracketed || take(")") ? known : Value();
        }
        const QString word = m_tokens.value(m_next++);
        if (word.isEmpty() || word[0].isDigit()) {
            bool valid = false;
            const qint64 number = word.toLongLong(&valid, 0);
            return valid ? number : Value();
        }
        const Value known = m_macros.isDefined(word);
        if (known != 1)
            return known;
        // A macro is pasted in as text, so only a single term keeps its value beside others.
        static const QRegularExpression term(R"(^(-?\w+|\([^()]*\))$)");
        const QString body = m_macros.bodies[word];
        return body.contains(term) ? Expression(body, m_macros, m_depth + 1).value() : Value();
    }

    const Macros& m_macros;
    int m_depth;
    QStringList m_tokens;
    qsizetype m_next = 0;
};

class Preprocessor {
public:
    bool isDead() const {
        return std::ranges::any_of(m_open, [](const Branch& one) { return one.taken == 0; });
    }

    void follow(const QString& directive, const QString& rest) {
        static const QRegularExpression word(R"(^\w+)");
        const QString name = word.match(rest).captured();
        if (directive.startsWith("if")) {
            m_open.emplace_back();
            enter(directive == "if" ? rest
                                    : (directive == "ifdef" ? "defined " : "!defined ") + name);
        } else if (m_open.empty() ||
                   (directive != "elif" && directive != "else" && directive != "endif")) {
            if (!isDead())
                define(directive, name, rest.mid(name.size()));
        } else if (directive == "endif") {
            m_open.pop_back();
        } else {
            enter(directive == "else" ? "1" : rest);
        }
    }

private:
    struct Branch {
        Value taken;
        Value earlierTaken = 0;
    };

    void enter(const QString& condition) {
        Branch& branch = m_open.back();
        const Value holds = Expression(condition, m_macros).value();
        if (branch.earlierTaken == 1 || holds == 0) {
            branch.taken = 0;
            return;
        }
        branch.taken = holds && branch.earlierTaken ? 1 : Value();
        branch.earlierTaken = holds ? 1 : Value();
    }

    void define(const QString& directive, const QString& name, const QString& body) {
        if (directive == "version") {
            m_macros.bodies["__VERSION__"] = name;
            if (name == "100" || body.trimmed() == "es")
                m_macros.bodies["GL_ES"] = "1";
            else
                m_macros.undefined << "GL_ES";
        }
        m_macros.isOpen |= directive == "include";
        if (directive != "define" && directive != "undef")
            return;
        m_macros.bodies.remove(name);
        m_macros.doubtful.remove(name);
        if (std::ranges::any_of(m_open, [](const Branch& one) { return !one.taken; }))
            m_macros.doubtful << name;
        else if (directive == "define")
            m_macros.bodies[name] = body.startsWith('(') ? "" : body.trimmed();
        else
            m_macros.undefined << name;
    }

    Macros m_macros;
    std::vector<Branch> m_open;
};

QString withoutComments(const QString& source) {
    static const QRegularExpression comment(R"(//[^\n]*|/\*.*?(\*/|$))",
                                            QRegularExpression::DotMatchesEverythingOption);
    QString text = source;
    for (const QRegularExpressionMatch& match : comment.globalMatch(source))
        for (qsizetype at = match.capturedStart(); at < match.capturedEnd(); ++at)
            text[at] = text[at] == '\n' ? '\n' : ' ';
    return text;
}

} // namespace

std::vector<int> deadLines(const QString& source) {
    static const QRegularExpression directive(R"(^\s*#\s*(\w+)\s*(.*?)\s*$)");
    Preprocessor preprocessor;
    // Only GLSL says so at its top. Macros of other languages may come from a command line.
    if (!source.contains(QRegularExpression(R"(#\s*version\b|\bgl_[A-Z])")))
        preprocessor.follow("include", {});
    const QStringList lines = withoutComments(source).split('\n');
    std::vector<int> dead;
    for (int at = 0; at < lines.size(); ++at) {
        const int first = at;
        QString line = lines[at];
        while (line.trimmed().endsWith('\\') && at + 1 < lines.size())
            line = line.trimmed().chopped(1) + lines[++at];
        const bool wasDead = preprocessor.isDead();
        if (const auto match = directive.match(line); match.hasMatch())
            preprocessor.follow(match.captured(1), match.captured(2));
        for (int one = first; one <= at && wasDead && preprocessor.isDead(); ++one)
            dead.push_back(one);
    }
    return dead;
}

} // namespace stillframe::client::models
