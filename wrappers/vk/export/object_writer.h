// Writes the C that makes a capture's device and objects. The player's thread.
#pragma once

#include "wrappers/vk/export/call_coder.h"
#include "wrappers/vk/reduce/draft.h"

namespace stillframe::vk {

class ObjectWriter {
public:
    ObjectWriter(const Draft& draft, const player::Selection& selection, CallCoder& coder,
                 player::CProject& out);

    void writeDevice();
    void writeResources();
    void writeOthers();
    // Whether the object of that step could not be written.
    bool lacks(player::StepId step) const { return m_lacking.contains(step); }

private:
    enum class Addresses { Any, Opaque, Pointers };

    bool make(player::StepId step);
    void makeBuffer(const Definition& definition, VkBufferCreateInfo& info);
    void makeSet(Key key, const StoredCall& call, void* arguments);
    void addAddressFeatures(VkDeviceCreateInfo& info, std::vector<const char*>& extensions);
    void place(const std::vector<const Definition*>& all);
    bool hasAddress(const Definition& definition) const;

    const Draft& m_draft;
    const Catalog& m_catalog;
    CallCoder& m_coder;
    player::CProject& m_out;
    std::map<player::StepId, Key> m_keys; // of those that are kept
    std::set<player::StepId> m_seen;
    std::set<player::StepId> m_lacking;
    Addresses m_addresses = Addresses::Any; // how buffers get the ones that they had
    std::string m_askingAddress = "vkGetBufferDeviceAddress";
};

} // namespace stillframe::vk
