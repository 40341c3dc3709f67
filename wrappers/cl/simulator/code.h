// What the compiled kernel says about its source: where each instruction stands, and which
// variables there are. Made once, then only read.
#pragma once

#include "wrappers/cl/protocol/kernel_data.h"
#include "wrappers/cl/simulator/types.h"

#include <deque>
#include <map>
#include <unordered_map>

namespace llvm {
class DIType;
class Function;
class Instruction;
class Value;
} // namespace llvm

namespace stillframe::cl {

struct Site {
    enum class Role : std::uint8_t { Plain, Call, Return, Division };

    const llvm::Instruction* instruction = nullptr;
    std::uint32_t id = 0; // from 1
    protocol::SourceLine place;
    Role role = Role::Plain;
    bool stops = false;       // a statement may begin here
    bool repeatsLine = false; // it turns a loop that lies on one line
};

struct Declared {
    std::string name;
    const Type* type;
    const llvm::Value* address;
    Space space;
};

class Code {
public:
    // Throws Unsupported for all that the simulator would stumble over.
    Code(const llvm::Function& kernel, std::vector<protocol::KernelFile>& files);

    const Site& siteOf(const llvm::Instruction* instruction) const {
        return *m_byInstruction.at(instruction);
    }
    const Site& site(std::uint32_t id) const { return m_sites[id - 1]; }
    const std::deque<Site>& sites() const { return m_sites; }
    static std::string functionOf(const Site& site);

    // In the order of their declaration, without those that an inner one hides.
    std::vector<Declared> variablesAt(const Site& site);
    // Those outside private memory that the kernel uses, wherever they are declared.
    const std::vector<Declared>& sharedVariables() const { return m_shared; }
    const Type& parameterType(unsigned position);

private:
    void addFunction(const llvm::Function& function, std::vector<protocol::KernelFile>& files);
    const Type* typeOf(const llvm::DIType* described);

    const llvm::Function& m_kernel;
    std::deque<Site> m_sites;
    std::unordered_map<const llvm::Instruction*, Site*> m_byInstruction;
    std::map<const llvm::DIType*, Type> m_types;
    std::deque<Type> m_innerTypes; // the rows of arrays of several dimensions
    std::vector<Declared> m_shared;
};

} // namespace stillframe::cl
