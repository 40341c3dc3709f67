// Writes to managed textures that the runtime is not told of, or may overlook.
#include "tests/programs/d3d/nine/device.h"

#include <cstdio>
#include <cstring>

namespace scenes {
namespace {

constexpr UINT laggingSide = 8;

void scribble(const D3DLOCKED_RECT& locked, UINT rows, std::uint32_t seed) {
    std::memcpy(locked.pBits, noise(locked.Pitch * rows, seed).data(), locked.Pitch * rows);
}

void scribble(IDirect3DTexture9* texture, UINT mip, DWORD flags, std::uint32_t seed) {
    D3DSURFACE_DESC desc;
    D3DLOCKED_RECT locked;
    CHECK(texture->GetLevelDesc(mip, &desc));
    CHECK(texture->LockRect(mip, &locked, nullptr, flags));
    scribble(locked, desc.Height, seed);
    texture->UnlockRect(mip);
}

Frame painted(int at) {
    IDirect3DTexture9* texture = makeTexture(laggingSide, D3DPOOL_MANAGED, 0, D3DFMT_X8R8G8B8);
    scribble(texture, 0, 0, at);
    return [=](int frame) {
        HDC context = nullptr;
        CHECK(surfaceOf(texture)->GetDC(&context));
        SetPixel(context, frame % laggingSide, 1, RGB(255, frame, 0));
        CHECK(surfaceOf(texture)->ReleaseDC(context));
        draw(tile(at), texture);
    };
}

// All of it is written, and one row is marked: before the first draw, and between the two.
Frame partlyMarked(int at, D3DFORMAT format, UINT size = laggingSide) {
    IDirect3DTexture9* texture = makeTexture(size, D3DPOOL_MANAGED, 0, format);
    scribble(texture, 0, 0, at);
    return [=](int frame) {
        for (const int turn : {0, 1}) {
            const LONG top = (frame * 2 + turn) % 7 * LONG(size) / 8;
            const RECT row{0, top, LONG(size), top + LONG(size) / 8};
            scribble(texture, 0, D3DLOCK_NO_DIRTY_UPDATE, frame * 2 + turn);
            CHECK(texture->AddDirtyRect(&row));
            draw(tile(at + turn), texture);
        }
    };
}

Frame laterMip(int at) {
    IDirect3DTexture9* texture = makeTexture(64, D3DPOOL_MANAGED, 0, D3DFMT_X8R8G8B8, 2);
    scribble(texture, 0, 0, 1);
    scribble(texture, 1, 0, 2);
    return [=](int frame) {
        scribble(texture, 1, 0, frame);
        device->SetSamplerState(0, D3DSAMP_MIPFILTER, D3DTEXF_POINT);
        draw(tile(at), texture);
        device->SetSamplerState(0, D3DSAMP_MIPFILTER, D3DTEXF_NONE);
    };
}

// Two coordinates become three, so that the quad looks along that axis of a cube, or into a volume.
void drawThrough(int at, IDirect3DBaseTexture9* texture, const D3DMATRIX& coordinates) {
    device->SetTransform(D3DTS_TEXTURE0, &coordinates);
    device->SetTextureStageState(0, D3DTSS_TEXTURETRANSFORMFLAGS, D3DTTFF_COUNT3);
    draw(tile(at), texture);
    device->SetTextureStageState(0, D3DTSS_TEXTURETRANSFORMFLAGS, D3DTTFF_DISABLE);
}

Frame cubeFaces(int at) {
    IDirect3DCubeTexture9* cube = nullptr;
    CHECK(device->CreateCubeTexture(laggingSide, 1, 0, D3DFMT_X8R8G8B8, D3DPOOL_MANAGED, &cube,
                                    nullptr));
    return [=](int frame) {
        for (int face = frame == 1 ? 0 : 1; face < 6; ++face) {
            D3DLOCKED_RECT locked;
            CHECK(cube->LockRect(D3DCUBEMAP_FACES(face), 0, &locked, nullptr, 0));
            scribble(locked, laggingSide, frame * 6 + face);
            cube->UnlockRect(D3DCUBEMAP_FACES(face), 0);
        }
        // Each is wide enough to show the four faces around it too.
        for (const int turn : {0, 1})
            drawThrough(at + turn, cube,
                        {{{4.1F, 0, 0, 0, 0, 4.3F, 0, 0, -2, -2, turn ? -1.0F : 1.0F}}});
    };
}

Frame unmarkedVolume(int at) {
    IDirect3DVolumeTexture9* volume = nullptr;
    CHECK(device->CreateVolumeTexture(4, 4, 4, 1, 0, D3DFMT_X8R8G8B8, D3DPOOL_MANAGED, &volume,
                                      nullptr));
    return [=](int frame) {
        D3DLOCKED_BOX locked;
        CHECK(volume->LockBox(0, &locked, nullptr, frame == 1 ? 0 : D3DLOCK_NO_DIRTY_UPDATE));
        scribble({locked.SlicePitch, locked.pBits}, 4, frame);
        volume->UnlockBox(0);
        drawThrough(at, volume, {{{1, 0, 0.9F, 0, 0, 1}}});
    };
}

// The count must be that of the program's own draw.
Frame counted(int at) {
    IDirect3DTexture9* texture = noiseTexture(laggingSide, at);
    IDirect3DQuery9* query = nullptr;
    CHECK(device->CreateQuery(D3DQUERYTYPE_OCCLUSION, &query));
    return [=](int frame) {
        scribble(texture, 0, D3DLOCK_NO_DIRTY_UPDATE, frame);
        CHECK(texture->AddDirtyRect(nullptr));
        query->Issue(D3DISSUE_BEGIN);
        draw(tile(at), texture);
        query->Issue(D3DISSUE_END);
        DWORD samples = 0;
        while (query->GetData(&samples, sizeof samples, D3DGETDATA_FLUSH) == S_FALSE) {
        }
        std::printf("%lu samples\n", samples);
    };
}

const Scene lagging("lagging", 0, []() -> Frame {
    const std::vector<Frame> parts{painted(0),
                                   partlyMarked(1, D3DFMT_A8R8G8B8, 512),
                                   partlyMarked(3, D3DFMT_R5G6B5),
                                   partlyMarked(5, D3DFMT_A8L8),
                                   partlyMarked(7, D3DFMT_V8U8),
                                   partlyMarked(9, D3DFMT_G16R16F),
                                   laterMip(11),
                                   cubeFaces(12),
                                   unmarkedVolume(14),
                                   counted(15)};
    return [=](int frame) {
        CHECK(device->Clear(0, nullptr, D3DCLEAR_TARGET | D3DCLEAR_ZBUFFER, 0xff000000, 1, 0));
        for (const Frame& part : parts)
            part(frame);
    };
});

} // namespace
} // namespace scenes
