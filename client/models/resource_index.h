// A capture's resources, by their ids and by the draws that use them, and what to call them. A
// plain value, made on any thread.
#pragma once

#include "client/connection/replies.h"
#include "protocol/data/inspection_data.h"

#include <span>
#include <unordered_map>

namespace stillframe::client::models {

class ResourceIndex {
public:
    using Resource = protocol::Resource;
    using Uses = std::vector<const Resource*>;

    ResourceIndex() = default;
    ResourceIndex(std::vector<Resource> all, int drawCount);

    const std::vector<Resource>& all() const { return m_all; }
    const Resource* find(const std::string& id) const;
    Uses readBy(int draw) const { return usesAt(m_reads, draw); }
    Uses writtenBy(int draw) const { return usesAt(m_writes, draw); }

    QString titleOf(const std::string& id) const;  // its label, or else the id
    QString withLabels(const QString& text) const; // in place of the ids in it
    // Of what it reads, that which best tells it from other draws. Empty if there is none.
    QString markOf(int draw) const;

private:
    using ByDraw = std::vector<std::vector<std::uint32_t>>;
    Uses usesAt(const ByDraw& uses, int draw) const;

    std::vector<Resource> m_all;
    std::unordered_map<std::string, std::size_t> m_positions;
    ByDraw m_reads;
    ByDraw m_writes;
};

inline bool isImage(const protocol::Resource& resource) {
    return resource.width != 0;
}

int lastWriterBefore(const protocol::Resource& resource, int draw); // 0 if there is none

} // namespace stillframe::client::models
