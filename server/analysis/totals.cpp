#include "server/analysis/totals.h"

#include "server/analysis/outline.h"

#include <map>

namespace stillframe::server::analysis {
namespace {

using protocol::CounterRow;
using protocol::OutlineNode;
using protocol::Total;

bool addsUp(const protocol::Counter& counter) {
    return counter.usage == "items" || counter.usage == "milliseconds";
}

// Shortest to shortest and so on, so that the median stays the sum of the medians.
void add(protocol::Times& sum, const protocol::Times& times) {
    if (sum.runs.size() != times.runs.size())
        sum = {};
    for (std::size_t run = 0; run < sum.runs.size(); ++run)
        sum.runs[run] += times.runs[run];
}

void add(Total& total, const CounterRow& row) {
    total.draws.add(row.draw);
    for (std::size_t column = 0; column < total.sums.values.size(); ++column) {
        std::optional<double>& sum = total.sums.values[column];
        const std::optional<double> value = row.values.at(column);
        sum = sum && value ? std::optional(*sum + *value) : std::nullopt;
    }
    add(total.sums.times, row.times);
}

Total emptyTotal(std::string name, const protocol::CounterTable& table) {
    Total total{std::move(name)};
    for (const protocol::Counter& counter : table.columns)
        total.sums.values.push_back(addsUp(counter) ? std::optional(0.0) : std::nullopt);
    if (!table.rows.empty())
        total.sums.times.runs.resize(table.rows[0].times.runs.size());
    if (table.otherCalls)
        total.otherCalls.runs.resize(table.otherCalls->empty()
                                         ? table.repeats
                                         : table.otherCalls->front().times.runs.size());
    return total;
}

// Totals that are made when their name first comes up.
class TotalsByName {
public:
    explicit TotalsByName(const protocol::CounterTable& table) : m_table(table) {}

    std::size_t open(const std::string& name) {
        const auto [entry, isNew] = m_positions.try_emplace(name, m_totals.size());
        if (isNew)
            m_totals.push_back(emptyTotal(name, m_table));
        return entry->second;
    }
    Total& at(std::size_t position) { return m_totals[position]; }
    Total& named(const std::string& name) { return at(open(name)); }

    std::vector<Total> take() {
        std::erase_if(m_totals, [](const Total& total) {
            return total.draws.count == 0 &&
                   (total.otherCalls.empty() || total.otherCalls.highest() == 0);
        });
        return std::move(m_totals);
    }

private:
    const protocol::CounterTable& m_table;
    std::map<std::string, std::size_t> m_positions;
    std::vector<Total> m_totals;
};

} // namespace

std::vector<std::size_t> groupNodes(const protocol::Outline& outline) {
    std::vector<std::size_t> groups{OutlineNode::top};
    for (std::size_t node = 0; node < outline.nodes.size(); ++node)
        if (outline.nodes[node].kind == OutlineNode::Kind::Group)
            groups.push_back(node);
    return groups;
}

protocol::Totals addUp(const protocol::CounterTable& table, const protocol::Outline& outline) {
    Total all = emptyTotal("all draws", table);
    TotalsByName passes(table);
    TotalsByName markers(table);
    TotalsByName programs(table);
    const std::vector<std::size_t> groups = groupNodes(outline);
    std::map<std::size_t, std::size_t> totalOfGroup;
    for (const std::size_t node : std::span(groups).subspan(1))
        totalOfGroup[node] = markers.open(markerPath(outline, node));
    const auto forEachMarkerAround = [&](std::size_t node, const auto& visit) {
        for (std::size_t at = node; at != OutlineNode::top; at = outline.nodes[at].parent)
            if (const auto group = totalOfGroup.find(at); group != totalOfGroup.end())
                visit(markers.at(group->second));
    };
    for (const CounterRow& row : table.rows) {
        const protocol::OutlinedDraw& draw = outline.draws.at(row.draw - 1);
        add(all, row);
        add(passes.named(outline.passes[draw.pass].name), row);
        add(programs.named(draw.program), row);
        forEachMarkerAround(draw.node, [&](Total& marker) { add(marker, row); });
    }
    for (const protocol::CallCost& cost :
         table.otherCalls.value_or(std::vector<protocol::CallCost>())) {
        const auto addTo = [&](Total& total) { add(total.otherCalls, cost.times); };
        addTo(all);
        // The quick calls of one function may lie anywhere in the frame.
        if (!cost.byItself)
            continue;
        // One that lies between two passes is neither's.
        if (cost.draw != 0)
            if (const protocol::Pass& pass = outline.passes[outline.draws.at(cost.draw - 1).pass];
                cost.draw > pass.draws.first)
                addTo(passes.named(pass.name));
        forEachMarkerAround(groups.at(cost.group), addTo);
    }
    return {std::move(all), passes.take(), markers.take(), programs.take()};
}

} // namespace stillframe::server::analysis
