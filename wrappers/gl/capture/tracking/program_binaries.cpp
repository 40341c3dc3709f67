// What each program binary that this process has taken from the driver was built from. One that it
// loads again is then captured as its source, which any driver can run and users can read. Any
// thread.
#include "wrappers/gl/calls/call_names.h"
#include "wrappers/gl/capture/tracking/objects.h"
#include "wrappers/gl/state/digests.h"

namespace stillframe::gl {
namespace {

struct Binaries {
    std::mutex mutex;
    std::map<std::uint64_t, ProgramRecipe> recipes;
};

Binaries& binaries() {
    static auto& instance = *new Binaries;
    return instance;
}

} // namespace

void rememberBinary(ShareGroup& group, Arguments call) {
    const auto known = group.programs.find(call.at(0));
    const auto* bytes = call.at<const std::uint8_t*>(4);
    if (known == group.programs.end() || known->second.shaders.empty() || bytes == nullptr)
        return;
    const auto* length = call.at<const GLsizei*>(2);
    const GLint size =
        length != nullptr ? *length : query(glGetProgramiv, call.at(0), GL_PROGRAM_BINARY_LENGTH);
    if (size <= 0 || size > call.at<GLsizei>(1))
        return;
    const std::lock_guard lock(binaries().mutex);
    binaries().recipes[digestOf({bytes, std::size_t(size)})] = known->second;
}

std::optional<ProgramRecipe> recipeOfBinary(ByteView binary, GLuint program) {
    const std::lock_guard lock(binaries().mutex);
    const auto found = binaries().recipes.find(digestOf(binary));
    if (found == binaries().recipes.end())
        return std::nullopt;
    ProgramRecipe recipe{found->second.shaders, found->second.linkedInputs};
    for (Bytes& input : recipe.linkedInputs)
        renameObjects(input, NameClass::Program, [&](GLuint) { return program; });
    return recipe;
}

} // namespace stillframe::gl
