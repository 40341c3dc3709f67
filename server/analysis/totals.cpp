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

void add(Total& total, const CounterRow& row, const protocol::CounterTable& table) {
    CounterRow& sums = total.sums;
    if (total.draws.count == 0) {
        for (const protocol::Counter& counter : table.columns)
            sums.values.push_back(addsUp(counter) ? std::optional(0.0) : std::nullopt);
        sums.times.runs.resize(row.times.runs.size());
    }
    total.draws.add(row.draw);
    for (std::size_t column = 0; column < sums.values.size(); ++column) {
        std::optional<double>& sum = sums.values[column];
        const std::optional<double> value = row.values.at(column);
        sum = sum && value ? std::optional(*sum + *value) : std::nullopt;
    }
    // Shortest to shortest and so on, so that the median stays the sum of the medians.
    if (sums.times.runs.size() != row.times.runs.size())
        sums.times = {};
    for (std::size_t run = 0; run < sums.times.runs.size(); ++run)
        sums.times.runs[run] += row.times.runs[run];
}

// Totals that are made when their name first comes up.
class Ledger {
public:
    std::size_t open(const std::string& name) {
        const auto [entry, isNew] = m_positions.try_emplace(name, m_totals.size());
        if (isNew)
            m_totals.push_back({name});
        return entry->second;
    }
    Total& at(std::size_t position) { return m_totals[position]; }
    Total& named(const std::string& name) { return at(open(name)); }

    std::vector<Total> take() {
        std::erase_if(m_totals, [](const Total& total) { return total.draws.count == 0; });
        return std::move(m_totals);
    }

private:
    std::map<std::string, std::size_t> m_positions;
    std::vector<Total> m_totals;
};

} // namespace

protocol::Totals addUp(const protocol::CounterTable& table, const protocol::Outline& outline) {
    Total all{"all draws"};
    Ledger passes;
    Ledger markers;
    Ledger programs;
    std::map<std::size_t, std::size_t> totalOfGroup;
    for (std::size_t node = 0; node < outline.nodes.size(); ++node)
        if (outline.nodes[node].kind == OutlineNode::Kind::Group)
            totalOfGroup[node] = markers.open(markerPath(outline, node));
    for (const CounterRow& row : table.rows) {
        const protocol::OutlinedDraw& draw = outline.draws.at(row.draw - 1);
        add(all, row, table);
        add(passes.named(outline.passes[draw.pass].name), row, table);
        add(programs.named(draw.program), row, table);
        for (std::size_t at = draw.node; at != OutlineNode::top; at = outline.nodes[at].parent)
            if (const auto group = totalOfGroup.find(at); group != totalOfGroup.end())
                add(markers.at(group->second), row, table);
    }
    return {std::move(all), passes.take(), markers.take(), programs.take()};
}

} // namespace stillframe::server::analysis
