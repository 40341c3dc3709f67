// The half of Code that is about instructions.
#include "wrappers/cl/simulator/code.h"

#include "wrappers/cl/simulator/compiler.h"
#include "wrappers/cl/simulator/oclgrind.h"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

namespace stillframe::cl {
namespace {

using llvm::Instruction;

constexpr unsigned genericSpace = 4;
constexpr std::size_t mostObstaclesTold = 10;

std::string plainName(const llvm::Function& function) {
    llvm::StringRef name = function.getName();
    std::size_t length = 0;
    return (name.consume_front("_Z") && !name.consumeInteger(10, length) ? name.take_front(length)
                                                                         : name)
        .str();
}

bool isSimulated(const std::string& builtin) {
    return oclgrind::workItemBuiltins.contains(builtin) ||
           std::ranges::any_of(oclgrind::workItemPrefixBuiltins,
                               [&](const auto& one) { return builtin.starts_with(one.first); });
}

// Empty if the simulator can run it.
std::string obstacleIn(const Instruction& instruction) {
    if (const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction)) {
        const llvm::Function* callee = call->getCalledFunction();
        if (callee == nullptr)
            return call->isInlineAsm()
                       ? "inline assembly"
                       : "a call through a block, or of a function without a prototype";
        if (callee->isDeclaration() && !isSimulated(plainName(*callee)))
            return withFeature("the function " + plainName(*callee));
    }
    const llvm::Type* type = instruction.getType();
    if (llvm::isa<llvm::AddrSpaceCastInst>(instruction) ||
        (type->isPointerTy() && type->getPointerAddressSpace() == genericSpace))
        return "generic pointers";
    if (type->getScalarType()->isHalfTy())
        return "half-precision arithmetic";
    return instruction.isAtomic() ? "C11 atomics" : "";
}

// Most jumps stand at a brace or at the head of their loop, where nothing happens.
bool isWrittenJump(const Site& site, const std::vector<protocol::KernelFile>& files,
                   std::map<std::uint32_t, std::vector<std::string>>& lines) {
    std::vector<std::string>& text = lines[site.place.file];
    if (text.empty()) {
        std::istringstream stream(files[site.place.file].text);
        while (std::getline(stream, text.emplace_back())) {
        }
    }
    const std::size_t column = site.instruction->getDebugLoc().getCol();
    if (site.place.line > text.size() || column - 1 >= text[site.place.line - 1].size())
        return false;
    const std::string_view rest = std::string_view(text[site.place.line - 1]).substr(column - 1);
    return rest.starts_with("break") || rest.starts_with("continue") ||
           rest.starts_with("return") || rest.starts_with("goto");
}

Site::Role roleOf(const Instruction& instruction) {
    if (const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction))
        return call->getCalledFunction() && !call->getCalledFunction()->isDeclaration()
                   ? Site::Role::Call
                   : Site::Role::Plain;
    return llvm::isa<llvm::ReturnInst>(instruction) ? Site::Role::Return
           : instruction.isIntDivRem()              ? Site::Role::Division
                                                    : Site::Role::Plain;
}

} // namespace

Code::Code(const llvm::Function& kernel, std::vector<protocol::KernelFile>& files)
    : m_kernel(kernel) {
    addFunction(kernel, files);
    // The list grows as calls are found.
    for (std::size_t at = 0; at < m_sites.size(); ++at) { // NOLINT(modernize-loop-convert)
        if (m_sites[at].role == Site::Role::Call)
            addFunction(*llvm::cast<llvm::CallInst>(m_sites[at].instruction)->getCalledFunction(),
                        files);
    }
    std::map<std::string, protocol::SourceLine> firstUses;
    std::map<std::uint32_t, std::vector<std::string>> lines;
    for (Site& site : m_sites) {
        if (const std::string feature = obstacleIn(*site.instruction);
            !feature.empty() && firstUses[feature].line == 0)
            firstUses[feature] = site.place;
        const auto* branch = llvm::dyn_cast<llvm::BranchInst>(site.instruction);
        if (site.stops && branch && branch->isUnconditional())
            site.stops = isWrittenJump(site, files, lines);
    }
    Unsupported unsupported;
    for (const auto& [feature, place] : firstUses)
        unsupported.obstacles.push_back({feature, place});
    std::ranges::sort(unsupported.obstacles, {}, &protocol::Obstacle::place);
    unsupported.obstacles.resize(std::min(firstUses.size(), mostObstaclesTold));
    if (!firstUses.empty())
        throw unsupported; // NOLINT(misc-throw-by-value-catch-by-reference)
    for (const llvm::GlobalVariable& variable : kernel.getParent()->globals()) {
        llvm::SmallVector<llvm::DIGlobalVariableExpression*, 1> described;
        variable.getDebugInfo(described);
        if (!described.empty() && !described[0]->getVariable()->getName().empty())
            m_shared.push_back({described[0]->getVariable()->getName().str(),
                                typeOf(described[0]->getVariable()->getType()), &variable,
                                Space(variable.getAddressSpace())});
    }
    // The local arrays of the program's other kernels are not this one's.
    std::erase_if(m_shared, [&](const Declared& one) {
        return one.space == Space::Local &&
               !one.address->getName().startswith(kernel.getName().str() + '.');
    });
}

void Code::addFunction(const llvm::Function& function, std::vector<protocol::KernelFile>& files) {
    if (m_byInstruction.contains(&*llvm::inst_begin(function)))
        return;
    for (const Instruction& instruction : llvm::instructions(function)) {
        Site& site = m_sites.emplace_back(Site{&instruction, std::uint32_t(m_sites.size() + 1)});
        site.role = roleOf(instruction);
        if (const llvm::DILocation* location = instruction.getDebugLoc();
            location && location->getLine() != 0)
            site.place = {fileNamed(files, location->getFilename()), location->getLine()};
        site.stops = site.place.line != 0 && !llvm::isa<llvm::DbgInfoIntrinsic>(instruction) &&
                     !llvm::isa<llvm::PHINode>(instruction);
        m_byInstruction[&instruction] = &site;
        for (unsigned at = 0; instruction.isTerminator() && at < instruction.getNumSuccessors();
             ++at) {
            if (const auto head = m_byInstruction.find(&instruction.getSuccessor(at)->front());
                head != m_byInstruction.end())
                site.repeatsLine = std::all_of(
                    m_sites.begin() + head->second->id - 1, m_sites.end(),
                    [&](const Site& one) { return !one.stops || one.place == site.place; });
        }
    }
}

std::string Code::functionOf(const Site& site) {
    return plainName(*site.instruction->getFunction());
}

} // namespace stillframe::cl
