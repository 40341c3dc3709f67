// Reads and changes the tokens of Direct3D 9's vertex shaders, and has the player's pixel shaders.
#pragma once

#include "wrappers/d3d/backend/shaders/container.h"

#include <d3d9.h>

namespace stillframe::d3d {

// A value that a vertex shader takes or gives.
struct Value9 {
    std::uint32_t usage = 0; // a D3DDECLUSAGE
    std::uint32_t index = 0;
    std::uint32_t place = 0; // its register's type and number, as a token has them
    std::uint32_t mask = 15;
    bool clamped = false; // to 0..1, on leaving the shader
};

// Such as TEXCOORD1
std::string usageName(std::uint32_t usage, std::uint32_t index);

class VertexShader9 {
public:
    // Throws NoMesh if it cannot be changed.
    explicit VertexShader9(ByteView code);

    std::uint32_t model() const { return D3DSHADER_VERSION_MAJOR(m_version); }
    const std::vector<Value9>& inputs() const { return m_inputs; }
    // The position comes first.
    const std::vector<Value9>& outputs() const { return m_outputs; }
    // One that the shader does not take.
    const Value9& spareInput() const { return m_spare; }

    // It takes its position from the spare input, and gives that output's register as TEXCOORD0.
    Tokens showing(const Value9& output) const;

private:
    void addInstruction(Tokens instruction);
    void noteOutput(std::uint32_t token);

    std::uint32_t m_version = 0;
    Tokens m_declarations; // but for those of outputs
    Tokens m_instructions;
    std::vector<Value9> m_inputs;
    std::vector<Value9> m_outputs;
    Value9 m_spare{D3DDECLUSAGE_TEXCOORD};
};

// Whether it discards any, or gives them a depth.
bool decidesFragments9(ByteView pixelCode);

inline const DWORD* dwords(const Tokens& tokens) {
    return reinterpret_cast<const DWORD*>(tokens.data());
}

// A vertex shader of model 3 needs a pixel shader of the same.
Tokens whitePixelCode9(std::uint32_t vertexModel);
// Writes TEXCOORD0.
Tokens passingPixelCode9(std::uint32_t vertexModel);

} // namespace stillframe::d3d
