// Experiments, as changes to a draw's state. Each throws BadRequest if the value does not fit. The
// player's thread.
#pragma once

#include "protocol/data/debugging_data.h"
#include "wrappers/vk/state/draw_state.h"

namespace stillframe::vk {

// A state or a uniform. False if the draw has none of that name.
bool change(DrawState& state, const protocol::Experiment& experiment, const Catalog& catalog);

struct Replacement {
    std::uint64_t codeHash = 0; // of the shader that it replaces, wherever that is used
    std::string entry;
    spirv::Words words;

    void applyTo(DrawState& state) const;
};

// `state` is that of the experiment's draw.
Replacement compileReplacement(const DrawState& state, const protocol::Experiment& experiment,
                               const Catalog& catalog);

} // namespace stillframe::vk
