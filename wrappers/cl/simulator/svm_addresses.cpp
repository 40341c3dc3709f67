#include "wrappers/cl/simulator/svm_addresses.h"

#include "wrappers/cl/simulator/machine.h"
#include "wrappers/cl/simulator/oclgrind.h"

#include <llvm/IR/Instructions.h>

namespace stillframe::cl {
namespace {

bool isShared(Space space) {
    return space == Space::Global || space == Space::Constant;
}

bool isSharedPointer(const llvm::Value* value) {
    return value->getType()->isPointerTy() &&
           isShared(Space(value->getType()->getPointerAddressSpace()));
}

// How many of its first operands it treats as numbers, or leaves for the program to read.
unsigned exposedOperands(const llvm::Instruction& instruction) {
    if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction))
        return isSharedPointer(store->getPointerOperand()) ? 1 : 0;
    if (llvm::isa<llvm::ICmpInst>(instruction))
        return 2;
    return llvm::isa<llvm::PtrToIntInst>(instruction) ? 1 : 0;
}

} // namespace

void SvmAddresses::add(std::uint64_t real, std::uint64_t simulated, std::uint64_t size) {
    m_byReal[real] = m_byBuffer[nearestBuffer(simulated)] = {real, simulated, size};
}

std::uint64_t SvmAddresses::simulated(std::uint64_t address) const {
    const auto next = m_byReal.upper_bound(address);
    if (next == m_byReal.begin())
        return address;
    const Mapping& mapping = std::prev(next)->second;
    const std::uint64_t offset = address - mapping.real;
    return offset <= mapping.size ? mapping.simulated + offset : address; // or just past its end
}

std::uint64_t SvmAddresses::real(std::uint64_t address) const {
    const auto found = m_byBuffer.find(nearestBuffer(address));
    return found == m_byBuffer.end() ? address
                                     : found->second.real + (address - found->second.simulated);
}

void SvmAddresses::step(oclgrind::WorkItem& item, const llvm::Instruction& instruction) const {
    std::vector<std::pair<oclgrind::TypedValue, std::uint64_t>> lent;
    for (unsigned at = 0; at < exposedOperands(instruction); ++at) {
        const llvm::Value* operand = instruction.getOperand(at);
        if (isSharedPointer(operand) && !llvm::isa<llvm::Constant>(operand))
            lent.emplace_back(item.getOperand(operand), item.getOperand(operand).getPointer());
    }
    for (auto& [value, address] : lent)
        value.setPointer(real(address));
    item.step();
    for (auto& [value, address] : lent)
        value.setPointer(address);
    if (isSharedPointer(&instruction) &&
        (llvm::isa<llvm::LoadInst>(instruction) || llvm::isa<llvm::IntToPtrInst>(instruction))) {
        oclgrind::TypedValue result = item.getOperand(&instruction);
        result.setPointer(simulated(result.getPointer()));
    }
}

void SvmAddresses::toSimulated(const Type& type, std::span<std::uint8_t> bytes) const {
    if (empty() || bytes.size() < type.size)
        return;
    if (std::uint64_t address = 0; type.kind == Type::Kind::Pointer && isShared(type.space)) {
        std::memcpy(&address, bytes.data(), sizeof address);
        address = simulated(address);
        std::memcpy(bytes.data(), &address, sizeof address);
    }
    for (std::size_t at = 0; at < type.partCount(); ++at) {
        const Type::Member part = type.part(at);
        toSimulated(*part.type, bytes.subspan(std::min(part.offset, bytes.size())));
    }
}

} // namespace stillframe::cl
