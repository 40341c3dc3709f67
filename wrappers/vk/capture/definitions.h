// Writes each object that a take's calls name, once, with all that it was made from. Used under the
// recordings' lock and the device's.
#pragma once

#include "wrappers/inject/take.h"
#include "wrappers/vk/calls/uses.h"
#include "wrappers/vk/capture/tracking/device.h"

#include <set>

namespace stillframe::vk {

class Definitions {
public:
    explicit Definitions(inject::Take& take) : m_take(take) {}

    void defineDevice(const Device& device);
    // Returns its number.
    std::uint64_t define(const Device& device, const std::shared_ptr<Object>& object);
    // Such as those that have got a label since.
    void defineChanged(const Device& device);
    void send();
    void noteUncaptured(const Command& command);
    // Writes those that are new to `calls`, and gives what all of them may use.
    std::vector<Use> defineLoose(const Device& device, Output& calls);

    const Catalog& catalog() const { return m_catalog; }
    std::shared_ptr<Resource> resource(Key key) const;
    const std::vector<Use>& usesOf(std::uint64_t set);

    // Sentences, which the recording takes from here.
    std::set<std::string> warnings;
    std::set<std::string> doubts;

private:
    Definition definitionOf(const Device& device, Object& object);

    inject::Take& m_take;
    std::unordered_map<Key, std::pair<std::shared_ptr<Object>, std::uint32_t>, Key::Hash> m_defined;
    std::vector<Definition> m_unsent;
    Catalog m_catalog;
    std::unordered_map<std::uint64_t, std::vector<Use>> m_usesOfSets;
    std::uint64_t m_lastLoose = 0; // its serial
};

} // namespace stillframe::vk
