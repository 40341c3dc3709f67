#include "player/shaders/spirv/module.h"

#include <algorithm>
#include <cstring>
#include <set>

namespace stillframe::spirv {

using namespace spv;

bool isAccessChain(Op op) {
    return op == OpAccessChain || op == OpInBoundsAccessChain;
}

bool writesAtomically(Op op) {
    return (op >= OpAtomicStore && op <= OpAtomicXor) || op == OpAtomicFAddEXT ||
           op == OpAtomicFMinEXT || op == OpAtomicFMaxEXT;
}

bool discards(Op op) {
    return op == OpKill || op == OpTerminateInvocation || op == OpDemoteToHelperInvocation;
}

std::uint32_t Instruction::operator[](std::size_t at) const {
    if (at >= operands.size())
        throw BadModule("an instruction lacks an operand");
    return operands[at];
}

std::string Instruction::text(std::size_t at) const {
    if (at >= operands.size())
        return {};
    const auto* letters = reinterpret_cast<const char*>(&operands[at]);
    return {letters, strnlen(letters, 4 * (operands.size() - at))};
}

Words wordsOfText(std::string_view text) {
    Words words(text.size() / 4 + 1);
    std::memcpy(words.data(), text.data(), text.size());
    return words;
}

Module::Module(std::span<const std::uint32_t> words, ExecutionModel model, const std::string& entry,
               const std::map<std::uint32_t, Words>& constants) {
    constexpr std::size_t header = 5;
    if (words.size() < header || words[0] != MagicNumber)
        throw BadModule("it has no header");
    version = words[1];
    bound = words[3];
    for (words = words.subspan(header); !words.empty();) {
        Instruction& one = instructions.emplace_back(Instruction{Op(words[0] & OpCodeMask)});
        bool hasResult = false;
        bool hasType = false;
        HasResultAndType(one.op, &hasResult, &hasType);
        const std::size_t size = words[0] >> WordCountShift;
        const std::size_t first = 1 + int(hasResult) + int(hasType);
        if (size < first || size > words.size())
            throw BadModule("an instruction has a wrong length");
        one.type = hasType ? words[1] : 0;
        one.result = hasResult ? words[first - 1] : 0;
        one.operands.assign(words.begin() + std::ptrdiff_t(first),
                            words.begin() + std::ptrdiff_t(size));
        words = words.subspan(size);
        index(one, instructions.size() - 1);
        const std::optional<std::uint32_t> number = decoration(one.result, DecorationSpecId);
        if (const auto given = number ? constants.find(*number) : constants.end();
            given != constants.end() && !given->second.empty()) {
            if (one.op != OpSpecConstant)
                one.op = given->second[0] != 0 ? OpSpecConstantTrue : OpSpecConstantFalse;
            std::copy_n(given->second.begin(), std::min(given->second.size(), one.operands.size()),
                        one.operands.begin());
        }
    }
    const auto found = std::ranges::find_if(instructions, [&](const Instruction& one) {
        return one.op == OpEntryPoint && one[0] == std::uint32_t(model) && one.text(2) == entry;
    });
    if (found == instructions.end())
        throw BadModule("it has no entry point '" + entry + "' for that stage");
    m_entry = found - instructions.begin();
    findBody();
}

void Module::index(const Instruction& one, std::size_t position) {
    const auto valueAt = [&](std::size_t at) { return at < one.operands.size() ? one[at] : 0; };
    if (one.result != 0)
        m_positions[one.result] = position;
    if (one.op == OpName)
        m_names[{one[0], {}}] = one.text(1);
    else if (one.op == OpMemberName)
        m_names[{one[0], one[1]}] = one.text(2);
    else if (one.op == OpDecorate)
        m_decorations[{{one[0], {}}, one[1]}] = valueAt(2);
    else if (one.op == OpMemberDecorate)
        m_decorations[{{one[0], one[1]}, one[2]}] = valueAt(3);
}

void Module::findBody() {
    std::set<Id> seen{entry()[1]};
    for (std::vector<Id> left{entry()[1]}; !left.empty();) {
        std::size_t at = &(*this)[left.back()] - instructions.data();
        for (left.pop_back(); at < instructions.size(); ++at) {
            m_body.push_back(at);
            const Instruction& one = instructions[at];
            if (one.op == OpFunctionCall && seen.insert(one[0]).second)
                left.push_back(one[0]);
            if (one.op == OpFunctionEnd)
                break;
        }
    }
    std::ranges::sort(m_body);
}

const Instruction& Module::operator[](Id id) const {
    const auto found = m_positions.find(id);
    if (found == m_positions.end())
        throw BadModule("it uses %" + std::to_string(id) + ", which it does not define");
    return instructions[found->second];
}

bool Module::hasMode(ExecutionMode mode) const {
    return std::ranges::any_of(instructions, [&](const Instruction& one) {
        return one.op == OpExecutionMode && one[0] == entry()[1] && one[1] == std::uint32_t(mode);
    });
}

std::string Module::nameOf(Id id, std::optional<std::uint32_t> member) const {
    const auto found = m_names.find({id, member});
    return found != m_names.end() ? found->second : "";
}

std::optional<std::uint32_t> Module::decoration(Id id, Decoration which,
                                                std::optional<std::uint32_t> member) const {
    const auto found = m_decorations.find({{id, member}, which});
    return found != m_decorations.end() ? std::optional(found->second) : std::nullopt;
}

std::optional<std::uint32_t> Module::constant(Id id) const {
    const Instruction& one = (*this)[id];
    return one.op == OpConstant || one.op == OpSpecConstant ? std::optional(one[0]) : std::nullopt;
}

Id Module::rootOf(Id id) const {
    for (const Instruction* one = &(*this)[id];;) {
        const bool isHandle = one->op == OpLoad && (*this)[one->type].op != OpTypePointer;
        if (!isAccessChain(one->op) && !isHandle && one->op != OpCopyObject &&
            one->op != OpImageTexelPointer && one->op != OpSampledImage && one->op != OpImage)
            return one->result;
        // Each is defined before it is used, so this ends.
        const Instruction* from = &(*this)[(*one)[0]];
        if (from >= one)
            throw BadModule("it uses a pointer before it is defined");
        one = from;
    }
}

} // namespace stillframe::spirv
