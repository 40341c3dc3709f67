#include "client/models/resource_index.h"

#include <QRegularExpression>
#include <algorithm>

namespace stillframe::client::models {

ResourceIndex::ResourceIndex(std::vector<Resource> all, int drawCount)
    : m_all(std::move(all)), m_reads(drawCount + 1), m_writes(drawCount + 1) {
    for (std::uint32_t at = 0; at < m_all.size(); ++at) {
        m_positions[m_all[at].id] = at;
        for (const std::uint32_t draw : m_all[at].readBy)
            m_reads.at(draw).push_back(at);
        for (const std::uint32_t draw : m_all[at].writtenBy)
            m_writes.at(draw).push_back(at);
    }
}

const ResourceIndex::Resource* ResourceIndex::find(const std::string& id) const {
    const auto found = m_positions.find(id);
    return found == m_positions.end() ? nullptr : &m_all[found->second];
}

ResourceIndex::Uses ResourceIndex::usesAt(const ByDraw& uses, int draw) const {
    Uses found;
    if (draw >= 0 && draw < std::ssize(uses))
        for (const std::uint32_t at : uses[draw])
            found.push_back(&m_all[at]);
    return found;
}

QString ResourceIndex::titleOf(const std::string& id) const {
    const Resource* resource = find(id);
    return toQt(resource && !resource->label.empty() ? resource->label : id);
}

QString ResourceIndex::withLabels(const QString& text) const {
    static const QRegularExpression id(R"(\b[a-z]+:\d+(@\d+)?)");
    QString result;
    qsizetype done = 0;
    for (const QRegularExpressionMatch& match : id.globalMatch(text)) {
        const Resource* resource = find(match.captured().toStdString());
        if (!resource || resource->label.empty())
            continue;
        result += text.mid(done, match.capturedStart() - done) + "“" + toQt(resource->label) + "”";
        done = match.capturedEnd();
    }
    return result + text.mid(done);
}

QString ResourceIndex::markOf(int draw) const {
    Uses uses = readBy(draw);
    // A buffer's number says nothing to anyone, and a target is the same for a whole pass.
    std::erase_if(uses, [draw](const Resource* one) {
        return (one->label.empty() && one->kind == "Buffer") ||
               std::ranges::binary_search(one->writtenBy, std::uint32_t(draw));
    });
    if (uses.empty())
        return {};
    const Resource& best = *std::ranges::min(uses, {}, [](const Resource* one) {
        return std::tuple(one->label.empty(), one->readBy.size(), one->kind == "Buffer",
                          isImage(*one), -std::int64_t(one->bytes));
    });
    return best.label.empty() && isImage(best)
               ? QString("%1 %2×%3").arg(toQt(best.id)).arg(best.width).arg(best.height)
               : titleOf(best.id);
}

int lastWriterBefore(const protocol::Resource& resource, int draw) {
    const auto later = std::ranges::lower_bound(resource.writtenBy, std::uint32_t(draw));
    return later == resource.writtenBy.begin() ? 0 : int(later[-1]);
}

} // namespace stillframe::client::models
