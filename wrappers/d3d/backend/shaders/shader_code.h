// What can be learnt from a shader's bytecode, and how to make more of it.
#pragma once

#include "wrappers/d3d/replay/objects.h"

namespace stillframe::d3d {

// A constant with no members.
struct ShaderVariable {
    std::string block; // the constant buffer's name
    std::string name;
    std::string type;
    char kind = 'f';                    // f, d, i, u or b
    std::uint32_t bank = 0;             // the buffer's slot; or Direct3D 9's set of registers
    std::vector<std::uint32_t> offsets; // of each component, in bytes
};

// Direct3D 9's sets of registers, as its constant table numbers them.
enum Bank9 : std::uint32_t { BooleanBank, IntegerBank, FloatBank };

struct ShaderNames {
    bool known = false; // false if they were stripped
    std::vector<ShaderVariable> variables;
    std::map<std::string, std::string> slots; // t0, s1, b2 or u3 to its name
};

// That of an experiment, if the shader is replaced.
ByteView codeOf(const Object& shader);
// Empty if that is null, or no shader of the capture's.
ByteView codeOf(Objects& objects, IUnknown* shader);
const ShaderNames& namesIn(ByteView code);
// A whole register, for a shader without names.
ShaderVariable registerVariable(std::string name, char kind, std::uint32_t bank,
                                std::uint32_t number);
// The values, from the bytes of the variable's bank.
std::string valueText(const ShaderVariable& variable, ByteView bank);

// These throw BadRequest with the compiler's words.
std::string disassemble(ByteView code);
// HLSL with a function `main`; or else Direct3D 9's assembly.
Bytes compileShader(const std::string& source, const std::string& profile);

// Zero where the bytes end too soon.
template <class T>
T storedAt(ByteView bytes, std::size_t offset) {
    T value{};
    if (offset + sizeof value <= bytes.size())
        std::memcpy(&value, &bytes[offset], sizeof value);
    return value;
}

bool isContainer(ByteView code);
bool isAssembly(const std::string& source);
// Such as 4_0.
std::string shaderModelOf(ByteView code);

} // namespace stillframe::d3d
