// How many of each thing a device of Direct3D 9 has. Constants.
#pragma once

#include <d3d9.h>

#include <array>

namespace stillframe::d3d {

constexpr DWORD textureStages9 = 8;
constexpr UINT streams9 = 16;
constexpr DWORD clipPlanes9 = 6;
constexpr DWORD shownLights9 = 64; // a light may have any number
constexpr UINT vertexConstants9 = 256;
constexpr UINT pixelConstants9 = 224;
constexpr UINT wholeConstants9 = 16; // of integers, and of booleans
constexpr std::array<D3DRENDERSTATETYPE, 4> colorMasks9{
    D3DRS_COLORWRITEENABLE, D3DRS_COLORWRITEENABLE1, D3DRS_COLORWRITEENABLE2,
    D3DRS_COLORWRITEENABLE3};
constexpr std::array<DWORD, 20> samplers9{0,
                                          1,
                                          2,
                                          3,
                                          4,
                                          5,
                                          6,
                                          7,
                                          8,
                                          9,
                                          10,
                                          11,
                                          12,
                                          13,
                                          14,
                                          15,
                                          D3DVERTEXTEXTURESAMPLER0,
                                          D3DVERTEXTEXTURESAMPLER1,
                                          D3DVERTEXTEXTURESAMPLER2,
                                          D3DVERTEXTEXTURESAMPLER3};

} // namespace stillframe::d3d
