// Adds code to a module. It reports through a buffer at a known address, so that it needs no
// descriptor and no other layout. Any thread.
#pragma once

#include "player/shaders/spirv/reflection.h"

#include <functional>

namespace stillframe::spirv {

// A value of more numbers is not recorded.
constexpr std::size_t mostScalars = 256;

class Editor {
public:
    using Body = std::function<void()>;

    Editor(const Module& original, std::uint64_t bufferAddress);

    Words finish();

    // Each runs the body, whose code goes to that place.
    void before(std::size_t position, const Body& body);
    void instead(std::size_t position, const Body& body);
    // Around the entry point. A shader that discards does not come to the second.
    void atStart(const Body& body);
    void atEnd(const Body& body);
    // Its body gets the parameters.
    Id function(const std::vector<Id>& types, const std::function<void(const Words&)>& body);

    void setMode(spv::ExecutionMode mode, bool on);
    Id type(spv::Op op, const Words& operands = {});
    Id uintType() { return type(spv::OpTypeInt, {32, 0}); }
    Id floatType() { return type(spv::OpTypeFloat, {32}); }
    Id boolType() { return type(spv::OpTypeBool); }
    Id uintsType(std::uint32_t count) { return type(spv::OpTypeVector, {uintType(), count}); }
    Id word(std::uint32_t value);
    Id zero(Id type);
    // A private one starts as zero.
    Id variable(spv::StorageClass storage, Id type);
    void decorate(Id id, spv::Decoration which, const Words& operands = {});

    // These write code.
    void add(Instruction one) { m_code->push_back(std::move(one)); }
    void statement(spv::Op op, const Words& operands = {}) { add({op, 0, 0, operands}); }
    Id value(spv::Op op, Id type, const Words& operands);
    Id number(spv::Op op, Id a, Id b) { return value(op, uintType(), {a, b}); }
    Id truth(spv::Op op, const Words& operands) { return value(op, boolType(), operands); }
    Id choose(Id condition, Id yes, Id no) {
        return value(spv::OpSelect, uintType(), {condition, yes, no});
    }
    Id atMost(Id value, std::uint32_t limit);
    Id load(Id pointer, Id type) { return value(spv::OpLoad, type, {pointer}); }
    void call(Id function, Words arguments = {});
    void when(Id condition, const Body& body);
    // As uints, in the order of tracing::takeScalars. None if it has too many.
    Words wordsOf(Id value, Id type);
    Words wordsOfVariable(Id pointer);
    Words builtIn(spv::BuiltIn which);
    Id anyNotFinite(const Words& floats);

    // Of the buffer. A row is four words.
    Id countUp(Id word);
    Id loadWord(Id index);
    void storeWord(Id index, Id value);
    void storeRow(Id index, std::span<const Id> values);

    const Module& module;

private:
    using Code = std::vector<Instruction>;

    void into(Code& code, const Body& body);
    Id declare(spv::Op op, Id type, const Words& operands);
    void require(spv::Capability capability, const char* extension = nullptr);
    Id placeIn(Id element, std::uint32_t stride, Id index);
    void flatten(Id value, const Instruction& type, Words& into);
    void rewrite(Instruction one, Id start, Code& into) const;

    std::uint64_t m_address;
    Id m_bound;
    Code* m_code = nullptr;
    std::map<std::size_t, Code> m_before;
    std::map<std::size_t, Code> m_instead;
    Code m_start, m_end, m_capabilities, m_extensions, m_decorations, m_globals, m_functions;
    Words m_interface;
    std::map<spv::ExecutionMode, bool> m_modes;
    std::map<std::tuple<spv::Op, Id, Words>, Id> m_declared;
    std::map<spv::BuiltIn, std::pair<Id, Id>> m_builtIns; // the variable, and its type
    std::map<Id, Id> m_blocks;                            // pointers to the buffer, by element
};

} // namespace stillframe::spirv
