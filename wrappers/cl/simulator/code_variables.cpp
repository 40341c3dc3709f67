// The half of Code that is about variables and their types.
#include "wrappers/cl/simulator/code.h"

#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace stillframe::cl {
namespace {

namespace dwarf = llvm::dwarf;

Type numberType(const llvm::DIBasicType& basic) {
    const unsigned encoding = basic.getEncoding();
    const bool isSigned = encoding == dwarf::DW_ATE_signed || encoding == dwarf::DW_ATE_signed_char;
    std::string name = basic.getName().str();
    if (name.starts_with("unsigned "))
        name.replace(0, std::strlen("unsigned "), "u");
    return {encoding == dwarf::DW_ATE_float ? Type::Kind::Float
            : isSigned                      ? Type::Kind::Signed
                                            : Type::Kind::Unsigned,
            name, basic.getSizeInBits() / 8};
}

bool encloses(const llvm::DIScope* outer, const llvm::DIScope* inner) {
    for (; inner != nullptr; inner = inner->getScope()) {
        if (inner == outer)
            return true;
    }
    return false;
}

} // namespace

const Type* Code::typeOf(const llvm::DIType* described) {
    const auto [entry, fresh] = m_types.try_emplace(described);
    Type& type = entry->second;
    if (!fresh)
        return &type;
    type.name = described ? described->getName().str() : "void";
    if (const auto* basic = llvm::dyn_cast_or_null<llvm::DIBasicType>(described)) {
        type = numberType(*basic);
    } else if (const auto* derived = llvm::dyn_cast_or_null<llvm::DIDerivedType>(described)) {
        const std::string ownName = type.name;
        const Type* base = typeOf(derived->getBaseType());
        if (derived->getTag() != dwarf::DW_TAG_pointer_type) {
            type = *base;
            type.name = derived->getTag() == dwarf::DW_TAG_typedef ? ownName : base->name;
        } else if (base->name.starts_with("opencl_")) {
            type = {Type::Kind::Opaque, base->name.substr(std::strlen("opencl_")), 8};
        } else {
            const auto space = Space(derived->getDWARFAddressSpace().getValueOr(0) % 4);
            type = {Type::Kind::Pointer,
                    spaceName(space) + (' ' + base->name) + '*',
                    8,
                    base,
                    0,
                    space};
        }
    } else if (const auto* composite = llvm::dyn_cast_or_null<llvm::DICompositeType>(described)) {
        type.size = composite->getSizeInBits() / 8;
        if (composite->getTag() == dwarf::DW_TAG_enumeration_type) {
            type.kind = Type::Kind::Signed;
        } else if (composite->getTag() == dwarf::DW_TAG_array_type) {
            const Type* element = typeOf(composite->getBaseType());
            const std::string stem = element->name;
            std::string bounds;
            for (unsigned axis = composite->getElements().size(); axis-- > 0;) {
                const auto* bound = llvm::cast<llvm::DISubrange>(composite->getElements()[axis])
                                        ->getCount()
                                        .dyn_cast<llvm::ConstantInt*>();
                const std::size_t count =
                    bound ? std::max<std::int64_t>(bound->getSExtValue(), 0) : 0;
                bounds.insert(0, composite->isVector() ? std::to_string(count)
                                                       : '[' + std::to_string(count) + ']');
                element = &m_innerTypes.emplace_back(Type{
                    composite->isVector() ? Type::Kind::Vector : Type::Kind::Array, stem + bounds,
                    axis == 0 ? type.size : count * element->size, element, count});
            }
            type = *element;
        } else if (!composite->isForwardDecl()) {
            type.kind = Type::Kind::Struct;
            for (const llvm::DINode* node : composite->getElements()) {
                if (const auto* member = llvm::dyn_cast<llvm::DIDerivedType>(node))
                    type.members.push_back({member->getName().str(), typeOf(member->getBaseType()),
                                            member->getOffsetInBits() / 8});
            }
        }
    }
    return &type;
}

const Type& Code::parameterType(unsigned position) {
    const llvm::DISubprogram* described = m_kernel.getSubprogram();
    const bool known =
        described != nullptr && position + 1 < described->getType()->getTypeArray().size();
    return *typeOf(known ? described->getType()->getTypeArray()[position + 1] : nullptr);
}

std::vector<Declared> Code::variablesAt(const Site& site) {
    const llvm::Function& function = *site.instruction->getFunction();
    const llvm::DILocation* location = site.instruction->getDebugLoc();
    const llvm::DIScope* scope = location ? location->getScope() : function.getSubprogram();
    std::vector<Declared> visible;
    const auto add = [&](Declared variable) {
        std::erase_if(visible, [&](const Declared& outer) { return outer.name == variable.name; });
        visible.push_back(std::move(variable));
    };
    for (const Declared& shared : m_shared) {
        llvm::SmallVector<llvm::DIGlobalVariableExpression*, 1> described;
        llvm::cast<llvm::GlobalVariable>(shared.address)->getDebugInfo(described);
        const llvm::DIScope* home = described[0]->getVariable()->getScope();
        if (!llvm::isa_and_nonnull<llvm::DILocalScope>(home) || encloses(home, scope))
            add(shared);
    }
    for (auto next = llvm::inst_begin(function); &*next != site.instruction; ++next) {
        const auto* declaration = llvm::dyn_cast<llvm::DbgDeclareInst>(&*next);
        if (declaration && declaration->getAddress() &&
            encloses(declaration->getVariable()->getScope(), scope))
            add({declaration->getVariable()->getName().str(),
                 typeOf(declaration->getVariable()->getType()), declaration->getAddress(),
                 Space::Private});
    }
    return visible;
}

} // namespace stillframe::cl
