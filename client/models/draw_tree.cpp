#include "client/models/draw_tree.h"

namespace stillframe::client::models {

using NodeKind = DrawTree::Node::Kind;

void DrawTree::setDraws(std::vector<connection::Draw> draws) {
    beginResetModel();
    m_draws = std::move(draws);
    m_outline = {};
    for (int draw = 1; draw <= drawCount(); ++draw)
        m_outline.nodes.push_back({NodeKind::Draw, -1, draw, draw});
    arrange();
    endResetModel();
}

bool DrawTree::setOutline(connection::Outline outline) {
    const auto strays = [&](const Node& node) {
        return node.first < 1 || node.last < 0 || node.last > drawCount();
    };
    if (std::ranges::any_of(outline.nodes, strays) ||
        std::ranges::count(outline.nodes, NodeKind::Draw, &Node::kind) != drawCount())
        return false;
    beginResetModel();
    m_outline = std::move(outline);
    arrange();
    endResetModel();
    return true;
}

void DrawTree::setFilter(const QString& words) {
    beginResetModel();
    m_filter = WordFilter(words);
    arrange();
    endResetModel();
}

bool DrawTree::matches(const Node& node) const {
    if (m_filter.empty() || node.kind != NodeKind::Draw)
        return m_filter.matches({node.name});
    const connection::Draw& one = draw(node.last);
    return m_filter.matches(
        {one.call, one.parameters, one.error, node.program, QString::number(node.last)});
}

// A match shows all that is inside it, and the groups around it.
void DrawTree::arrange() {
    const std::vector<Node>& nodes = m_outline.nodes;
    const int count = static_cast<int>(nodes.size());
    std::vector<bool> shown(count);
    for (int at = 0; at < count; ++at)
        shown[at] = (nodes[at].parent >= 0 && shown[nodes[at].parent]) || matches(nodes[at]);
    for (int at = count - 1; at >= 0; --at) {
        if (shown[at] && nodes[at].parent >= 0)
            shown[nodes[at].parent] = true;
    }
    m_children.assign(count + 1, {});
    m_rowOfNode.assign(count, -1);
    m_nodeOfDraw.assign(drawCount() + 1, -1);
    for (int at = 0; at < count; ++at) {
        if (!shown[at])
            continue;
        std::vector<int>& siblings = m_children[nodes[at].parent + 1];
        m_rowOfNode[at] = static_cast<int>(siblings.size());
        siblings.push_back(at);
        if (nodes[at].kind == NodeKind::Draw)
            m_nodeOfDraw[nodes[at].last] = at;
    }
}

const connection::Draw& DrawTree::draw(int number) const {
    static const connection::Draw none;
    return number >= 1 && number <= drawCount() ? m_draws[number - 1] : none;
}

QModelIndex DrawTree::indexOfDraw(int draw) const {
    return draw >= 1 && draw <= drawCount() ? indexOfNode(m_nodeOfDraw[draw]) : QModelIndex();
}

QModelIndex DrawTree::indexOfNode(int node) const {
    return node < 0 ? QModelIndex() : createIndex(m_rowOfNode[node], 0, node);
}

const std::vector<int>& DrawTree::childrenOf(const QModelIndex& parent) const {
    return m_children[parent.isValid() ? parent.internalId() + 1 : 0];
}

QModelIndex DrawTree::index(int row, int column, const QModelIndex& parent) const {
    const std::vector<int>& children = childrenOf(parent);
    if (column != 0 || row < 0 || row >= std::ssize(children))
        return {};
    return createIndex(row, 0, children[row]);
}

QModelIndex DrawTree::parent(const QModelIndex& child) const {
    return child.isValid() ? indexOfNode(node(child).parent) : QModelIndex();
}

int DrawTree::rowCount(const QModelIndex& parent) const {
    return static_cast<int>(childrenOf(parent).size());
}

// A view remembers each row that it expands, unless it is told that the row can have no children.
Qt::ItemFlags DrawTree::flags(const QModelIndex& index) const {
    if (!index.isValid())
        return {};
    const Qt::ItemFlags usual = Qt::ItemIsEnabled | Qt::ItemIsSelectable;
    return childrenOf(index).empty() ? usual | Qt::ItemNeverHasChildren : usual;
}

QVariant DrawTree::data(const QModelIndex& index, int role) const {
    if (!index.isValid())
        return {};
    const Node& one = node(index);
    const connection::Draw& last = draw(one.last);
    const bool isDraw = one.kind == NodeKind::Draw;
    if (role == Qt::DisplayRole)
        return isDraw ? last.call : one.name;
    if (role == Qt::ToolTipRole)
        return plainToolTip(isDraw ? QString("%1(%2)\n%3\n%4")
                                         .arg(last.call, last.parameters, one.program, last.error)
                                         .trimmed()
                                   : one.name);
    return role == drawRole ? one.last : QVariant();
}

} // namespace stillframe::client::models
