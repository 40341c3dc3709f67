#include "client/models/draw_tree.h"

namespace stillframe::client::models {

using NodeKind = DrawTree::Node::Kind;

void DrawTree::setDraws(std::vector<protocol::Event> draws) {
    beginResetModel();
    m_draws = std::move(draws);
    m_outline = {};
    m_resources = {};
    for (std::uint32_t before = 0; before < m_draws.size(); ++before) {
        m_outline.nodes.push_back({.draws = {before + 1, before + 1, 1}, .after = before});
        m_outline.draws.push_back({before});
    }
    arrange();
    endResetModel();
}

bool DrawTree::setOutline(protocol::Outline outline) {
    const auto outOfRange = [&](const Node& node) {
        return std::max(node.after, node.draws.last) > m_draws.size();
    };
    if (std::ranges::any_of(outline.nodes, outOfRange) || outline.draws.size() != m_draws.size())
        return false;
    beginResetModel();
    m_outline = std::move(outline);
    for (const Node& node : m_outline.nodes) {
        if (node.kind == NodeKind::Pass)
            m_outline.passes.push_back({node.name, node.draws});
    }
    namePasses();
    arrange();
    endResetModel();
    return true;
}

void DrawTree::setPasses(std::vector<protocol::Pass> passes) {
    m_outline.passes = std::move(passes);
    namePasses();
}

void DrawTree::setResources(ResourceIndex resources) {
    m_resources = std::move(resources);
    namePasses();
}

// Empty if the program has named neither a group around them nor what they write.
std::string DrawTree::titleOf(const protocol::DrawSet& draws) const {
    if (draws.first < 1 || draws.last > m_outline.draws.size())
        return {};
    const Node* group = nullptr;
    for (std::size_t at = m_outline.draws[draws.first - 1].node; at != Node::top && !group;
         at = m_outline.nodes[at].parent)
        if (const Node& one = m_outline.nodes[at];
            one.kind == NodeKind::Group && one.draws.last >= draws.last)
            group = &one;
    if (group && group->draws.count == draws.count)
        return group->name;
    std::string title;
    for (const protocol::Resource* target : m_resources.writtenBy(int(draws.last)))
        if (!target->label.empty())
            title += (title.empty() ? "" : ", ") + target->label;
    return group && !title.empty() ? group->name + ": " + title : title;
}

void DrawTree::namePasses() {
    const auto rename = [this](auto& pass) {
        if (std::string title = titleOf(pass.draws); !title.empty())
            pass.name = std::move(title);
    };
    std::ranges::for_each(m_outline.passes, rename);
    for (Node& node : m_outline.nodes)
        if (node.kind == NodeKind::Pass)
            rename(node);
}

void DrawTree::setFilter(const QString& words) {
    beginResetModel();
    m_filter = WordFilter(words);
    arrange();
    endResetModel();
}

bool DrawTree::showsAllPasses() const {
    return std::ranges::all_of(m_outline.draws, [this](const protocol::OutlinedDraw& draw) {
        const std::size_t parent = m_outline.nodes[draw.node].parent;
        return parent != Node::top && m_outline.nodes[parent].kind == NodeKind::Pass;
    });
}

bool DrawTree::matches(const Node& node) const {
    if (m_filter.empty())
        return true;
    if (node.kind != NodeKind::Draw)
        return m_filter.matches({toQt(node.name)});
    const int number = rangeOf(node).last;
    const protocol::Event& one = draw(number);
    std::string texts = one.call + ' ' + one.parameters + ' ' + one.error + ' ' +
                        m_outline.draws[number - 1].program + ' ' + std::to_string(number);
    for (const protocol::Resource* read : m_resources.readBy(number))
        texts.append(" ").append(read->label.empty() ? read->id : read->label);
    return m_filter.matches({toQt(texts)});
}

// A match shows all that is inside it, and the groups around it.
void DrawTree::arrange() {
    const std::vector<Node>& nodes = m_outline.nodes;
    const int count = static_cast<int>(nodes.size());
    std::vector<bool> shown(count);
    for (int at = 0; at < count; ++at)
        shown[at] =
            (nodes[at].parent != Node::top && shown[nodes[at].parent]) || matches(nodes[at]);
    for (int at = count - 1; at >= 0; --at) {
        if (shown[at] && nodes[at].parent != Node::top)
            shown[nodes[at].parent] = true;
    }
    m_children.assign(count + 1, {});
    m_rowOfNode.assign(count, -1);
    for (int at = 0; at < count; ++at) {
        if (!shown[at])
            continue;
        std::vector<int>& siblings =
            m_children[nodes[at].parent == Node::top ? 0 : nodes[at].parent + 1];
        m_rowOfNode[at] = static_cast<int>(siblings.size());
        siblings.push_back(at);
    }
}

QString DrawTree::programOf(int draw) const {
    return draw >= 1 && draw <= drawCount() ? toQt(m_outline.draws[draw - 1].program) : QString();
}

const protocol::Event& DrawTree::draw(int number) const {
    static const protocol::Event none;
    return number >= 1 && number <= drawCount() ? m_draws[number - 1] : none;
}

QModelIndex DrawTree::indexOfDraw(int draw) const {
    return draw >= 1 && draw <= drawCount() ? indexOfNode(m_outline.draws[draw - 1].node)
                                            : QModelIndex();
}

QModelIndex DrawTree::indexOfNode(std::size_t node) const {
    return node == Node::top || m_rowOfNode[node] < 0 ? QModelIndex()
                                                      : createIndex(m_rowOfNode[node], 0, node);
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
    const int number = rangeOf(one).last;
    const protocol::Event& last = draw(number);
    const bool isDraw = one.kind == NodeKind::Draw;
    if (role == Qt::DisplayRole)
        return toQt(isDraw ? last.call : one.name);
    if (role == Qt::ToolTipRole)
        return plainToolTip(isDraw ? QString("%1(%2)\n%3\n%4")
                                         .arg(toQt(last.call), toQt(last.parameters),
                                              programOf(number), toQt(last.error))
                                         .trimmed()
                                   : toQt(one.name));
    return role == drawRole ? number : QVariant();
}

} // namespace stillframe::client::models
