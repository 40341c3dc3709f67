// Makes one of the user's changes to a draw's state or uniforms. The player's thread.
#pragma once

#include "player/debug/experiments.h"
#include "player/debug/typed_values.h"
#include "wrappers/gl/state/driver.h"

namespace stillframe::gl {

using player::TypedNumber;
using player::Undo;

// Each is false if the context has no such name now, and refuses a value that does not fit.
bool changeState(const Features& features, const protocol::Experiment& experiment, Undo& undo);
bool changeStride(const Features& features, const protocol::Experiment& experiment, Undo& undo);
bool changeUniform(const Features& features, const protocol::Experiment& experiment, Undo& undo);
// Whichever it is.
bool makeChange(const Features& features, const protocol::Experiment& experiment, Undo& undo);
// After changeState: refuses a value that the driver has clamped to another.
void checkStateKept(const Features& features, const protocol::Experiment& experiment);

player::ValueType valueTypeOf(Scalar scalar, std::size_t count);

} // namespace stillframe::gl
