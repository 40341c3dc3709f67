#include "wrappers/d3d/capture/managed_copies.h"

#include "wrappers/d3d/capture/mappings.h"
#include "wrappers/d3d/capture/tracking/managed_textures.h"
#include "wrappers/d3d/capture/tracking/objects.h"
#include "wrappers/d3d/contents/device_copy9.h"
#include "wrappers/d3d/state/slots9.h"
#include "wrappers/inject/clock.h"

namespace stillframe::d3d {

bool ManagedCopies::mustSee(const Method& method) {
    const std::string_view name = method.shortName();
    return name.starts_with("AddDirty") || name == "EvictManagedResources" ||
           method.id() == Id::IDirect3DQuery9_Issue;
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
    if (!anyTextureMayLag() || draw.method.action != Action::Draw || !m_openQueries.empty())
        return;
    const auto device = as<IDirect3DDevice9>(draw.self());
    if (!device || recordsStateBlock(device))
        return;
    for (const DWORD sampler : samplers9) {
        Com<IDirect3DBaseTexture9> texture;
        device->GetTexture(sampler, texture.put());
        if (!texture || !mayLag(texture) || !m_current.insert(nameOf(texture)).second)
            continue;
        const inject::ClockFreeze freeze;
        readDeviceCopy(texture, [&](std::uint32_t subresource, Bytes bytes) {
            take({texture, subresource, WriteMode::Replace, 0, {}, std::move(bytes)});
        });
    }
}

} // namespace stillframe::d3d
