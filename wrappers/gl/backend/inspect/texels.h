// The exact values of any image. The player's thread.
#pragma once

#include "protocol/link/inspection_messages.h"
#include "wrappers/gl/backend/inspect/image_objects.h"

namespace stillframe::gl {

// One picture for each sample, with rows from the top. Empty if the driver offers no way.
// `resolved` lets a multisampled window give the one picture that it would show.
std::vector<protocol::Image> readSamples(Replayer& replayer, const ImageObject& object,
                                         const MipLevel& level, GLint layer, Aspect aspect,
                                         bool resolved = false);

protocol::Texels readTexels(Replayer& replayer, const protocol::GetTexels& request);

} // namespace stillframe::gl
