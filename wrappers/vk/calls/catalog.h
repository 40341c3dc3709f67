// A capture's objects, by how they were made. In all that it gives, handles are numbers. Each
// question throws WireError if there is no such object. One thread at a time.
#pragma once

#include "wrappers/vk/calls/passes.h"
#include "wrappers/vk/calls/stored_call.h"

#include <map>

namespace stillframe::vk {

class Catalog {
public:
    void add(Definition definition);

    const std::map<Key, Definition>& all() const { return m_definitions; }
    const Definition& operator[](Key key) const;
    // With its label, if it has one.
    std::string titleOf(Key key) const;

    template <class Arguments>
    const Arguments& madeBy(Key key) const {
        const StoredCall call = ownCall((*this)[key].call);
        const void*& decoded = m_decoded[key];
        if (decoded == nullptr || !call.is(Arguments::entry))
            decoded = &call.as<Arguments>(m_arena);
        return *static_cast<const Arguments*>(decoded);
    }
    const VkImageCreateInfo& image(Key key) const {
        return *madeBy<args::CreateImage>(key).pCreateInfo;
    }
    const VkBufferCreateInfo& buffer(Key key) const {
        return *madeBy<args::CreateBuffer>(key).pCreateInfo;
    }
    const VkImageViewCreateInfo& view(std::uint64_t number) const {
        return *madeBy<args::CreateImageView>({VK_OBJECT_TYPE_IMAGE_VIEW, number}).pCreateInfo;
    }
    // With its views. The command must be one that begins a pass.
    Pass passBegunBy(const Command& command, const void* arguments) const;

private:
    std::map<Key, Definition> m_definitions;
    mutable std::map<Key, const void*> m_decoded;
    mutable Arena m_arena;
};

} // namespace stillframe::vk
