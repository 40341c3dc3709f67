#include "wrappers/d3d/capture/snapshot/snapshot.h"
#include "wrappers/d3d/contents/parts9.h"

#include <d3d9.h>

namespace stillframe::d3d {
namespace {

Com<IDirect3DDevice9> deviceOf9(const auto& object) {
    Com<IDirect3DDevice9> device;
    object->GetDevice(device.put());
    return device;
}

void writeTexture9(IDirect3DBaseTexture9* texture, const CallWriter& out) {
    const auto device = deviceOf9(texture);
    const UINT mips = texture->GetLevelCount();
    const Com<IUnknown> top = partOf(texture, 0);
    const D3DSURFACE_DESC flat = topLevelOf(texture);
    if (const auto volume = as<IDirect3DVolume9>(top)) {
        D3DVOLUME_DESC desc{};
        volume->GetDesc(&desc);
        out.add(Id::IDirect3DDevice9_CreateVolumeTexture, device.get(), desc.Width, desc.Height,
                desc.Depth, mips, desc.Usage, desc.Format, desc.Pool, &texture, nullptr);
    } else if (texture->GetType() == D3DRTYPE_TEXTURE) {
        out.add(Id::IDirect3DDevice9_CreateTexture, device.get(), flat.Width, flat.Height, mips,
                flat.Usage, flat.Format, flat.Pool, &texture, nullptr);
    } else {
        out.add(Id::IDirect3DDevice9_CreateCubeTexture, device.get(), flat.Width, mips, flat.Usage,
                flat.Format, flat.Pool, &texture, nullptr);
    }
    const Id setLod = texture->GetType() == D3DRTYPE_TEXTURE ? Id::IDirect3DTexture9_SetLOD
                      : texture->GetType() == D3DRTYPE_CUBETEXTURE
                          ? Id::IDirect3DCubeTexture9_SetLOD
                          : Id::IDirect3DVolumeTexture9_SetLOD;
    out.add(setLod, texture, texture->GetLOD());
    if ((flat.Usage & D3DUSAGE_AUTOGENMIPMAP) != 0)
        out.add(texture->GetType() == D3DRTYPE_TEXTURE
                    ? Id::IDirect3DTexture9_SetAutoGenFilterType
                    : Id::IDirect3DCubeTexture9_SetAutoGenFilterType,
                texture, texture->GetAutoGenFilterType());
}

// A back buffer becomes a plain render target, since the player shows no window.
void writeSurface9(IDirect3DSurface9* surface, const CallWriter& out) {
    const Part part = wholeOf(surface);
    if (const auto cube = as<IDirect3DCubeTexture9>(part.resource))
        return out.add(Id::IDirect3DCubeTexture9_GetCubeMapSurface, cube.get(),
                       part.subresource / cube->GetLevelCount(),
                       part.subresource % cube->GetLevelCount(), &surface);
    if (const auto flat = as<IDirect3DTexture9>(part.resource))
        return out.add(Id::IDirect3DTexture9_GetSurfaceLevel, flat.get(), part.subresource,
                       &surface);
    const auto device = deviceOf9(surface);
    D3DSURFACE_DESC desc{};
    surface->GetDesc(&desc);
    if ((desc.Usage & (D3DUSAGE_RENDERTARGET | D3DUSAGE_DEPTHSTENCIL)) == 0)
        return out.add(Id::IDirect3DDevice9_CreateOffscreenPlainSurface, device.get(), desc.Width,
                       desc.Height, desc.Format, desc.Pool, &surface, nullptr);
    out.add((desc.Usage & D3DUSAGE_RENDERTARGET) != 0
                ? Id::IDirect3DDevice9_CreateRenderTarget
                : Id::IDirect3DDevice9_CreateDepthStencilSurface,
            device.get(), desc.Width, desc.Height, desc.Format, desc.MultiSampleType,
            desc.MultiSampleQuality, FALSE, &surface, nullptr);
}

void writeShader9(Id create, const auto& shader, const CallWriter& out) {
    UINT size = 0;
    shader->GetFunction(nullptr, &size);
    Bytes code(size);
    shader->GetFunction(code.data(), &size);
    out.add(create, deviceOf9(shader).get(), code.data(), shader.address());
}

} // namespace

bool writeObject9(IUnknown* object, const CallWriter& out) {
    if (const auto device = as<IDirect3DDevice9>(object)) {
        D3DDEVICE_CREATION_PARAMETERS creation{};
        device->GetCreationParameters(&creation);
        out.add(Id::Stillframe_CreateDevice9, nullptr, BOOL(bool(as<IDirect3DDevice9Ex>(object))),
                creation.BehaviorFlags, &object);
    } else if (const auto texture = as<IDirect3DBaseTexture9>(object)) {
        writeTexture9(texture, out);
    } else if (const auto surface = as<IDirect3DSurface9>(object)) {
        writeSurface9(surface, out);
    } else if (const auto vertices = as<IDirect3DVertexBuffer9>(object)) {
        D3DVERTEXBUFFER_DESC desc{};
        vertices->GetDesc(&desc);
        out.add(Id::IDirect3DDevice9_CreateVertexBuffer, deviceOf9(vertices).get(), desc.Size,
                desc.Usage, desc.FVF, desc.Pool, &object, nullptr);
    } else if (const auto indices = as<IDirect3DIndexBuffer9>(object)) {
        D3DINDEXBUFFER_DESC desc{};
        indices->GetDesc(&desc);
        out.add(Id::IDirect3DDevice9_CreateIndexBuffer, deviceOf9(indices).get(), desc.Size,
                desc.Usage, desc.Format, desc.Pool, &object, nullptr);
    } else if (const auto declaration = as<IDirect3DVertexDeclaration9>(object)) {
        D3DVERTEXELEMENT9 elements[MAXD3DDECLLENGTH + 1];
        UINT count = 0;
        declaration->GetDeclaration(elements, &count);
        out.add(Id::IDirect3DDevice9_CreateVertexDeclaration, deviceOf9(declaration).get(),
                &elements[0], &object);
    } else if (const auto vertexShader = as<IDirect3DVertexShader9>(object)) {
        writeShader9(Id::IDirect3DDevice9_CreateVertexShader, vertexShader, out);
    } else if (const auto pixelShader = as<IDirect3DPixelShader9>(object)) {
        writeShader9(Id::IDirect3DDevice9_CreatePixelShader, pixelShader, out);
    } else {
        return false;
    }
    return true;
}

} // namespace stillframe::d3d
