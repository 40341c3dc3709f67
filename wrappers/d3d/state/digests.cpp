#include "wrappers/d3d/state/digests.h"

namespace stillframe::d3d {
namespace {

constexpr std::uint32_t emptyDigest = 0x811c9dc5;

// FNV-1a
std::uint32_t extended(std::uint32_t digest, ByteView bytes) {
    for (const std::uint8_t byte : bytes)
        digest = (digest ^ byte) * 0x01000193;
    return digest;
}

std::optional<std::uint32_t> digestOfBytes(Resource& resource) {
    std::uint32_t digest = emptyDigest;
    for (std::uint32_t at = 0; at < resource.shape().subresources(); ++at) {
        const std::optional<Bytes> bytes = resource.contents(at);
        if (!bytes)
            return std::nullopt;
        digest = extended(digest, *bytes);
    }
    return digest;
}

} // namespace

std::optional<std::uint32_t> digestOf(const RenderTarget& target) try {
    const std::unique_ptr<Resource> resource = openResource(target.resource);
    if (!resource)
        return std::nullopt;
    return resource->shape().isBuffer() ? digestOfBytes(*resource)
                                        : extended(emptyDigest, pictureOf(target).pixels);
} catch (const std::runtime_error&) {
    return std::nullopt;
}

} // namespace stillframe::d3d
