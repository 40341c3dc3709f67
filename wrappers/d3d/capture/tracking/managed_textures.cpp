#include "wrappers/d3d/capture/tracking/managed_textures.h"

#include "wrappers/d3d/capture/mappings.h"
#include "wrappers/d3d/contents/parts9.h"

#include <atomic>

namespace stillframe::d3d {
namespace {

constexpr GUID writesKey{0x5f3d9c10, 0x7a41, 0x4b6e, {0x93, 0x0d, 0x53, 0x74, 0x69, 0x6c, 0x6c, 6}};

struct Writes {
    std::uint32_t frameOfTop = 0; // in which its first subresource was last locked; 0 for none
    bool mayLag = false;
};

std::atomic<std::uint32_t> currentFrame = 1;
std::atomic<bool> anyMayLag;

Writes writesOf(IDirect3DBaseTexture9* texture) {
    Writes writes;
    DWORD size = sizeof writes;
    texture->GetPrivateData(writesKey, &writes, &size);
    return writes;
}

bool isManaged(IDirect3DBaseTexture9* texture) {
    const auto solid = as<IDirect3DVolumeTexture9>(texture);
    D3DVOLUME_DESC desc{};
    if (solid)
        solid->GetLevelDesc(0, &desc);
    return (solid ? desc.Pool : topLevelOf(texture).Pool) == D3DPOOL_MANAGED;
}

} // namespace

bool writesImage9(const Method& method) {
    const Family& family = families()[method.family];
    return method.id() == Id::IDirect3DSurface9_ReleaseDC ||
           (method.action == Action::Map && family.isNine() &&
            family.objectClass != ObjectClass::Buffer);
}

void trackManagedTextures(const LiveCall& call) {
    if (call.method.action == Action::Present)
        ++currentFrame;
    const bool locks = call.method.action == Action::Map;
    if (!writesImage9(call.method) || (locks && onlyReads(call)))
        return;
    const Part part = mappedPartOf(call);
    const auto texture = as<IDirect3DBaseTexture9>(part.resource);
    if (!texture || !isManaged(texture))
        return;
    Writes writes = writesOf(texture);
    const bool marksDirty =
        locks && (call.at<DWORD>(call.method.parameters.size()) & D3DLOCK_NO_DIRTY_UPDATE) == 0;
    if (marksDirty && part.subresource == 0)
        writes.frameOfTop = currentFrame;
    // Later mips and faces go up with the first, as they do when a texture is loaded.
    if (!marksDirty || writes.frameOfTop != currentFrame)
        anyMayLag = writes.mayLag = true;
    texture->SetPrivateData(writesKey, &writes, sizeof writes, 0);
}

bool anyTextureMayLag() {
    return anyMayLag;
}

bool mayLag(IDirect3DBaseTexture9* texture) {
    return writesOf(texture).mayLag;
}

} // namespace stillframe::d3d
