#include "client/models/frame_graph.h"

#include <algorithm>
#include <map>
#include <set>

namespace stillframe::client::models {

FrameGraph graphOf(std::span<const protocol::Pass> passes, const ResourceIndex& resources) {
    FrameGraph graph;
    std::map<const protocol::Resource*, FrameGraph::Flow> lastWritten;
    for (const protocol::Pass& pass : passes) {
        const std::size_t position = graph.boxes.size();
        FrameGraph::Box& box = graph.boxes.emplace_back(FrameGraph::Box{pass});
        std::set<FrameGraph::Flow> flows;
        for (int draw = int(pass.draws.first); draw <= int(pass.draws.last); ++draw) {
            for (const protocol::Resource* read : resources.readBy(draw))
                if (const auto source = lastWritten.find(read);
                    source != lastWritten.end() && source->second.from != position)
                    flows.insert({source->second.from, source->second.output, position});
            for (const protocol::Resource* written : resources.writtenBy(draw)) {
                const auto [last, isNew] = lastWritten.try_emplace(written);
                if (!isNew && last->second.from == position)
                    continue;
                last->second = {position, box.outputs.size()};
                box.outputs.push_back(written->id);
            }
        }
        for (const FrameGraph::Flow& flow : flows) {
            box.column = std::max(box.column, graph.boxes[flow.from].column + 1);
            graph.flows.push_back(flow);
        }
    }
    return graph;
}

} // namespace stillframe::client::models
