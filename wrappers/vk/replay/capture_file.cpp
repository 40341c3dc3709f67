#include "wrappers/vk/replay/capture_file.h"

#include "base/text.h"
#include "player/player_loop.h"

namespace stillframe::vk {

using protocol::WireError;

CaptureFile::CaptureFile(const std::filesystem::path& path, std::size_t checkpoint)
    : m_container(path, checkpoint), m_info(m_container.info()) {
    for (std::size_t index = 0; index < m_container.blockCount(); ++index) {
        player::reportActivity("reading the capture");
        const protocol::BlockType type = m_container.blockType(index);
        if (type == Block::names) {
            m_names = protocol::decode<std::vector<std::string>>(m_container.readBlock(index));
            m_entries.resize(m_names.size());
            std::ranges::transform(m_names, m_entries.begin(), findEntry);
        } else if (type == Block::definitions) {
            addDefinitions(m_container.readBlock(index));
        } else if (type == Block::calls) {
            addCalls(m_container.readBlock(index));
        } else if (type == Block::contents) {
            m_contentBlocks.push_back(index);
        }
    }
}

std::optional<Entry> CaptureFile::entryOf(Entry stored) const {
    if (stored >= m_entries.size())
        throw WireError("a call has no name");
    const std::string& name = m_names[stored];
    if (!m_entries[stored] && (name.starts_with("vkCmd") || !name.starts_with("vk")))
        throw std::runtime_error("the capture calls " + base::printableLine(name) +
                                 ", which this Stillframe does not know. Use one that is newer, "
                                 "or built with newer Vulkan headers.");
    return m_entries[stored];
}

void CaptureFile::addDefinitions(ByteView bytes) {
    for (Definition& definition : protocol::decode<std::vector<Definition>>(bytes)) {
        if (!definition.call.empty()) {
            const std::optional<Entry> entry = entryOf(ownCall(definition.call).entry);
            if (entry) {
                std::memcpy(definition.call.data(), &*entry, sizeof(Entry));
            } else {
                definition.call.clear();
                definition.whyMissing = "this build of Stillframe does not know how to make it";
            }
        }
        m_catalog.add(std::move(definition));
    }
}

void CaptureFile::addCalls(Bytes bytes) {
    for (protocol::calls::Input in(m_callBlocks.emplace_back(std::move(bytes))); in.left() != 0;) {
        StoredCall call = readCall(in);
        if (const std::optional<Entry> entry = entryOf(call.entry)) {
            call.entry = *entry;
            m_calls.push_back(call);
        }
    }
}

Contents CaptureFile::contents(std::uint32_t block) const {
    if (block >= m_contentBlocks.size())
        throw WireError("a resource's contents are missing");
    return protocol::decode<Contents>(m_container.readBlock(m_contentBlocks[block]));
}

const Definition* CaptureFile::only(VkObjectType kind) const {
    const auto first = m_catalog.all().lower_bound({std::uint32_t(kind), 0});
    return first != m_catalog.all().end() && first->first.kind == std::uint32_t(kind)
               ? &first->second
               : nullptr;
}

} // namespace stillframe::vk
