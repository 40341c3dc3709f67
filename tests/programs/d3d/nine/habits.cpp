// What games do that drivers forgive, or do for them.
#include "tests/programs/d3d/nine/device.h"

#include <cstring>

namespace scenes {
namespace {

// Drawn so small that only a generated level is read.
Frame automaticMips(int at, D3DPOOL pool, DWORD usage) {
    constexpr UINT size = 128;
    IDirect3DTexture9* texture =
        makeTexture(size, pool, usage | D3DUSAGE_AUTOGENMIPMAP, D3DFMT_A8R8G8B8, 0);
    D3DLOCKED_RECT locked;
    CHECK(texture->LockRect(0, &locked, nullptr, 0));
    fill(locked, size, noise(size * size, at));
    texture->UnlockRect(0);
    return [=](int) {
        device->SetSamplerState(0, D3DSAMP_MIPFILTER, D3DTEXF_POINT);
        draw(tile(at), texture);
        device->SetSamplerState(0, D3DSAMP_MIPFILTER, D3DTEXF_NONE);
    };
}

// The blocks are written end to end, whatever pitch is reported.
Frame vendorBlocks(int at, char channels, bool eachFrame) {
    IDirect3DTexture9* texture =
        makeTexture(16, D3DPOOL_MANAGED, 0, D3DFORMAT(MAKEFOURCC('A', 'T', 'I', channels)));
    return [=](int frame) {
        if (frame == 1 || eachFrame) {
            const Texels blocks = noise(channels == '1' ? 32 : 64, at + frame);
            D3DLOCKED_RECT locked;
            CHECK(texture->LockRect(0, &locked, nullptr, 0));
            std::memcpy(locked.pBits, blocks.data(), blocks.size() * sizeof blocks[0]);
            texture->UnlockRect(0);
        }
        draw(tile(at), texture);
    };
}

// One vertex is locked, and four are written.
Frame shortLock(int at, D3DPOOL pool, DWORD usage) {
    const Quad none{};
    IDirect3DVertexBuffer9* buffer = makeVertices(none.data(), sizeof none, pool, usage);
    return [=](int frame) {
        const Quad corners = tile(at, hue(frame));
        void* memory = nullptr;
        CHECK(buffer->Lock(0, sizeof(Vertex), &memory,
                           (usage & D3DUSAGE_DYNAMIC) != 0 ? D3DLOCK_DISCARD : 0));
        std::memcpy(memory, corners.data(), sizeof corners);
        buffer->Unlock();
        device->SetTexture(0, nullptr);
        device->SetStreamSource(0, buffer, 0, sizeof(Vertex));
        CHECK(device->DrawPrimitive(D3DPT_TRIANGLESTRIP, 0, 2));
    };
}

// Each is filled long before the frame that first draws it.
Frame notYetUploaded(int at) {
    std::array<IDirect3DTexture9*, 16> textures{};
    for (std::uint32_t seed = 0; seed < textures.size(); ++seed)
        textures[seed] = noiseTexture(8, seed);
    return [=](int frame) { draw(tile(at), textures[frame % textures.size()]); };
}

const Scene habits("habits", 8, []() -> Frame {
    const std::vector<Frame> parts{
        automaticMips(0, D3DPOOL_MANAGED, 0),
        automaticMips(1, D3DPOOL_DEFAULT, D3DUSAGE_DYNAMIC),
        vendorBlocks(2, '1', false),
        vendorBlocks(3, '2', false),
        vendorBlocks(4, '2', true),
        shortLock(5, D3DPOOL_SYSTEMMEM, 0),
        shortLock(6, D3DPOOL_DEFAULT, D3DUSAGE_DYNAMIC | D3DUSAGE_WRITEONLY),
        notYetUploaded(7)};
    return [=](int frame) {
        CHECK(device->Clear(0, nullptr, D3DCLEAR_TARGET | D3DCLEAR_ZBUFFER, 0xff000000, 1, 0));
        for (const Frame& part : parts)
            part(frame);
    };
});

} // namespace
} // namespace scenes
