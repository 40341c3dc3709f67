// The exact values of any image. The player's thread.
#pragma once

#include "wrappers/gl/backend/inspect/image_objects.h"

namespace stillframe::gl {

// One picture for each sample, with rows from the top. Empty if the driver offers no way.
// `resolved` lets a multisampled window give the one picture that it would show.
std::vector<protocol::Image> readSamples(Replayer& replayer, const ImageObject& object,
                                         const MipLevel& level, GLint layer, Aspect aspect,
                                         bool resolved = false);
// Puts back what that gave.
void writeSamples(Replayer& replayer, const ImageObject& object, GLint level, GLint layer,
                  Aspect aspect, const std::vector<protocol::Image>& samples);

} // namespace stillframe::gl
