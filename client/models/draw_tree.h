// A frame's draws, nested in its passes and markers, and narrowed by a filter. UI thread.
#pragma once

#include "client/connection/replies.h"
#include "client/models/plain_text.h"
#include "client/models/resource_index.h"
#include "protocol/data/outline.h"

#include <QAbstractItemModel>

namespace stillframe::client::models {

// In every model with a row for each draw: the draw that choosing the row selects.
constexpr int drawRole = Qt::UserRole;

// `first` is one more than `last` if there are none.
struct DrawRange {
    int first = 0;
    int last = 0;
};

inline DrawRange rangeOf(const protocol::Pass& pass) {
    return {int(pass.draws.first), int(pass.draws.last)};
}

inline DrawRange rangeOf(const protocol::OutlineNode& node) {
    return {int(node.after) + 1, int(node.draws.count == 0 ? node.after : node.draws.last)};
}

class DrawTree : public QAbstractItemModel {
public:
    using Node = protocol::OutlineNode;

    void setDraws(std::vector<protocol::Event> draws); // as a flat list, until the outline comes
    bool setOutline(protocol::Outline outline);        // false if it is of other draws
    void setPasses(std::vector<protocol::Pass> passes);
    void setResources(ResourceIndex resources); // by whose labels draws and passes are then named
    void setFilter(const QString& words);

    int drawCount() const { return static_cast<int>(m_draws.size()); }
    const std::vector<protocol::Event>& draws() const { return m_draws; }
    const protocol::Event& draw(int number) const; // empty if there is no such draw
    const ResourceIndex& resources() const { return m_resources; }
    QString programOf(int draw) const;
    bool showsAllPasses() const; // false if markers hide some
    const protocol::Outline& outline() const { return m_outline; }
    const Node& node(const QModelIndex& index) const { return m_outline.nodes[index.internalId()]; }
    QModelIndex indexOfDraw(int draw) const; // invalid if it is not shown

    QModelIndex index(int row, int column, const QModelIndex& parent = {}) const override;
    QModelIndex parent(const QModelIndex& child) const override;
    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& /*parent*/ = {}) const override { return 1; }
    Qt::ItemFlags flags(const QModelIndex& index) const override;
    QVariant data(const QModelIndex& index, int role) const override;

private:
    void arrange();
    void namePasses();
    std::string titleOf(const protocol::DrawSet& draws) const;
    bool matches(const Node& node) const;
    QModelIndex indexOfNode(std::size_t node) const;
    const std::vector<int>& childrenOf(const QModelIndex& parent) const;

    std::vector<protocol::Event> m_draws;
    protocol::Outline m_outline;
    ResourceIndex m_resources;
    WordFilter m_filter;
    std::vector<std::vector<int>> m_children{1}; // those shown: of the top, then of each node
    std::vector<int> m_rowOfNode;                // -1 if it is not shown
};

} // namespace stillframe::client::models
