#include "client/models/draw_tree.h"

#include "client/models/plain_text.h"

#include <QColor>
#include <QFont>

namespace stillframe::client::models {
namespace {

using Kind = protocol::Event::Kind;

// A program that never closes its groups would otherwise nest them off the edge of the view.
constexpr std::size_t deepestGroup = 32;

} // namespace

// A group may have begun before the frame, or end after it.
void DrawTree::setEvents(std::vector<protocol::Event> events) {
    beginResetModel();
    m_nodes.assign(1, {});
    m_nodeOfDraw.clear();
    std::vector<std::size_t> openGroups = {0};
    const auto closeGroup = [&] {
        m_nodes[openGroups.back()].lastDraw = drawCount();
        openGroups.pop_back();
    };
    for (protocol::Event& event : events) {
        const Kind kind = event.kind;
        if (kind == Kind::MarkerEnd) {
            if (openGroups.size() > 1)
                closeGroup();
            continue;
        }
        const std::size_t node = m_nodes.size();
        const std::size_t parent = openGroups[std::min(openGroups.size() - 1, deepestGroup)];
        const int row = static_cast<int>(m_nodes[parent].children.size());
        const int firstDraw = drawCount() + 1;
        if (kind == Kind::Draw)
            m_nodeOfDraw.push_back(node);
        else if (kind == Kind::MarkerBegin)
            openGroups.push_back(node);
        m_nodes[parent].children.push_back(node);
        m_nodes.push_back({std::move(event), parent, row, firstDraw, drawCount(), {}});
    }
    while (!openGroups.empty())
        closeGroup();
    endResetModel();
}

QModelIndex DrawTree::indexOfDraw(int draw) const {
    return draw >= 1 && draw <= drawCount() ? indexOfNode(m_nodeOfDraw[draw - 1]) : QModelIndex();
}

QString DrawTree::callOfDraw(int draw) const {
    return indexOfDraw(draw).data().toString();
}

QModelIndex DrawTree::indexOfNode(std::size_t node) const {
    return node == 0 ? QModelIndex() : createIndex(m_nodes[node].row, 0, node);
}

QModelIndex DrawTree::index(int row, int column, const QModelIndex& parent) const {
    if (!hasIndex(row, column, parent))
        return {};
    return createIndex(row, column, m_nodes[parent.internalId()].children[row]);
}

QModelIndex DrawTree::parent(const QModelIndex& child) const {
    return indexOfNode(m_nodes[child.internalId()].parent);
}

int DrawTree::rowCount(const QModelIndex& parent) const {
    return parent.column() > 0 ? 0 : static_cast<int>(m_nodes[parent.internalId()].children.size());
}

int DrawTree::columnCount(const QModelIndex& /*parent*/) const {
    return ColumnCount;
}

QString DrawTree::text(const Node& node, int column) {
    const protocol::Event& event = node.event;
    const bool isDraw = event.kind == Kind::Draw;
    if (column == Call)
        return QString::fromStdString(isDraw ? event.call : event.parameters);
    if (column == Number && node.firstDraw < node.lastDraw)
        return QString("%1–%2").arg(node.firstDraw).arg(node.lastDraw);
    if (column == Number)
        return node.firstDraw == node.lastDraw ? QString::number(node.lastDraw) : QString();
    if (!event.error.empty())
        return QString::fromStdString(event.error + ": " + event.parameters);
    return isDraw ? QString::fromStdString(event.parameters) : QString();
}

QVariant DrawTree::data(const QModelIndex& index, int role) const {
    if (!index.isValid())
        return {};
    const Node& node = m_nodes[index.internalId()];
    const bool isDraw = node.event.kind == Kind::Draw;
    switch (role) {
    case Qt::DisplayRole:
        return text(node, index.column());
    case Qt::ToolTipRole:
        return plainToolTip((text(node, Call) + '\n' + text(node, Arguments)).trimmed());
    case Qt::ForegroundRole:
        return node.event.error.empty() ? QVariant() : QColor(0xd0, 0x30, 0x30);
    case Qt::FontRole: {
        QFont font;
        font.setBold(node.event.kind == Kind::MarkerBegin);
        font.setItalic(node.event.kind == Kind::Marker);
        return isDraw ? QVariant() : font;
    }
    case drawRole:
        return node.lastDraw;
    default:
        return {};
    }
}

QVariant DrawTree::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || role != Qt::DisplayRole)
        return {};
    return section == Call ? tr("Call") : section == Number ? tr("Draw") : tr("Arguments");
}

} // namespace stillframe::client::models
