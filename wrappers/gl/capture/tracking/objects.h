// Keeps a Context's knowledge of the program's objects up to date. On the context's thread.
#pragma once

#include "wrappers/gl/capture/tracking/context.h"

namespace stillframe::gl {

// After the driver has returned from a call that has the trait Tracked.
void trackObjects(Context& context, Arguments call);

// Before the driver gets a deletion: another thread may be given the name at once.
void trackDeletion(Context& context, Arguments call);

struct ImportedImage {
    NameClass nameClass;
    GLuint name;
    GLenum target;
};
// After a call whose action is Import. May leave a GL error.
std::vector<ImportedImage> imagesImportedBy(Arguments call);

// Commands that the program has used, anywhere, and that a snapshot cannot account for.
void noteUncovered(Id id);
std::vector<Id> uncoveredCommands();

std::shared_ptr<const ShaderRecipe> recipeFromDriver(GLuint shader);

// After glGetProgramBinary. Under the share group's mutex.
void rememberBinary(ShareGroup& group, Arguments call);
// As it would be for that program; empty if the binary is from elsewhere.
std::optional<ProgramRecipe> recipeOfBinary(ByteView binary, GLuint program);

} // namespace stillframe::gl
