#include "player/reduce/stripping.h"

#include <algorithm>
#include <cstring>
#include <set>
#include <utility>

namespace stillframe::player {
namespace {

// One past a // comment, which a backslash carries on to the next line.
std::size_t endOfLineComment(std::string_view source, std::size_t at) {
    while (at < source.size() && source[at] != '\n' && source[at] != '\r') {
        const std::string_view rest = source.substr(at);
        at += rest.starts_with("\\\r\n") ? 3 : 1 + (rest.starts_with("\\\n") ? 1 : 0);
    }
    return at;
}

bool endsInLineDirective(const std::string& text) {
    std::string line = text.substr(text.find_last_of("\r\n") + 1);
    std::erase_if(line, [](char letter) { return letter == ' ' || letter == '\t'; });
    return line.starts_with("#line");
}

} // namespace

std::string glslWithoutComments(std::string_view source) {
    std::string text;
    // A comment is one space, even in a directive. So its line ends come after that line's.
    std::size_t lineEndsOwed = 0;
    for (std::size_t at = 0; at < source.size();) {
        const std::string_view rest = source.substr(at);
        std::size_t end = at + 1;
        if (rest.starts_with("//") || rest.starts_with("/*")) {
            end = rest[1] == '/' ? endOfLineComment(source, at)
                                 : std::min(source.find("*/", at + 2), source.size() - 2) + 2;
            lineEndsOwed += std::ranges::count(source.substr(at, end - at), '\n');
            text += ' ';
        } else if (rest[0] == '"') {
            end = std::min(source.find_first_of("\"\n", at + 1), source.size() - 1) + 1;
            text += endsInLineDirective(text) ? "\"\"" : source.substr(at, end - at);
        } else if (rest[0] == '\n' && !text.ends_with('\\') && !text.ends_with("\\\r")) {
            text.append(1 + std::exchange(lineEndsOwed, 0), '\n');
        } else {
            text += rest[0];
        }
        at = end;
    }
    return text;
}

std::string assemblyWithoutComments(std::string_view source) {
    std::string text;
    bool inComment = false;
    for (const char letter : source) {
        inComment = (inComment || letter == '#') && letter != '\n' && letter != '\r';
        text.append(inComment ? 0 : 1, letter);
    }
    return text;
}

base::Bytes spirvWithoutDebugging(base::ByteView module) {
    constexpr std::uint32_t magic = 0x07230203;
    constexpr std::size_t headerWords = 5;
    constexpr std::uint32_t importSet = 11;
    constexpr std::uint32_t useSet = 12;
    // From OpSourceContinued to OpLine; OpNoLine and OpModuleProcessed.
    const std::set<std::uint32_t> forPeople{2, 3, 4, 5, 6, 7, 8, 317, 330};
    const auto wordAt = [&](std::size_t at) {
        std::uint32_t word = 0;
        std::memcpy(&word, &module[at * 4], sizeof word);
        return word;
    };
    const std::size_t count = module.size() / 4;
    if (count < headerWords || wordAt(0) != magic)
        return {module.begin(), module.end()};
    base::Bytes stripped(module.begin(), module.begin() + headerWords * 4);
    std::set<std::uint32_t> debugSets;
    for (std::size_t at = headerWords, length = 0; at < count; at += length) {
        const std::uint32_t operation = wordAt(at) & 0xFFFF;
        length = wordAt(at) >> 16;
        if (length == 0 || length > count - at)
            return {module.begin(), module.end()};
        const base::ByteView bytes = module.subspan(at * 4, length * 4);
        const std::string_view text(reinterpret_cast<const char*>(bytes.data()), bytes.size());
        const bool importsDebugging = operation == importSet && length > 2 &&
                                      (text.substr(8).starts_with("NonSemantic.") ||
                                       text.substr(8).starts_with("OpenCL.DebugInfo"));
        if (importsDebugging)
            debugSets.insert(wordAt(at + 1));
        if (!importsDebugging && !forPeople.contains(operation) &&
            !(operation == useSet && length > 3 && debugSets.contains(wordAt(at + 3))))
            stripped.insert(stripped.end(), bytes.begin(), bytes.end());
    }
    return stripped;
}

} // namespace stillframe::player
