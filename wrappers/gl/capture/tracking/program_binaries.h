// What each program binary that this process has taken from the driver was built from. One that it
// loads again is then captured as its source, which any driver can run and users can read. Any
// thread.
#pragma once

#include "wrappers/gl/capture/tracking/context.h"

namespace stillframe::gl {

// After glGetProgramBinary. Under the share group's mutex.
void rememberBinary(ShareGroup& group, Arguments call);

// As it would be for that program; empty if the binary is from elsewhere.
std::optional<ProgramRecipe> recipeOfBinary(ByteView binary, GLuint program);

} // namespace stillframe::gl
