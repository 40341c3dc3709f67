#include "wrappers/d3d/capture/mappings.h"

#include "wrappers/d3d/capture/tracking/objects.h"
#include "wrappers/d3d/contents/resource.h"
#include "wrappers/d3d/contents/runs.h"

#include <d3d11.h>
#include <d3d9.h>

#include <atomic>
#include <map>
#include <mutex>

namespace stillframe::d3d {
namespace {

constexpr std::size_t shadowAlignment = 64;

struct Mapping {
    WriteMode mode = WriteMode::Change;
    Extent extent;
    std::uint32_t begin = 0;
    std::uint32_t end = 0;
    Mapped real;
    Mapped seen; // by the program
    Bytes shadow;
    Bytes before;
};

// Direct3D 9 lets a buffer be locked many times, and all its pointers last until the last unlock.
struct OpenMaps {
    int depth = 0;
    bool followed = true;
    std::vector<Mapping> mappings;
};

using MappingKey = std::tuple<IUnknown*, Ref, std::uint32_t>;

std::mutex& mappingMutex = *new std::mutex;
auto& openMaps = *new std::map<MappingKey, OpenMaps>;
std::atomic<bool> anyOpenMaps;

MappingKey keyOf(const LiveCall& call, const Part& part) {
    return {call.deferred, nameOf(part.resource), part.subresource};
}

bool isNine(const LiveCall& call) {
    return families()[call.method.family].isNine();
}

DWORD nineFlags(const LiveCall& lock) {
    return lock.at<DWORD>(lock.method.parameters.size());
}

D3D11_MAP mapType(const LiveCall& map) {
    const std::size_t type = map.method.find("MapType");
    return type != 0 ? map.at<D3D11_MAP>(type) : D3D11_MAP_READ_WRITE;
}

WriteMode modeOf(const LiveCall& map) {
    if (isNine(map) ? (nineFlags(map) & D3DLOCK_DISCARD) != 0
                    : mapType(map) == D3D11_MAP_WRITE_DISCARD)
        return WriteMode::Discard;
    const bool waits = isNine(map) ? (nineFlags(map) & D3DLOCK_NOOVERWRITE) == 0
                                   : mapType(map) != D3D11_MAP_WRITE_NO_OVERWRITE;
    return waits ? WriteMode::Change : WriteMode::NoOverwrite;
}

// Programs state too small a range, and drivers forgive it. To compare all of a large buffer at
// each lock would take too long.
std::uint32_t roomAfter(const std::uint8_t* end) {
    constexpr std::uintptr_t most = 16 << 10;
    MEMORY_BASIC_INFORMATION region{};
    if (VirtualQuery(end - 1, &region, sizeof region) == 0 || region.State != MEM_COMMIT)
        return most; // Wine knows nothing of memory that its driver has mapped
    return std::min<std::uintptr_t>(most,
                                    toWord(region.BaseAddress) + region.RegionSize - toWord(end));
}

// Fills in where the memory is, and returns where the program is told of it. Null for a map whose
// result is better read back afterwards, such as one of a rectangle.
void** locate(const LiveCall& map, Mapping& mapping) {
    const std::size_t last = map.method.parameters.size();
    const auto pitched = [&](void*& data, std::size_t rowPitch, std::size_t slicePitch) {
        mapping.real = {static_cast<std::uint8_t*>(data), rowPitch, slicePitch};
        return &data;
    };
    switch (map.method.id()) {
    case Id::IDirect3DVertexBuffer9_Lock:
    case Id::IDirect3DIndexBuffer9_Lock: {
        mapping.begin = std::min(map.at<UINT>(1), mapping.end);
        if (const auto size = map.at<UINT>(2); size != 0 && size < mapping.end - mapping.begin)
            mapping.end = std::min(mapping.end, mapping.begin + size +
                                                    roomAfter(*map.at<std::uint8_t**>(3) + size));
        mapping.real = {*map.at<std::uint8_t**>(3) - mapping.begin};
        return map.at<void**>(3);
    }
    case Id::IDirect3DTexture9_LockRect:
    case Id::IDirect3DCubeTexture9_LockRect:
    case Id::IDirect3DSurface9_LockRect: {
        auto& rect = *map.at<D3DLOCKED_RECT*>(last - 2);
        return map.arguments[last - 1] == 0 ? pitched(rect.pBits, rect.Pitch, 0) : nullptr;
    }
    case Id::IDirect3DVolumeTexture9_LockBox:
    case Id::IDirect3DVolume9_LockBox: {
        auto& box = *map.at<D3DLOCKED_BOX*>(last - 2);
        return map.arguments[last - 1] == 0 ? pitched(box.pBits, box.RowPitch, box.SlicePitch)
                                            : nullptr;
    }
    case Id::ID3D10Buffer_Map:
    case Id::ID3D10Texture1D_Map:
        return pitched(*map.at<void**>(last), 0, 0);
    case Id::ID3D10Texture2D_Map: {
        auto& flat = *map.at<D3D10_MAPPED_TEXTURE2D*>(last);
        return pitched(flat.pData, flat.RowPitch, 0);
    }
    case Id::ID3D10Texture3D_Map: // its structure is that of Direct3D 11
    case Id::ID3D11DeviceContext_Map: {
        auto* mapped = map.at<D3D11_MAPPED_SUBRESOURCE*>(last);
        return mapped != nullptr ? pitched(mapped->pData, mapped->RowPitch, mapped->DepthPitch)
                                 : nullptr;
    }
    default:
        return nullptr;
    }
}

// With the same pitches, and room for all of the subresource: some programs write past their range.
void makeShadow(Mapping& mapping) {
    const Extent& extent = mapping.extent;
    mapping.shadow.resize((extent.slices - 1) * mapping.real.slicePitch +
                          extent.rows *
                              std::max<std::size_t>(mapping.real.rowPitch, extent.rowBytes) +
                          shadowAlignment);
    mapping.seen.data = mapping.shadow.data() + -toWord(mapping.shadow.data()) % shadowAlignment;
    mapping.seen.fill(extent, mapping.begin, mapping.before);
}

std::optional<Mapping> follow(const LiveCall& map, const Part& part, bool shadow) {
    const std::unique_ptr<Resource> resource = openResource(part.resource);
    if (!resource || resource->shape().format->blockBytes == 0 ||
        (resource->shape().drawnTo && isNine(map)))
        return std::nullopt;
    Mapping mapping{modeOf(map), resource->shape().extent(part.subresource)};
    mapping.end = std::uint32_t(mapping.extent.bytes());
    void** handed = locate(map, mapping);
    if (handed == nullptr)
        return std::nullopt;
    if (hasFalsePitch(*resource->shape().format)) {
        mapping.real = mapping.real.tight(mapping.extent);
        shadow = false; // the program may believe that pitch
    }
    mapping.seen = mapping.real;
    // Direct3D 9 may ignore a discard, and programs count on that.
    if (mapping.mode != WriteMode::Discard || (shadow && isNine(map)))
        mapping.before = mapping.real.gather(mapping.extent, mapping.begin, mapping.end);
    if (shadow) {
        makeShadow(mapping);
        *handed = mapping.seen.data + mapping.begin;
    }
    return mapping;
}

Written collect(Mapping& mapping, const Part& part) {
    Bytes after = mapping.seen.gather(mapping.extent, mapping.begin, mapping.end);
    if (!mapping.shadow.empty())
        forEachRun(runsBetween(mapping.before, after), after.size(),
                   [&](std::uint32_t offset, ByteView run) {
                       mapping.real.fill(mapping.extent, mapping.begin + offset, run);
                   });
    if (mapping.mode == WriteMode::Discard)
        mapping.before.clear();
    return {part.resource, part.subresource,          mapping.mode,
            mapping.begin, std::move(mapping.before), std::move(after)};
}

} // namespace

Part mappedPartOf(const LiveCall& call) {
    const Family& family = families()[call.method.family];
    if (family.objectClass == ObjectClass::Context)
        return {Com(call.at<IUnknown*>(1)), call.at<UINT>(2)};
    if (family.name == "IDirect3DCubeTexture9") {
        const UINT mips = call.at<IDirect3DCubeTexture9*>(0)->GetLevelCount();
        return {Com(call.self()), call.at<UINT>(1) * mips + call.at<UINT>(2)};
    }
    if (family.objectClass == ObjectClass::Texture && family.name != "IDXGISurface")
        return {Com(call.self()), call.at<UINT>(1)};
    return wholeOf(call.self());
}

bool onlyReads(const LiveCall& map) {
    return isNine(map) ? (nineFlags(map) & D3DLOCK_READONLY) != 0 : mapType(map) == D3D11_MAP_READ;
}

void openMapping(const LiveCall& map, bool shadow) {
    const Part part = mappedPartOf(map);
    const MappingKey key = keyOf(map, part);
    const std::lock_guard lock(mappingMutex);
    OpenMaps& open = openMaps[key];
    anyOpenMaps = true;
    ++open.depth;
    if (onlyReads(map))
        return;
    // Once the program has a shadow, nothing may fail.
    open.mappings.reserve(open.mappings.size() + 1);
    if (std::optional<Mapping> mapping = follow(map, part, shadow))
        open.mappings.push_back(std::move(*mapping));
    else
        open.followed = false;
}

void closeMapping(LiveCall& unmap) {
    if (!anyOpenMaps)
        return;
    const Part part = mappedPartOf(unmap);
    if (!part.resource)
        return;
    const MappingKey key = keyOf(unmap, part);
    const std::lock_guard lock(mappingMutex);
    const auto open = openMaps.find(key);
    if (open == openMaps.end())
        return;
    std::vector<Written> written;
    if (--open->second.depth > 0) {
        unmap.written = written;
        return;
    }
    OpenMaps closed = std::move(openMaps.extract(open).mapped());
    anyOpenMaps = !openMaps.empty();
    for (Mapping& mapping : closed.mappings)
        written.push_back(collect(mapping, part));
    if (closed.followed)
        unmap.written = std::move(written);
}

} // namespace stillframe::d3d
