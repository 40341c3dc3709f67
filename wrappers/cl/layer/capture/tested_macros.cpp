#include "wrappers/cl/layer/capture/tested_macros.h"

#include <algorithm>
#include <map>

namespace stillframe::cl {
namespace {

constexpr std::string_view wordLetters =
    "0123456789_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

// The preprocessor's own, which cannot be asked about or defined anew.
constexpr std::string_view builtIn[] = {
    "defined",       "true",          "false",       "__LINE__",     "__FILE__",
    "__FILE_NAME__", "__BASE_FILE__", "__COUNTER__", "__DATE__",     "__TIME__",
    "__TIMESTAMP__", "__VA_ARGS__",   "__VA_OPT__",  "__FUNCTION__", "__INCLUDE_LEVEL__"};

using Words = std::vector<std::string>;

std::string spliced(std::string_view text) {
    std::string joined;
    for (const char letter : text) {
        if (letter == '\n' && joined.ends_with('\\'))
            joined.pop_back();
        else if (letter != '\r')
            joined += letter;
    }
    return joined;
}

// The length of the comment, literal, word or other letter that the text starts with.
std::size_t tokenLength(std::string_view text) {
    if (text.starts_with("//"))
        return std::min(text.find('\n'), text.size());
    if (text.starts_with("/*"))
        return std::min(text.find("*/", 2), text.size() - 2) + 2;
    if (text[0] != '"' && text[0] != '\'')
        return std::clamp<std::size_t>(text.find_first_not_of(wordLetters), 1, text.size());
    std::size_t end = 1;
    while (end < text.size() && text[end] != text[0] && text[end] != '\n')
        end += text[end] == '\\' ? 2 : 1;
    return std::min(end < text.size() && text[end] == text[0] ? end + 1 : end, text.size());
}

// Each line's identifiers and hash signs.
std::vector<Words> linesOf(std::string_view source) {
    const std::string text = spliced(source);
    std::vector<Words> lines(1);
    for (std::string_view rest = text; !rest.empty();) {
        const std::string_view token = rest.substr(0, tokenLength(rest));
        if (token == "\n")
            lines.emplace_back();
        else if (token == "#" || wordLetters.find(token[0], 10) != wordLetters.npos)
            lines.back().emplace_back(token);
        rest.remove_prefix(token.size());
    }
    return lines;
}

bool looksPredefined(const std::string& word) {
    return word.starts_with("__") &&
           std::ranges::none_of(word, [](char letter) { return letter >= 'a' && letter <= 'z'; });
}

// Each compiler numbers the CLK_ constants in its own way.
bool canBeCarriedOver(const std::string& word) {
    return word != "#" && std::ranges::count(builtIn, word) == 0 && !word.starts_with("__has_") &&
           !word.starts_with("__is_") && !word.starts_with("CLK_");
}

class Collector {
public:
    void read(std::string_view source) {
        for (const Words& line : linesOf(source)) {
            std::ranges::copy_if(line, std::inserter(m_tested, m_tested.end()), looksPredefined);
            if (line.size() < 3 || line[0] != "#")
                continue;
            if (line[1] == "define")
                m_definitions.emplace(line[2], Words(line.begin() + 3, line.end()));
            else if (line[1] == "if" || line[1] == "elif")
                m_expressions.emplace_back(line.begin() + 2, line.end());
            else if (line[1].ends_with("ifdef") || line[1].ends_with("ifndef"))
                m_tested.insert(line[2]);
        }
    }

    std::set<std::string> finish() {
        while (!m_expressions.empty()) {
            const Words words = std::move(m_expressions.back());
            m_expressions.pop_back();
            m_tested.insert(words.begin(), words.end());
            for (std::size_t at = 0; at < words.size(); ++at) {
                if (at == 0 || words[at - 1] != "defined")
                    expand(words[at]);
            }
        }
        std::erase_if(m_tested, [](const std::string& word) { return !canBeCarriedOver(word); });
        return m_tested;
    }

private:
    void expand(const std::string& name) {
        while (auto definition = m_definitions.extract(name))
            m_expressions.push_back(std::move(definition.mapped()));
    }

    std::set<std::string> m_tested;
    std::multimap<std::string, Words> m_definitions;
    std::vector<Words> m_expressions;
};

} // namespace

std::set<std::string> testedMacros(const std::vector<SourceFile>& files, const Unit& unit) {
    Collector collector;
    for (const std::string& option : unit.options) {
        if (option.starts_with("-D"))
            collector.read("#define " + option.substr(2));
    }
    std::set<std::uint32_t> seen{unit.file};
    for (std::vector<std::uint32_t> unread{unit.file}; !unread.empty();) {
        const SourceFile& file = files[unread.back()];
        unread.pop_back();
        collector.read(file.text);
        for (const Include& include : file.includes) {
            if (seen.insert(include.file).second)
                unread.push_back(include.file);
        }
    }
    return collector.finish();
}

} // namespace stillframe::cl
