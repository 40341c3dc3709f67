// A frame's draws, nested in its passes and markers, and narrowed by a filter. UI thread.
#pragma once

#include "client/connection/frame_replies.h"
#include "client/models/plain_text.h"

#include <QAbstractItemModel>

namespace stillframe::client::models {

// In every model with a row for each draw: the draw that choosing the row selects.
constexpr int drawRole = Qt::UserRole;

class DrawTree : public QAbstractItemModel {
public:
    using Node = connection::OutlineNode;

    void setDraws(std::vector<connection::Draw> draws); // as a flat list, until the outline comes
    bool setOutline(connection::Outline outline);       // false if it is of other draws
    void setPasses(std::vector<Node> passes) { m_outline.passes = std::move(passes); }
    void setFilter(const QString& words);

    int drawCount() const { return static_cast<int>(m_draws.size()); }
    const std::vector<connection::Draw>& draws() const { return m_draws; }
    const connection::Draw& draw(int number) const; // empty if there is no such draw
    const connection::Outline& outline() const { return m_outline; }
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
    bool matches(const Node& node) const;
    QModelIndex indexOfNode(int node) const;
    const std::vector<int>& childrenOf(const QModelIndex& parent) const;

    std::vector<connection::Draw> m_draws;
    connection::Outline m_outline;
    WordFilter m_filter;
    std::vector<std::vector<int>> m_children{1}; // those shown: of the top, then of each node
    std::vector<int> m_rowOfNode;                // -1 if it is not shown
    std::vector<int> m_nodeOfDraw;
};

} // namespace stillframe::client::models
