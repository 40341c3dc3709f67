#include "wrappers/gl/replay/doubts.h"

#include "wrappers/gl/state/context_state.h"

#include <fmt/format.h>

namespace stillframe::gl {
namespace {

bool mentions(const LinkedProgram& program, bool inFragmentStage, std::string_view word) {
    return std::ranges::any_of(program.shaders, [&](const LinkedShader& shader) {
        return (shader.type == GL_FRAGMENT_SHADER) == inFragmentStage &&
               shader.source.find(word) != std::string::npos;
    });
}

void doubtProgram(GLuint name, const LinkedProgram& program, const Features& features,
                  Warnings& warnings) {
    if (features.since(43, 31) &&
        query(glGetProgramInterfaceiv, name, GL_PROGRAM_OUTPUT, GL_ACTIVE_RESOURCES) == 0)
        warnings.ifPixelsDiffer.add("A fragment shader writes no colour, so what its draws leave "
                                    "in a colour target is undefined.");
    if (!program.has(GL_VERTEX_SHADER))
        return;
    for (const std::string_view colour : {"Color", "SecondaryColor"})
        if (mentions(program, true, fmt::format("gl_{}", colour)) &&
            !mentions(program, false, fmt::format("gl_Front{}", colour)))
            warnings.ifPixelsDiffer.add(
                fmt::format("A fragment shader reads gl_{0}, which is undefined since no earlier "
                            "stage writes gl_Front{0}.",
                            colour));
}

void doubtCompression(Call call, Warnings& warnings) {
    const GLenum target = call.arguments().get(Role::Target);
    if (call.command().name.starts_with("glCompressed") || boundTexture(target) == 0)
        return;
    if (query(glGetTexLevelParameteriv, target, 0, GL_TEXTURE_COMPRESSED) != 0)
        warnings.ifPixelsDiffer.add(fmt::format(
            "{} has the driver compress an image, and it need not do so in the same way twice.",
            call.command().name));
}

} // namespace

void doubtCall(Call call, Programs& programs, const Features& features, Warnings& warnings) {
    if (call.command().has(Trait::WritesTexture))
        doubtCompression(call, warnings);
    if (!call.is(CallFlag::DrawEnd) || !features.since(20, 20))
        return;
    const GLuint name = programOfStage(features, GL_FRAGMENT_SHADER);
    if (LinkedProgram& program = programs.linked(name);
        program.has(GL_FRAGMENT_SHADER) && !std::exchange(program.doubted, true))
        doubtProgram(name, program, features, warnings);
}

} // namespace stillframe::gl
