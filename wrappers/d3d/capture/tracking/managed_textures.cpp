#include "wrappers/d3d/capture/tracking/managed_textures.h"

#include "wrappers/d3d/capture/mappings.h"
#include "wrappers/d3d/capture/tracking/objects.h"
#include "wrappers/d3d/contents/device_copy9.h"
#include "wrappers/d3d/contents/parts9.h"
#include "wrappers/d3d/state/slots9.h"
#include "wrappers/inject/clock.h"

#include <atomic>

namespace stillframe::d3d {
namespace {

constexpr GUID writesKey = privateDataKey(6);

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

bool ManagedCopies::mustSee(const Method& method) {
    return method.has(Trait::Dirties) || method.id() == Id::IDirect3DQuery9_Issue;
}

void ManagedCopies::note(const LiveCall& call) {
    if (call.method.id() == Id::IDirect3DQuery9_Issue) {
        if (call.at<DWORD>(1) == D3DISSUE_BEGIN &&
            call.at<IDirect3DQuery9*>(0)->GetType() == D3DQUERYTYPE_OCCLUSION)
            m_openQueries.insert(call.self());
        else
            m_openQueries.erase(call.self());
    } else if (call.method.id() == Id::IDirect3DDevice9_EvictManagedResources) {
        m_current.clear();
    } else if (!m_current.empty()) {
        m_current.erase(nameOf(wholeOf(call.self()).resource));
    }
}

void ManagedCopies::readBound(const LiveCall& draw,
                              const std::function<void(const Written&)>& take) {
    if (!anyMayLag || draw.method.action != Action::Draw || !m_openQueries.empty())
        return;
    const auto device = as<IDirect3DDevice9>(draw.self());
    if (!device || recordsStateBlock(device))
        return;
    for (const DWORD sampler : samplers9) {
        Com<IDirect3DBaseTexture9> texture;
        device->GetTexture(sampler, texture.put());
        if (!texture || !writesOf(texture).mayLag || !m_current.insert(nameOf(texture)).second)
            continue;
        const inject::ClockFreeze freeze;
        readDeviceCopy(texture, [&](std::uint32_t subresource, Bytes bytes) {
            take({texture, subresource, WriteMode::Replace, 0, {}, std::move(bytes)});
        });
    }
}

} // namespace stillframe::d3d
