// Which textures and renderbuffers have one storage through an EGL image, in any share groups.
// Any thread.
#pragma once

#include "wrappers/gl/capture/tracking/context.h"

namespace stillframe::gl {

using GroupObject = std::tuple<std::uint32_t, NameClass, GLuint>; // in a share group

// After eglCreateImage has worked. An object that the image is made of counts as imported from then
// on, since it can change through the image.
void trackEglImage(Arguments call);
void takeStorageOfEglImage(const GroupObject& object, Word image);
void forgetEglStorage(const GroupObject& object);

// The others that have its storage.
std::vector<GroupObject> siblingsOf(const GroupObject& object);

} // namespace stillframe::gl
