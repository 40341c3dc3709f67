// One device of Direct3D 9, and quads of fixed function.
#pragma once

#include "tests/programs/d3d/scene.h"

#include <d3d9.h>

#include <array>

namespace scenes {

struct Vertex {
    static constexpr DWORD format = D3DFVF_XYZ | D3DFVF_DIFFUSE | D3DFVF_TEX1;
    float x, y, z;
    D3DCOLOR color;
    float u, v;
};
using Quad = std::array<Vertex, 4>;

inline IDirect3DDevice9* device;
inline D3DPRESENT_PARAMETERS presenting;

// A strip, from pixels.
Quad quad(float left, float top, float right, float bottom, float depth = 0.5,
          D3DCOLOR color = ~0U);
Quad tile(int number, D3DCOLOR color = ~0U);
void draw(const Quad& corners, IDirect3DBaseTexture9* texture = nullptr);
void bindUsual();
void clear();
// Changes with each frame.
D3DCOLOR hue(int frame);

IDirect3DTexture9* makeTexture(UINT size, D3DPOOL pool = D3DPOOL_MANAGED, DWORD usage = 0,
                               D3DFORMAT format = D3DFMT_A8R8G8B8, UINT levels = 1);
IDirect3DSurface9* surfaceOf(IDirect3DTexture9* texture); // keeps no reference
void fill(const D3DLOCKED_RECT& locked, UINT rowTexels, const Texels& texels);
IDirect3DTexture9* noiseTexture(UINT size, std::uint32_t seed, D3DPOOL pool = D3DPOOL_MANAGED);
IDirect3DVertexBuffer9* makeVertices(const void* data, UINT size, D3DPOOL pool = D3DPOOL_MANAGED,
                                     DWORD usage = 0);

} // namespace scenes
