// What a resource is, and which of them a draw uses. The player's thread.
#pragma once

#include "wrappers/gl/backend/inspect/bindings.h"

namespace stillframe::gl {

// At the draw's start: each object that it reads or writes, in its display lists too.
std::vector<player::Binding> usesOf(Replayer& replayer, std::uint32_t draw);
// As it is now, without its uses.
protocol::Resource describeResource(Replayer& replayer, const ObjectKey& key);

GLint64 bufferSize(const Features& features, GLuint buffer);

} // namespace stillframe::gl
