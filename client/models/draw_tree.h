// A frame's draws, nested in the program's own markers. UI thread.
#pragma once

#include "protocol/frame_data.h"

#include <QAbstractItemModel>

namespace stillframe::client::models {

// In every model with a row for each draw: the draw that choosing the row selects.
constexpr int drawRole = Qt::UserRole;

class DrawTree : public QAbstractItemModel {
public:
    enum Column { Call, Number, Arguments, ColumnCount };

    void setEvents(std::vector<protocol::Event> events);
    int drawCount() const { return static_cast<int>(m_nodeOfDraw.size()); }
    QModelIndex indexOfDraw(int draw) const; // invalid if there is no such draw
    QString callOfDraw(int draw) const;

    QModelIndex index(int row, int column, const QModelIndex& parent = {}) const override;
    QModelIndex parent(const QModelIndex& child) const override;
    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    struct Node {
        protocol::Event event;
        std::size_t parent = 0;
        int row = 0;
        int firstDraw = 0; // of those inside a group
        int lastDraw = 0;
        std::vector<std::size_t> children;
    };

    QModelIndex indexOfNode(std::size_t node) const;
    static QString text(const Node& node, int column);

    std::vector<Node> m_nodes{1}; // the root comes first
    std::vector<std::size_t> m_nodeOfDraw;
};

} // namespace stillframe::client::models
