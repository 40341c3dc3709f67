// The objects that a call names. Any thread.
#pragma once

#include "wrappers/gl/calls/call.h"

#include <functional>

namespace stillframe::gl {

// The class of a parameter's names, which for some commands another argument gives.
NameClass nameClassOf(Arguments call, std::size_t parameter);

// Each name among a call's arguments and its result.
void forEachName(Call call, const std::function<void(NameClass, GLuint)>& visit);

// In stored calls, changes each name of that class that is an argument by itself.
void renameObjects(Bytes& calls, NameClass nameClass, const std::function<GLuint(GLuint)>& rename);

} // namespace stillframe::gl
