// The constant registers of Direct3D 9's two stages.
#pragma once

#include "wrappers/d3d/backend/shaders/shader_code.h"

#include <d3d9.h>

namespace stillframe::d3d {

// What fixed function has for constants.
const std::array<D3DTRANSFORMSTATETYPE, 4> shownTransforms9{D3DTS_WORLD, D3DTS_VIEW,
                                                            D3DTS_PROJECTION, D3DTS_TEXTURE0};

// Such as c0, for a shader without names.
std::vector<ShaderVariable> registers9(protocol::StageId stage, Bank9 bank);

// All of one bank.
Bytes readConstants9(IDirect3DDevice9* device, protocol::StageId stage, Bank9 bank);
void writeConstants9(IDirect3DDevice9* device, protocol::StageId stage, Bank9 bank, ByteView bytes);

} // namespace stillframe::d3d
