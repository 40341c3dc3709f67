#include "wrappers/cl/simulator/array_bounds.h"

#include "wrappers/cl/simulator/oclgrind.h"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Operator.h>

namespace stillframe::cl {
namespace {

using llvm::Instruction;

bool isPointer(const llvm::Value* value) {
    return value->getType()->isPointerTy();
}

Space spaceOf(const llvm::Value* pointer) {
    return Space(pointer->getType()->getPointerAddressSpace());
}

std::uint64_t addressIn(const Item& item, const llvm::Value* pointer) {
    return item.state->getOperand(pointer).getPointer();
}

// An array of one element or none is the old way to end a struct with as many as there are room
// for.
bool hasFixedLength(const llvm::Type* type) {
    return type->isArrayTy() && type->getArrayNumElements() > 1;
}

// Null if it cannot be told.
const llvm::Value* pointerBehind(const Instruction& instruction, const Access& access) {
    if (const llvm::Value* pointer = llvm::getLoadStorePointerOperand(&instruction))
        return pointer;
    if (const auto* copy = llvm::dyn_cast<llvm::MemTransferInst>(&instruction))
        return access.writes ? copy->getRawDest() : copy->getRawSource();
    const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
    if (call == nullptr || llvm::count_if(call->args(), isPointer) != 1)
        return nullptr;
    return *llvm::find_if(call->args(), isPointer);
}

// Finds the array of that size at that offset within a type, and names it as a part of `array`.
bool descend(Region& array, const Type& type, std::uint64_t offset) {
    if (type.kind == Type::Kind::Array && offset == 0 && type.size == array.size) {
        array.element = type.element;
        return true;
    }
    for (std::size_t at = 0; at < type.partCount(); ++at) {
        const Type::Member part = type.part(at);
        if (offset - part.offset < part.type->size &&
            descend(array, *part.type, offset - part.offset)) {
            array.name.insert(0, type.kind == Type::Kind::Struct ? '.' + part.name : part.name);
            return true;
        }
    }
    return false;
}

} // namespace

void ArrayBounds::beginGroup(Group& group) {
    m_group = &group;
    m_pointers.assign(group.items().size(), {});
}

ArrayBounds::Bounds ArrayBounds::boundsOf(const Item& item, const llvm::Value* pointer) const {
    if (llvm::isa<llvm::ConstantExpr>(pointer)) {
        const auto* step = llvm::dyn_cast<llvm::GEPOperator>(pointer);
        return step ? narrowed(item, *step) : Bounds();
    }
    const auto& inUse = m_pointers[item.position].inUse;
    const auto found = inUse.find(pointer);
    return found == inUse.end() ? Bounds() : found->second;
}

ArrayBounds::Bounds ArrayBounds::narrowed(const Item& item, const llvm::GEPOperator& step) const {
    Bounds bounds = boundsOf(item, step.getPointerOperand());
    if (step.getNumIndices() < 2) // plain arithmetic, which may lead back into range
        return {bounds.member};
    // The compiler folds a cast of a variable's address into steps to its first members.
    const bool folded = llvm::isa<llvm::Constant>(step);
    const auto index = [&](unsigned at) {
        return item.state->getOperand(step.getOperand(at)).getSInt();
    };
    const llvm::Type* type = step.getSourceElementType();
    std::uint64_t address =
        addressIn(item, step.getPointerOperand()) + index(1) * oclgrind::getTypeSize(type);
    for (unsigned at = 2; at < step.getNumOperands() && type->isAggregateType(); ++at) {
        const std::uint64_t position = index(at);
        if (const auto* record = llvm::dyn_cast<llvm::StructType>(type)) {
            address += oclgrind::getStructMemberOffset(record, position);
            type = record->getElementType(position);
            const std::uint64_t size = oclgrind::getTypeSize(type);
            if (hasFixedLength(type) && !(folded && position == 0) &&
                bounds.member.allows(address, size))
                bounds.member = {address, size};
            continue;
        }
        if (hasFixedLength(type) && !folded && position >= type->getArrayNumElements() &&
            bounds.subscripted.size == 0)
            bounds.subscripted = {address, oclgrind::getTypeSize(type)};
        type = type->getArrayElementType();
        address += position * oclgrind::getTypeSize(type);
    }
    return bounds;
}

ArrayBounds::Bounds ArrayBounds::resultOf(const Item& item, const Instruction& instruction) const {
    switch (instruction.getOpcode()) {
    case Instruction::GetElementPtr:
        return narrowed(item, llvm::cast<llvm::GEPOperator>(instruction));
    case Instruction::BitCast: // a cast to a struct may well be to the one around the array
        return instruction.getType()->getPointerElementType()->isStructTy()
                   ? Bounds()
                   : boundsOf(item, instruction.getOperand(0));
    case Instruction::PHI:
        return {boundsOf(item, llvm::cast<llvm::PHINode>(instruction)
                                   .getIncomingValueForBlock(item.state->getPreviousBlock()))
                    .member};
    case Instruction::Load: {
        const llvm::Value* place = instruction.getOperand(0);
        const auto& stored = m_pointers[item.position].stored;
        if (stored.empty() || spaceOf(place) != Space::Private)
            return {};
        const auto found = stored.find(addressIn(item, place));
        const bool same =
            found != stored.end() && found->second.value == addressIn(item, &instruction);
        return same ? Bounds{found->second.member} : Bounds();
    }
    default:
        return {};
    }
}

void ArrayBounds::assign(const Item& item, const llvm::Value* pointer, const Bounds& bounds) {
    auto& inUse = m_pointers[item.position].inUse;
    if (bounds.any())
        inUse[pointer] = bounds;
    else if (!inUse.empty())
        inUse.erase(pointer);
}

void ArrayBounds::store(const Item& item, const Instruction& instruction) {
    const llvm::Value* value = instruction.getOperand(0);
    const llvm::Value* place = instruction.getOperand(1);
    if (!isPointer(value) || spaceOf(place) != Space::Private)
        return;
    auto& stored = m_pointers[item.position].stored;
    if (const Extent member = boundsOf(item, value).member; member.size != 0)
        stored[addressIn(item, place)] = {addressIn(item, value), member};
    else if (!stored.empty())
        stored.erase(addressIn(item, place));
}

void ArrayBounds::executed(const Item& item, const Site& site) {
    const Instruction& instruction = *site.instruction;
    const auto pass = [&](const llvm::Value* from, const llvm::Value* to) {
        if (isPointer(from))
            assign(item, to, {boundsOf(item, from).member});
    };
    if (site.role == Site::Role::Call) {
        for (const llvm::Argument& parameter :
             llvm::cast<llvm::CallInst>(instruction).getCalledFunction()->args()) {
            if (!parameter.hasByValAttr()) // which gets a copy
                pass(instruction.getOperand(parameter.getArgNo()), &parameter);
        }
    } else if (site.role == Site::Role::Return) {
        if (const Site* call = item.frames.back().call; call && instruction.getNumOperands() > 0)
            pass(instruction.getOperand(0), call->instruction);
    } else if (llvm::isa<llvm::StoreInst>(instruction)) {
        store(item, instruction);
    } else if (isPointer(&instruction)) {
        assign(item, &instruction, resultOf(item, instruction));
    }
}

Region ArrayBounds::regionOf(Space space, const Extent& array) const {
    const Item& item = m_group->actor();
    Region region{"", space, &byteType, array.start, array.size};
    if (const std::optional<Region> around = m_group->regionNear(item, space, array.start)) {
        if (around->address == array.start && around->size == array.size &&
            around->element->size < array.size)
            return *around;
        region.space = around->space;
        const std::uint64_t within =
            (array.start - around->address) % std::max<std::size_t>(around->element->size, 1);
        if (descend(region, *around->element, within)) {
            region.name.insert(0, placeIn(*around, array.start - within));
            return region;
        }
    }
    region.name = "(the array at " + m_group->placeText(item, space, array.start) + ')';
    return region;
}

std::optional<ArrayBounds::Extent> ArrayBounds::overrunBy(const Access& access) const {
    const Site& site = m_group->actorsSite();
    const llvm::Value* pointer = m_group->actsAsOne() || site.role == Site::Role::Call
                                     ? nullptr
                                     : pointerBehind(*site.instruction, access);
    if (pointer == nullptr)
        return std::nullopt;
    const Bounds bounds = boundsOf(m_group->actor(), pointer);
    for (const Extent& array : {bounds.subscripted, bounds.member}) {
        if (!array.allows(access.address, access.size))
            return array;
    }
    return std::nullopt;
}

} // namespace stillframe::cl
