// Queries of the player's own. Each belongs to its context. The player's thread.
#pragma once

#include "player/backend.h"
#include "wrappers/gl/replay/device.h"

namespace stillframe::gl {

// Each gives the query's name.
GLuint inQuery(GLenum target, const std::function<void()>& work);
inline GLuint inSampleQuery(const Features& features, const std::function<void()>& work) {
    return inQuery(features.es() ? GL_ANY_SAMPLES_PASSED : GL_SAMPLES_PASSED, work);
}
// Waits for it, and deletes it. Empty if it never ran.
std::optional<std::uint64_t> takeQuery(const Features& features, GLuint name);

bool hasTimer(const Features& features);
// Whether, since this was last asked, something such as a change of clock rate made times void.
bool timerWasDisturbed(const Features& features);
// How long `work` takes the GPU, with nothing else in flight.
double wallMilliseconds(const std::function<void()>& work);
// With a costly draw of our own.
void testTimer(Device& device, const std::function<void(const player::TimerTest&)>& use);

} // namespace stillframe::gl
