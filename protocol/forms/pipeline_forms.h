// The XML form of a draw's pipeline (docs/inspecting.md). Any thread.
#pragma once

#include "protocol/data/inspection_data.h"
#include "protocol/forms/form.h"

namespace stillframe::protocol {

// With its API's name for it.
struct TitledStage : Stage {
    std::string title;

    std::string_view name() const { return stageNames.at(std::size_t(id)); }
};

// Only the stages that the API has.
struct TitledPipeline {
    std::uint32_t draw = 0;
    std::vector<TitledStage> stages;
    std::vector<std::string> notes;
    bool withShaders = true;
};

// One section of one stage.
struct StagePage {
    TitledStage stage;
    Section section = Section::State; // the route says which, and the reply does not
    std::vector<std::string> notes;
};

void describe(Form form, TitledPipeline& pipeline);
void describe(Form form, StagePage& page);
void describe(Form form, TitledStage& stage); // with its shaders, and without its values

} // namespace stillframe::protocol
