// The context's state and bindings as the named values of each stage. The player's thread.
#pragma once

#include "wrappers/gl/backend/inspect/bindings.h"

namespace stillframe::gl {

// The state table's values under the names of setting_names.h, and the fixed-function matrices.
void addContextState(protocol::Pipeline& pipeline, const Features& features);
void addFramebufferState(protocol::Stage& stage, Replayer& replayer);
void addBinding(protocol::Stage& stage, Replayer& replayer, const Binding& binding);

} // namespace stillframe::gl
