// The half of Definedness that is about instructions.
#include "wrappers/cl/simulator/group.h"
#include "wrappers/cl/simulator/oclgrind.h"

#include <llvm/IR/IntrinsicInst.h>

namespace stillframe::cl {
namespace {

using llvm::Instruction;

// A value's lanes within its bytes.
struct Lanes {
    explicit Lanes(const llvm::Value* value) {
        std::tie(size, count) = oclgrind::getValueSize(value);
    }

    bool any(const auto& bytes, unsigned lane) const {
        for (unsigned at = lane * size; at < std::min<std::size_t>((lane + 1) * size, bytes.size());
             ++at) {
            if (bytes[at])
                return true;
        }
        return false;
    }
    void assign(auto& bytes, unsigned lane, bool unset) const {
        for (unsigned at = lane * size; at < std::min<std::size_t>((lane + 1) * size, bytes.size());
             ++at)
            bytes[at] = unset;
    }

    unsigned size = 0;
    unsigned count = 0;
};

bool calls(const Instruction& instruction, const char* word) {
    const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
    return call != nullptr && call->getCalledFunction()->getName().contains(word);
}

} // namespace

Definedness::Taint Definedness::taintOf(const llvm::Value* value) const {
    const Taints& taints = m_taints[m_group->actor().position];
    const auto found = taints.find(value);
    return found == taints.end() ? Taint() : found->second;
}

Definedness::Taint Definedness::loaded(const Instruction& instruction) const {
    if (!m_loadedUnset)
        return {};
    const Lanes lanes(&instruction);
    Taint taint{{}, std::ranges::max(m_loaded)};
    const bool plain = m_loaded.size() == std::size_t{lanes.size} * lanes.count;
    for (std::size_t at = 0; at < std::min<std::size_t>(lanes.size * lanes.count, widestValue);
         ++at)
        taint.bytes[at] = !plain || m_loaded[at] != set;
    return taint;
}

std::optional<Definedness::Taint> Definedness::stored(std::size_t size) const {
    const Instruction& instruction = *m_group->actorsSite().instruction;
    if (llvm::isa<llvm::MemTransferInst>(instruction))
        return std::nullopt;
    if (llvm::isa<llvm::StoreInst>(instruction) ||
        (calls(instruction, "vstore") && !calls(instruction, "_half")))
        return taintOf(instruction.getOperand(0));
    // An image need not have all four channels, but it has the first.
    const llvm::Value* source = instruction.getOperand(calls(instruction, "write_image") ? 2 : 0);
    Taint taint = taintOf(source);
    const bool unset = Lanes(source).any(taint.bytes, 0);
    for (std::size_t at = 0; at < std::min(size, widestValue); ++at)
        taint.bytes[at] = unset;
    return taint;
}

Definedness::Taint Definedness::laneByLane(const Instruction& instruction) const {
    const Lanes lanes(&instruction);
    Taint result;
    for (const llvm::Value* operand : instruction.operand_values()) {
        const Taint taint = taintOf(operand);
        if (taint.bytes.none())
            continue;
        result.origin = taint.origin;
        const Lanes from(operand);
        for (unsigned lane = 0; lane < lanes.count; ++lane) {
            if (from.count != lanes.count || from.any(taint.bytes, lane))
                lanes.assign(result.bytes, lane, true);
        }
    }
    return result;
}

// Masks, shifts and narrowing take a union or a packed word apart, and drop its unset bytes.
Definedness::Taint Definedness::byteByByte(const Item& item, const Instruction& instruction) const {
    Taint result = laneByLane(instruction);
    if (result.bytes.none() || !instruction.getType()->isIntegerTy())
        return result;
    const auto number = [&](unsigned operand) {
        return item.state->getOperand(instruction.getOperand(operand)).getUInt();
    };
    const auto unsetBits = [&](unsigned operand) {
        const Taint taint = taintOf(instruction.getOperand(operand));
        std::uint64_t bits = 0;
        for (std::size_t at = 0; at < sizeof bits; ++at)
            bits |= taint.bytes[at] ? 0xFFULL << at * 8 : 0;
        return bits;
    };
    const std::uint64_t first = unsetBits(0);
    const std::uint64_t second = instruction.isBinaryOp() ? unsetBits(1) : 0;
    std::uint64_t unset = first | second;
    if (instruction.isShift() && second != 0)
        return result;
    if (instruction.isShift()) {
        const std::uint64_t places = number(1) % 64;
        unset = instruction.getOpcode() == Instruction::Shl ? first << places : first >> places;
    } else if (instruction.getOpcode() == Instruction::And) {
        unset &= (first | number(0)) & (second | number(1));
    }
    for (std::size_t at = 0; at < sizeof unset; ++at)
        result.bytes[at] = result.bytes[at] && (unset >> at * 8 & 0xFF) != 0;
    return result;
}

// Each lane of the result is one lane of an operand.
Definedness::Taint Definedness::rearranged(const Item& item, const Instruction& instruction) const {
    const auto number = [&](unsigned operand, unsigned lane = 0) {
        const oclgrind::TypedValue value = item.state->getOperand(instruction.getOperand(operand));
        return value.getUInt(std::min(lane, value.num - 1));
    };
    const Lanes lanes(&instruction);
    Taint result;
    for (unsigned lane = 0; lane < lanes.count; ++lane) {
        std::pair<unsigned, std::uint64_t> from{0, lane};
        if (const auto* shuffle = llvm::dyn_cast<llvm::ShuffleVectorInst>(&instruction)) {
            const int picked = shuffle->getMaskValue(lane);
            const unsigned width = Lanes(instruction.getOperand(0)).count;
            if (picked < 0)
                continue;
            from = {picked / width, picked % width};
        } else if (llvm::isa<llvm::ExtractElementInst>(instruction)) {
            from = {0, number(1)};
        } else if (llvm::isa<llvm::SelectInst>(instruction)) {
            from = {number(0, lane) != 0 ? 1 : 2, lane};
        } else if (lane == number(2)) {
            from = {1, 0};
        }
        if (const Taint taint = taintOf(instruction.getOperand(from.first));
            lanes.any(taint.bytes, from.second)) {
            lanes.assign(result.bytes, lane, true);
            result.origin = taint.origin;
        }
    }
    return result;
}

Definedness::Taint Definedness::resultOf(const Item& item, const Instruction& instruction) {
    const auto use = [&](const llvm::Value* value, const char* how) {
        if (const Taint taint = taintOf(value); taint.bytes.any())
            report(taint.origin, how);
    };
    switch (instruction.getOpcode()) {
    case Instruction::Load:
    case Instruction::Store:
        use(llvm::getLoadStorePointerOperand(&instruction), "makes an address of it");
        return loaded(instruction);
    case Instruction::Br:
    case Instruction::Switch:
        use(instruction.getOperand(0), "branches on it");
        return {};
    case Instruction::PHI:
        return taintOf(llvm::cast<llvm::PHINode>(instruction)
                           .getIncomingValueForBlock(item.state->getPreviousBlock()));
    case Instruction::And:
    case Instruction::Or:
    case Instruction::Shl:
    case Instruction::LShr:
    case Instruction::Trunc:
    case Instruction::ZExt:
        return byteByByte(item, instruction);
    case Instruction::BitCast:
        return taintOf(instruction.getOperand(0));
    case Instruction::Select:
        return taintOf(instruction.getOperand(0)).bytes.any() ? laneByLane(instruction)
                                                              : rearranged(item, instruction);
    case Instruction::ExtractElement:
    case Instruction::InsertElement:
    case Instruction::ShuffleVector:
        return rearranged(item, instruction);
    case Instruction::Call:
        // These may well pass over their unset operands.
        if (calls(instruction, "select") || calls(instruction, "shuffle"))
            return {};
        return m_loadedUnset ? loaded(instruction) : laneByLane(instruction);
    default:
        return laneByLane(instruction);
    }
}

void Definedness::executed(const Item& item, const Site& site) {
    Taints& taints = m_taints[item.position];
    const Instruction& instruction = *site.instruction;
    const auto assign = [&](const llvm::Value* value, const Taint& taint) {
        if (taint.bytes.any())
            taints[value] = taint;
        else
            taints.erase(value);
    };
    if (taints.empty() && !m_loadedUnset) {
        m_loaded.clear();
        return;
    }
    if (site.role == Site::Role::Call) {
        for (const llvm::Argument& parameter :
             llvm::cast<llvm::CallInst>(instruction).getCalledFunction()->args())
            assign(&parameter, taintOf(instruction.getOperand(parameter.getArgNo())));
    } else if (site.role != Site::Role::Return) {
        assign(&instruction, resultOf(item, instruction));
    } else if (const Site* call = item.frames.back().call;
               call && instruction.getNumOperands() > 0) {
        assign(call->instruction, taintOf(instruction.getOperand(0)));
    }
    m_loaded.clear();
    m_loadedUnset = false;
}

} // namespace stillframe::cl
