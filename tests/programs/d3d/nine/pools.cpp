// Locks and copies in each pool, targets and queries.
#include "tests/programs/d3d/nine/device.h"

#include <cstring>

namespace scenes {
namespace {

// Each frame changes one row, or with a discard all.
Frame lockedTexture(int at, D3DPOOL pool, DWORD usage, DWORD flags) {
    IDirect3DTexture9* texture = makeTexture(8, pool, usage);
    return [=](int frame) {
        const bool whole = frame == 1 || flags == D3DLOCK_DISCARD;
        const RECT row{0, frame % 8, 8, frame % 8 + 1};
        D3DLOCKED_RECT locked;
        CHECK(texture->LockRect(0, &locked, whole ? nullptr : &row, flags));
        fill(locked, 8, noise(whole ? 64 : 8, frame + at));
        texture->UnlockRect(0);
        draw(tile(at), texture);
    };
}

// Each frame appends a quad, and draws those of the frames before too.
Frame lockedVertices(int at, D3DPOOL pool, DWORD usage) {
    const std::array<Quad, 8> none{};
    IDirect3DVertexBuffer9* buffer = makeVertices(none.data(), sizeof none, pool, usage);
    return [=](int frame) {
        const int slot = (frame - 1) % 8;
        Quad corners = tile(at, hue(frame));
        corners[0].x = corners[2].x += float(slot) / 40;
        const DWORD flags = slot == 0 ? D3DLOCK_DISCARD : D3DLOCK_NOOVERWRITE;
        void* memory = nullptr;
        CHECK(buffer->Lock(slot * sizeof(Quad), sizeof(Quad), &memory,
                           (usage & D3DUSAGE_DYNAMIC) != 0 ? flags : 0));
        std::memcpy(memory, corners.data(), sizeof corners);
        buffer->Unlock();
        device->SetTexture(0, nullptr);
        device->SetStreamSource(0, buffer, 0, sizeof(Vertex));
        for (int earlier = 0; earlier <= slot; ++earlier)
            CHECK(device->DrawPrimitive(D3DPT_TRIANGLESTRIP, earlier * 4, 2));
    };
}

// Textures that cannot be locked, filled by way of the other pools.
Frame uploads(int at) {
    IDirect3DTexture9* scratch = noiseTexture(4, 1, D3DPOOL_SCRATCH);
    IDirect3DTexture9* source = noiseTexture(4, 2, D3DPOOL_SYSTEMMEM);
    const std::array textures{makeTexture(4, D3DPOOL_DEFAULT), makeTexture(4, D3DPOOL_DEFAULT)};
    CHECK(device->UpdateTexture(source, textures[0]));
    return [=](int frame) {
        D3DLOCKED_RECT from;
        D3DLOCKED_RECT to;
        CHECK(scratch->LockRect(0, &from, nullptr, 0));
        fill(from, 4, noise(4, frame));
        CHECK(source->LockRect(0, &to, nullptr, 0));
        std::memcpy(to.pBits, from.pBits, 16);
        source->UnlockRect(0);
        scratch->UnlockRect(0);
        const RECT row{0, 0, 4, 1};
        const POINT place{0, frame % 4};
        CHECK(device->UpdateSurface(surfaceOf(source), &row, surfaceOf(textures[0]), &place));
        CHECK(device->UpdateTexture(source, textures[1]));
        draw(tile(at), textures[0]);
        draw(tile(at + 1), textures[1]);
    };
}

Frame otherShapes(int at) {
    IDirect3DTexture9* compressed = makeTexture(8, D3DPOOL_MANAGED, 0, D3DFMT_DXT1);
    IDirect3DCubeTexture9* cube = nullptr;
    IDirect3DVolumeTexture9* volume = nullptr;
    D3DLOCKED_RECT locked;
    CHECK(compressed->LockRect(0, &locked, nullptr, 0));
    fill(locked, 4,
         {0x07ffffe0, 0x11111111, 0x8410ffff, 0x44444444, 0x001ff800, 0x14141414, 0x07e0f81f,
          0x41414141});
    compressed->UnlockRect(0);
    CHECK(device->CreateCubeTexture(4, 1, 0, D3DFMT_A8R8G8B8, D3DPOOL_MANAGED, &cube, nullptr));
    CHECK(device->CreateVolumeTexture(4, 4, 2, 1, 0, D3DFMT_A8R8G8B8, D3DPOOL_MANAGED, &volume,
                                      nullptr));
    return [=](int frame) {
        draw(tile(at, hue(frame)), compressed);
        for (int face = 0; face < 6; ++face) {
            D3DLOCKED_RECT rect;
            CHECK(cube->LockRect(D3DCUBEMAP_FACES(face), 0, &rect, nullptr, 0));
            fill(rect, 4, noise(16, frame + face));
            cube->UnlockRect(D3DCUBEMAP_FACES(face), 0);
        }
        draw(tile(at + 1), cube);
        D3DLOCKED_BOX box;
        CHECK(volume->LockBox(0, &box, nullptr, 0));
        fill({box.RowPitch, box.pBits}, 4, noise(frame == 1 ? 16 : 4, frame));
        volume->UnlockBox(0);
        draw(tile(at + 2), volume);
    };
}

// Colour and depth build up over the frames, and are never cleared.
Frame targets(int at) {
    IDirect3DTexture9* trail = makeTexture(side, D3DPOOL_DEFAULT, D3DUSAGE_RENDERTARGET);
    IDirect3DSurface9* back = nullptr;
    IDirect3DQuery9* query = nullptr;
    CHECK(device->ColorFill(surfaceOf(trail), nullptr, 0xff406080));
    CHECK(device->GetRenderTarget(0, &back));
    CHECK(device->CreateQuery(D3DQUERYTYPE_OCCLUSION, &query));
    IDirect3DSurface9* depth = nullptr;
    CHECK(device->CreateDepthStencilSurface(side, side, D3DFMT_D24S8, D3DMULTISAMPLE_NONE, 0, FALSE,
                                            &depth, nullptr));
    device->SetDepthStencilSurface(depth);
    device->Clear(0, nullptr, D3DCLEAR_ZBUFFER, 0, 1, 0);
    device->SetDepthStencilSurface(nullptr);
    return [=](int frame) {
        const auto reach = float(frame % 9 * 14);
        device->SetRenderTarget(0, surfaceOf(trail));
        device->SetDepthStencilSurface(depth);
        draw(quad(0, 0, reach, side, reach / 200, hue(frame)));
        device->SetDepthStencilSurface(nullptr);
        device->SetRenderTarget(0, back);
        query->Issue(D3DISSUE_BEGIN);
        draw(tile(at), trail);
        query->Issue(D3DISSUE_END);
        DWORD passed = 0;
        while (query->GetData(&passed, sizeof passed, D3DGETDATA_FLUSH) == S_FALSE) {
        }
        expect(passed == tileSide * tileSide, "the samples of a tile");
        const RECT last{96, 96, 128, 128};
        CHECK(device->StretchRect(surfaceOf(trail), nullptr, back, &last, D3DTEXF_POINT));
    };
}

const Scene pools("pools", 13, []() -> Frame {
    const std::vector<Frame> parts{
        lockedTexture(0, D3DPOOL_MANAGED, 0, 0),
        lockedTexture(1, D3DPOOL_DEFAULT, D3DUSAGE_DYNAMIC, 0),
        lockedTexture(2, D3DPOOL_DEFAULT, D3DUSAGE_DYNAMIC, D3DLOCK_DISCARD),
        lockedVertices(3, D3DPOOL_MANAGED, 0),
        lockedVertices(4, D3DPOOL_SYSTEMMEM, 0),
        lockedVertices(5, D3DPOOL_DEFAULT, D3DUSAGE_WRITEONLY),
        lockedVertices(6, D3DPOOL_DEFAULT, D3DUSAGE_DYNAMIC | D3DUSAGE_WRITEONLY),
        uploads(7),
        otherShapes(9),
        targets(12)};
    return [=](int frame) {
        CHECK(device->Clear(0, nullptr, D3DCLEAR_TARGET, 0xff000000, 1, 0));
        for (const Frame& part : parts)
            part(frame);
    };
});

} // namespace
} // namespace scenes
