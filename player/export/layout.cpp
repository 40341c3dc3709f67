#include "player/export/layout.h"

#include <vector>

namespace stillframe::player {
namespace {

constexpr std::size_t columns = 100;
constexpr std::size_t step = 4;

// The last position of the string or the comment that starts there, or else that one.
std::size_t endOfText(std::string_view code, std::size_t at) {
    if (code.substr(at).starts_with("/*"))
        return std::min(code.find("*/", at + 2), code.size() - 2) + 1;
    if (code[at] != '"')
        return at;
    for (++at; at + 1 < code.size() && code[at] != '"'; ++at)
        at += code[at] == '\\' ? 1 : 0;
    return at;
}

// What lies between a pair of brackets, by where each item starts and where the last ends.
std::vector<std::size_t> longestGroup(std::string_view code) {
    std::vector<std::size_t> longest;
    std::vector<std::size_t> marks;
    int depth = 0;
    for (std::size_t at = 0; at < code.size(); at = endOfText(code, at) + 1) {
        if ((code[at] == '(' || code[at] == '{') && depth++ == 0) {
            marks = {at + 1};
        } else if (code[at] == ',' && depth == 1) {
            marks.push_back(at + 2);
        } else if ((code[at] == ')' || code[at] == '}') && --depth == 0) {
            marks.push_back(at);
            if (longest.empty() || at - marks[0] > longest.back() - longest[0])
                longest = marks;
        }
    }
    return longest;
}

class Lines {
public:
    std::string text;

    void startLine(std::size_t indent) {
        text.append(text.empty() ? 0 : 1, '\n');
        m_lineStart = text.size();
        text.append(indent, ' ');
    }

    // Goes on in the present line. Further lines get that indent.
    void add(std::string_view code, std::size_t indent) {
        const std::vector<std::size_t> marks =
            fits(code.size()) ? std::vector<std::size_t>() : longestGroup(code);
        if (marks.empty()) {
            text += code;
            return;
        }
        text += code.substr(0, marks[0]);
        bool goesOn = code[marks[0]] != '.'; // members start on a line of their own
        for (std::size_t at = 0; at + 1 < marks.size(); ++at) {
            const std::size_t end = at + 2 == marks.size() ? code.size() : marks[at + 1] - 1;
            const std::string_view item = code.substr(marks[at], end - marks[at]);
            // A list that is too long for any line may as well start in this one.
            const bool isList = at + 2 == marks.size() && indent + item.size() > columns &&
                                item.starts_with("(const") && fits(columns / 3);
            if (goesOn && (fits(item.size() + 1) || isList))
                text.append(at == 0 ? 0 : 1, ' ');
            else
                startLine(indent);
            const std::size_t line = m_lineStart;
            add(item, indent + step);
            goesOn = line == m_lineStart;
        }
    }

private:
    bool fits(std::size_t more) const { return text.size() - m_lineStart + more <= columns; }

    std::size_t m_lineStart = 0;
};

bool isInWord(char letter) {
    return letter == '_' || (letter >= '0' && letter <= '9') ||
           ((letter | 0x20) >= 'a' && (letter | 0x20) <= 'z');
}

} // namespace

std::string laidOut(std::string_view statement, std::size_t indent) {
    Lines lines;
    lines.startLine(indent);
    lines.add(statement, indent + step);
    return std::move(lines.text) + '\n';
}

void addIdentifiers(std::string_view code, Identifiers& into) {
    for (std::size_t at = 0; at < code.size();) {
        std::size_t end = at;
        while (end < code.size() && isInWord(code[end]))
            ++end;
        if (const std::string_view word = code.substr(at, end - at);
            !word.empty() && word[0] > '9' && !into.contains(word))
            into.emplace(word);
        at = end > at ? end : endOfText(code, at) + 1;
    }
}

} // namespace stillframe::player
