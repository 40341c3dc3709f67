#include "player/shaders/spirv/text.h"

#include <algorithm>
#include <array>
#include <spirv-tools/libspirv.hpp>
#include <spirv/unified1/NonSemanticShaderDebugInfo100.h>
#include <sstream>

namespace stillframe::spirv {
namespace {

using namespace spv;

spv_target_env environmentOf(std::uint32_t version) {
    constexpr std::array all{
        SPV_ENV_VULKAN_1_0, SPV_ENV_UNIVERSAL_1_1,        SPV_ENV_UNIVERSAL_1_2,
        SPV_ENV_VULKAN_1_1, SPV_ENV_VULKAN_1_1_SPIRV_1_4, SPV_ENV_VULKAN_1_2,
        SPV_ENV_VULKAN_1_3};
    return all.at(std::min<std::size_t>(version >> 8 & 0xFF, all.size() - 1));
}

class Tools : public spvtools::SpirvTools {
public:
    explicit Tools(spv_target_env environment) : SpirvTools(environment) {
        SetMessageConsumer([this](spv_message_level_t, const char*, const spv_position_t& place,
                                  const char* message) {
            said +=
                (place.line != 0 ? "line " + std::to_string(place.line + 1) + ": " : "") + message;
        });
    }

    std::string said;
};

// glslang puts its options first, where the module's version has no other place for them.
std::string withoutPreamble(std::string text) {
    constexpr std::string_view end = "#line 1\n";
    if (const std::size_t at = text.find(end);
        text.starts_with("// OpModuleProcessed") && at != std::string::npos)
        text.erase(0, at + end.size());
    return text;
}

// There are two sorts of debug information: the core's, and an extended set of instructions.
class SourceReader {
public:
    SourceReader(const Module& module, Listing& into) : m_module(module), m_into(into) {}

    Listing::Place add(const Instruction& one, std::size_t position) {
        if (one.op == OpSource && one[0] == SourceLanguageHLSL)
            m_into.language = "HLSL";
        if (one.op == OpSource && one.operands.size() > 3)
            addSource(one[2], one.text(3));
        else if (one.op == OpSourceContinued && !m_into.sources.empty())
            m_into.sources.back() += one.text(0);
        else if (one.op == OpLine)
            moveTo(one[0], one[1]);
        else if (one.op == OpExtInst && m_module[one[0]].text(0).ends_with("Shader.DebugInfo.100"))
            addExtended(one, position);
        const Listing::Place place = m_place;
        if (one.op == OpNoLine || one.op == OpFunctionEnd)
            m_place = {};
        return place;
    }

private:
    void addSource(Id file, const std::string& text) {
        if (!text.empty() && m_files.try_emplace(file, m_into.sources.size()).second)
            m_into.sources.push_back(withoutPreamble(text));
    }
    void moveTo(Id file, std::uint32_t line) {
        const auto found = m_files.find(file);
        m_place = found != m_files.end() ? Listing::Place{found->second, line} : Listing::Place();
    }
    void addExtended(const Instruction& one, std::size_t position) {
        if (one[1] == NonSemanticShaderDebugInfo100DebugSource && one.operands.size() > 3)
            addSource(one[2], m_module[one[3]].text(0));
        else if (one[1] == NonSemanticShaderDebugInfo100DebugSourceContinued && !m_files.empty())
            m_into.sources.back() += m_module[one[2]].text(0);
        else if (one[1] == NonSemanticShaderDebugInfo100DebugLine)
            moveTo(m_module[one[2]][2], m_module.constant(one[3]).value_or(0));
        else if (one[1] == NonSemanticShaderDebugInfo100DebugValue && one.operands.size() == 5)
            m_into.assignments[position] = {one[3], m_module[m_module[one[2]][2]].text(0)};
    }

    const Module& m_module;
    Listing& m_into;
    std::map<Id, std::uint32_t> m_files;
    Listing::Place m_place;
};

std::size_t lineEndsIn(const Instruction& one) {
    static const std::map<Op, std::size_t> starts{{OpString, 0},          {OpSourceContinued, 0},
                                                  {OpModuleProcessed, 0}, {OpName, 1},
                                                  {OpMemberName, 2},      {OpSource, 3}};
    const auto start = starts.find(one.op);
    return start != starts.end() ? std::ranges::count(one.text(start->second), '\n') : 0;
}

} // namespace

Listing::Listing(const Module& module, const Words& words) : language("GLSL") {
    Tools tools(SPV_ENV_UNIVERSAL_1_6);
    if (!tools.Disassemble(words, &disassembly,
                           SPV_BINARY_TO_TEXT_OPTION_NO_HEADER | SPV_BINARY_TO_TEXT_OPTION_INDENT |
                               SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES))
        throw BadModule(tools.said);
    SourceReader reader(module, *this);
    for (const Instruction& one : module.instructions)
        places.push_back(reader.add(one, places.size()));
    isSource = std::ranges::any_of(module.body(), [&](auto at) { return places[at].line != 0; });
    std::istringstream lines(disassembly);
    std::uint32_t number = 0;
    for (std::size_t at = 0; at < places.size(); ++at) {
        const Instruction& one = module.instructions[at];
        if (!isSource)
            places[at] = {0, number + 1};
        std::string line;
        for (std::size_t left = lineEndsIn(one) + 1; left > 0; --left, ++number)
            std::getline(lines, line);
        if (one.result != 0)
            std::istringstream(line) >> labels[one.result];
    }
}

Words assemble(const std::string& text, std::uint32_t version) {
    Tools tools(environmentOf(version));
    Words words;
    if (!tools.Assemble(text, &words))
        throw CompileError(tools.said);
    return words;
}

std::string findFault(const Words& words) {
    Tools tools(environmentOf(std::max(words.at(1), 0x10300U)));
    spvtools::ValidatorOptions options;
    options.SetSkipBlockLayout(true); // the device's features decide
    options.SetAllowLocalSizeId(true);
    return tools.Validate(words.data(), words.size(), options) ? "" : tools.said;
}

} // namespace stillframe::spirv
