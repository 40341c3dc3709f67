#include "player/inspect/questions.h"
#include "player/player_loop.h"

namespace stillframe::player {
namespace {

using protocol::Property;

void markChanges(protocol::Stage& stage, const protocol::Stage& before) {
    using Key = std::tuple<protocol::Section, std::string_view, std::string_view>;
    std::map<Key, std::string_view> values;
    for (const Property& property : before.properties)
        values[{property.section, property.group, property.name}] = property.value;
    for (Property& property : stage.properties) {
        const std::string_view value = values[{property.section, property.group, property.name}];
        if (value != property.value)
            property.previousValue = value;
    }
}

} // namespace

protocol::Pipeline readPipeline(Backend& backend, const protocol::GetPipeline& request) {
    backend.draws()[request.draw]; // refuses a bad number
    const bool marks = request.markChanges && request.draw != 0;
    std::vector<protocol::Pipeline> read;
    backend.visit(backend.draws().beforeEach(request.draw - (marks ? 1 : 0), request.draw),
                  [&](const Moment&, View& view) { read.push_back(view.pipeline()); });
    for (std::size_t stage = 0; marks && stage < read[0].stages.size(); ++stage)
        markChanges(read[1].stages[stage], read[0].stages[stage]);
    read.back().draw = numberOf(request.draw);
    return std::move(read.back());
}

} // namespace stillframe::player
