// Decodes stored calls as a replay changes them, and writes them as C. The player's thread.
#pragma once

#include "player/export/c_project.h"
#include "protocol/calls/call_code.h"
#include "wrappers/vk/calls/catalog.h"

namespace stillframe::vk {

class CallCoder : public protocol::calls::Dialect, private Translator {
public:
    CallCoder(const Catalog& catalog, player::CProject& out) : m_catalog(catalog), m_out(out) {}

    // The variable of an object.
    std::string nameOf(Key key);
    // Handles stay numbers. It lasts until the next. `made` is the object that the call makes.
    void* decode(const StoredCall& call, Key made = {});
    Arena& arena() { return m_arena; }
    // Of the call that was last decoded: without a semicolon, or only one argument.
    std::string codeOf(const StoredCall& call, const void* arguments);
    std::string codeOf(const StoredCall& call, const void* arguments, std::string_view argument);

    std::string typeName(const Type& type) override;
    std::string tagName(std::uint32_t tag) override;
    std::string handle(const Member& member, std::uint64_t number) override;
    std::string data(ByteView bytes) override;
    std::optional<std::string> special(const void* place) override;

private:
    std::uint64_t value(const Member& member, std::uint64_t value) override;
    bool keeps(const Type& chained) override;
    void decoded(const Type& type, void* structure) override;
    void noteDepthClear(const VkClearValue& value);

    const Catalog& m_catalog;
    player::CProject& m_out;
    Arena m_arena;
    Key m_made;
    std::map<Key, std::string> m_names;
    std::map<const void*, std::span<const std::uint32_t>> m_shaders;
    std::map<const void*, std::string> m_clears;
};

// The loader exports only the core's functions.
std::string declareExtensions(const player::Identifiers& words);
std::string constantName(const Type& type, std::uint64_t value);

} // namespace stillframe::vk
