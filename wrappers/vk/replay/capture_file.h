// A Vulkan capture's objects and calls. Contents stay in the file until they are asked for. Each
// function throws WireError if the capture is damaged. The player's thread.
#pragma once

#include "protocol/file/container.h"
#include "wrappers/vk/calls/catalog.h"
#include "wrappers/vk/contents/pieces.h"

#include <deque>

namespace stillframe::vk {

class CaptureFile {
public:
    CaptureFile(const std::filesystem::path& path, std::size_t checkpoint);

    const protocol::ContainerReader& container() const { return m_container; }
    const protocol::CaptureInfo& info() const { return m_info; }
    const Catalog& catalog() const { return m_catalog; }
    const std::vector<StoredCall>& calls() const { return m_calls; }
    // Counted from 0 among the blocks of that type.
    Contents contents(std::uint32_t block) const;
    // The only one of its kind. Null if the program had submitted nothing.
    const Definition* only(VkObjectType kind) const;

private:
    // Empty for a command that this build lacks, and that a replay can do without.
    std::optional<Entry> entryOf(Entry stored) const;
    void addDefinitions(ByteView bytes);
    void addCalls(Bytes bytes);

    protocol::ContainerReader m_container;
    protocol::CaptureInfo m_info;
    std::vector<std::string> m_names;
    std::vector<std::optional<Entry>> m_entries;
    Catalog m_catalog;
    std::deque<Bytes> m_callBlocks;
    std::vector<StoredCall> m_calls;
    std::vector<std::size_t> m_contentBlocks;
};

} // namespace stillframe::vk
