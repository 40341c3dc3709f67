// Which objects a call of the frame changes, so that only those are made again for the next replay.
// The player's thread.
#pragma once

#include "wrappers/gl/replay/object_store.h"

namespace stillframe::gl {

// Just before the call runs, in its context.
void noteChanges(Call call, Names& names, const ObjectStore& store, Changes& changes);

} // namespace stillframe::gl
