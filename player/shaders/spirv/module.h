// A SPIR-V module as a list of instructions, of which one entry point is meant. Its words may be
// anyone's: what does not fit throws BadModule. Any thread.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <unordered_map>
#include <vector>

#define SPV_ENABLE_UTILITY_CODE
#include <spirv/unified1/spirv.hpp>

namespace stillframe::spirv {

using Id = std::uint32_t;
using Words = std::vector<std::uint32_t>;

class BadModule : public std::runtime_error {
public:
    explicit BadModule(const std::string& fault)
        : std::runtime_error("the shader's SPIR-V cannot be read: " + fault + '.') {}
};

struct Instruction {
    spv::Op op = spv::OpNop;
    Id type = 0;
    Id result = 0;
    Words operands; // after those two

    std::uint32_t operator[](std::size_t at) const;
    // The string that starts at that operand.
    std::string text(std::size_t at) const;
};

Words wordsOfText(std::string_view text);

class Module {
public:
    // `constants` has the words of specialization constants, by their ids.
    Module(std::span<const std::uint32_t> words, spv::ExecutionModel model,
           const std::string& entry, const std::map<std::uint32_t, Words>& constants = {});

    const Instruction& operator[](Id id) const;
    const Instruction& entry() const { return instructions[m_entry]; }
    spv::ExecutionModel model() const { return spv::ExecutionModel(entry()[0]); }
    bool hasMode(spv::ExecutionMode mode) const;

    // Empty if it has none.
    std::string nameOf(Id id, std::optional<std::uint32_t> member = {}) const;
    // Its first operand, or 0 for one that has none.
    std::optional<std::uint32_t> decoration(Id id, spv::Decoration which,
                                            std::optional<std::uint32_t> member = {}) const;
    std::optional<std::uint32_t> constant(Id id) const;
    // Of a pointer.
    Id pointee(Id pointer) const { return (*this)[(*this)[pointer].type][1]; }
    spv::StorageClass storageOf(Id pointer) const {
        return spv::StorageClass((*this)[(*this)[pointer].type][0]);
    }
    // The variable or the parameter that a pointer, an image or a sampler comes from.
    Id rootOf(Id id) const;
    // The positions of the instructions of each function that the entry point reaches.
    const std::vector<std::size_t>& body() const { return m_body; }

    std::uint32_t version = 0;
    Id bound = 0;
    std::vector<Instruction> instructions;

private:
    using Place = std::pair<Id, std::optional<std::uint32_t>>;

    void index(const Instruction& one, std::size_t position);
    void findBody();

    std::size_t m_entry = 0;
    std::unordered_map<Id, std::size_t> m_positions;
    std::map<Place, std::string> m_names;
    std::map<std::pair<Place, std::uint32_t>, std::uint32_t> m_decorations;
    std::vector<std::size_t> m_body;
};

bool isAccessChain(spv::Op op);
bool writesAtomically(spv::Op op);
bool discards(spv::Op op);

} // namespace stillframe::spirv
