#include "protocol/forms/outline_forms.h"

#include <algorithm>
#include <array>

namespace stillframe::protocol {
namespace {

using Kind = OutlineNode::Kind;

constexpr std::array<std::string_view, 5> tags{"Pass", "Group", "Marker", "Draw", "Frame"};

Field fromOne(std::size_t& position) {
    return {[&position] { return std::to_string(position + 1); },
            [&position](std::string_view text) { position = numberFrom<std::size_t>(text) - 1; }};
}

// `draw` counts only for a node that is one.
void describeNode(Form form, OutlineNode& node, OutlinedDraw& draw) {
    if (node.kind == Kind::Draw) {
        form.attribute("index", node.draws.first)
            .attribute("call", node.name)
            .attribute("program", draw.program)
            .attribute("pass", fromOne(draw.pass));
    } else if (node.kind == Kind::Marker) {
        form.attribute("name", node.name).attribute("after", node.after);
    } else {
        describeDraws(form, node.name, node.draws);
        form.attribute("unclosed", unlessEmpty(node.unclosed));
    }
}

void writeNodes(Form top, Outline& outline) {
    std::vector<Form> forms;
    forms.reserve(outline.nodes.size());
    OutlinedDraw none;
    for (OutlineNode& node : outline.nodes) {
        const Form parent = node.parent == OutlineNode::top ? top : forms[node.parent];
        describeNode(forms.emplace_back(parent.child(tags.at(std::size_t(node.kind)))), node,
                     node.kind == Kind::Draw ? outline.draws[node.after] : none);
    }
}

void readNodes(Form form, std::size_t parent, Outline& outline) {
    for (const Form one : form.children()) {
        const auto* tag = std::ranges::find(tags, one.tag());
        if (tag == tags.end())
            continue;
        OutlineNode node{.kind = Kind(tag - tags.begin()),
                         .parent = parent,
                         .after = outline.draws.empty()
                                      ? 0
                                      : outline.nodes[outline.draws.back().node].draws.last};
        OutlinedDraw draw{outline.nodes.size()};
        describeNode(one, node, draw);
        if (node.kind == Kind::Draw) {
            node.draws = {node.draws.first, node.draws.first, 1};
            outline.draws.push_back(draw);
        }
        if (node.draws.count != 0)
            node.after = node.draws.first - 1;
        outline.nodes.push_back(std::move(node));
        readNodes(one, draw.node, outline);
    }
}

// Where contexts take turns, the tree does not have the draws in their order.
void sortDraws(Outline& outline) {
    const auto before = [&](const OutlinedDraw& draw) { return outline.nodes[draw.node].after; };
    if (!std::ranges::is_sorted(outline.draws, {}, before))
        std::ranges::sort(outline.draws, {}, before);
    for (std::size_t at = 0; at < outline.draws.size(); ++at) {
        if (before(outline.draws[at]) != at)
            throw std::runtime_error("its draws are not numbered one by one");
    }
}

} // namespace

void describeDraws(Form form, std::string& name, DrawSet& draws) {
    form.attribute("name", name)
        .attribute("draws", draws.count)
        .attribute("first", onlyIf(draws.count != 0, draws.first))
        .attribute("last", onlyIf(draws.count != 0, draws.last));
}

void describe(Form form, Outline& outline) {
    if (form.reading()) {
        readNodes(form, OutlineNode::top, outline);
        sortDraws(outline);
    } else {
        writeNodes(form, outline);
    }
    form.elements("Warning", outline.warnings);
}

void describe(Form form, std::vector<Pass>& passes) {
    form.each("Pass", passes,
              [](Form one, Pass& pass) { describeDraws(one, pass.name, pass.draws); });
}

} // namespace stillframe::protocol
