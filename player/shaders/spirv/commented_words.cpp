#include "player/shaders/spirv/commented_words.h"

#include "base/c_text.h"

#include <fmt/format.h>
#include <spirv-tools/libspirv.hpp>

namespace stillframe::spirv {
namespace {

// One for each instruction. A string among its operands may hold line ends.
std::vector<std::string> linesOf(std::span<const std::uint32_t> words) {
    std::string text;
    spvtools::SpirvTools(SPV_ENV_UNIVERSAL_1_6)
        .Disassemble(words.data(), words.size(), &text,
                     SPV_BINARY_TO_TEXT_OPTION_NO_HEADER |
                         SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES);
    std::vector<std::string> lines(1);
    bool inString = false;
    for (std::size_t at = 0; at < text.size(); ++at) {
        inString ^= text[at] == '"';
        if (text[at] == '\n' && !inString)
            lines.emplace_back();
        else
            lines.back() += text[at == text.size() - 1 || text[at] != '\\' ? at : ++at];
    }
    return lines;
}

} // namespace

std::string commentedWords(std::span<const std::uint32_t> words) {
    const std::vector<std::string> lines = linesOf(words);
    std::string text;
    std::size_t length = std::min<std::size_t>(5, words.size());
    for (std::size_t line = 0; !words.empty(); ++line) {
        const std::string said =
            line == 0 ? "SPIR-V" : (line <= lines.size() ? lines[line - 1] : "");
        std::size_t start = 0;
        for (std::size_t end = 0; (end = said.find('\n', start)) != said.npos; start = end + 1)
            text += base::cComment(said.substr(start, end - start)) + '\n';
        text += fmt::format("{:<72} {:#x},\n", base::cComment(said.substr(start)),
                            fmt::join(words.first(length), ", "));
        words = words.subspan(length);
        length = words.empty() ? 0 : std::clamp<std::size_t>(words[0] >> 16, 1, words.size());
    }
    return text;
}

} // namespace stillframe::spirv
