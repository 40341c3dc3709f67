#include "wrappers/d3d/capture/tracking/object_counts.h"

#include "wrappers/d3d/capture/tracking/attachment.h"
#include "wrappers/d3d/capture/tracking/objects.h"
#include "wrappers/d3d/contents/resource.h"

#include <d3d9.h>

namespace stillframe::d3d {
namespace {

struct Tally {
    ObjectClass objectClass;
    const char* name;
    bool hasBytes;
    std::atomic<std::uint64_t> count;
    std::atomic<std::uint64_t> bytes;
};

std::array<Tally, 5> tallies{{{ObjectClass::Texture, "textures", true},
                              {ObjectClass::Surface, "surfaces", true},
                              {ObjectClass::Buffer, "buffers", true},
                              {ObjectClass::View, "views", false},
                              {ObjectClass::Shader, "shaders", false}}};

struct Token {
    static constexpr GUID key = privateDataKey(20);

    Token() = default;
    Token(const Token&) = delete;
    Token& operator=(const Token&) = delete;
    ~Token() {
        if (tally == nullptr)
            return;
        --tally->count;
        tally->bytes -= bytes;
    }

    Tally* tally = nullptr;
    std::uint64_t bytes = 0;
};

// Null for an object with no private data.
Token* tokenOf(IUnknown* object) {
    if (const auto child = as<ID3D11DeviceChild>(object))
        return &Attachment<Token>::of(child);
    const auto resource = as<IDirect3DResource9>(object);
    if (!resource)
        return nullptr;
    const Com<Attachment<Token>> made(new Attachment<Token>);
    IUnknown* held = made;
    return SUCCEEDED(resource->SetPrivateData(Token::key, held, sizeof(void*), D3DSPD_IUNKNOWN))
               ? &made->value()
               : nullptr;
}

std::uint64_t bytesOf(IUnknown* object) {
    const auto resource = openResource(object);
    return resource ? resource->shape().bytes() : 0;
}

} // namespace

void countObject(IUnknown* object, ObjectClass objectClass) {
    Tally* tally = std::ranges::find(tallies, objectClass, &Tally::objectClass);
    Token* token = tally != tallies.end() ? tokenOf(object) : nullptr;
    if (token == nullptr || token->tally != nullptr)
        return;
    token->tally = tally;
    token->bytes = tally->hasBytes ? bytesOf(object) : 0;
    ++tally->count;
    tally->bytes += token->bytes;
}

std::vector<protocol::LiveKind> countObjects() {
    std::vector<protocol::LiveKind> kinds;
    for (const Tally& tally : tallies)
        if (tally.count != 0)
            kinds.push_back({tally.name, tally.count,
                             tally.hasBytes ? std::optional(tally.bytes.load()) : std::nullopt});
    return kinds;
}

} // namespace stillframe::d3d
