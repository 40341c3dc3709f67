#include "wrappers/gl/replay/doubts.h"

#include "player/reduce/stripping.h"
#include "wrappers/gl/state/context_state.h"

#include <fmt/format.h>
#include <regex>

namespace stillframe::gl {
namespace {

bool mentions(const LinkedProgram& program, bool inFragmentStage, std::string_view word) {
    return std::ranges::any_of(program.shaders, [&](const LinkedShader& shader) {
        return (shader.type == GL_FRAGMENT_SHADER) == inFragmentStage &&
               shader.source.find(word) != std::string::npos;
    });
}

// Sums and the like end the same in any order, as long as nothing takes a value from the middle.
bool isOrderFree(const std::string& code, const std::smatch& call) {
    const std::string_view before(code.data(), call.position());
    const std::size_t last = before.find_last_not_of(" \t\r\n");
    const std::string name = call.str(1);
    return last != std::string_view::npos &&
           std::string_view(";{})").find(before[last]) != std::string_view::npos &&
           !name.ends_with("Exchange") && !name.ends_with("CompSwap");
}

// Replays may agree with each other by chance, so comparing two of them does not always show this.
void doubtTiming(const LinkedShader& shader, Warnings& warnings) {
    static const std::regex call(R"(\b((atomic|imageAtomic)[A-Z]\w{0,30})\s{0,9}\()");
    if (shader.source.find("_shader_clock") != std::string::npos ||
        shader.source.find("_shader_realtime_clock") != std::string::npos)
        warnings.ifPixelsDiffer.add("A shader can read the clock, which differs in each run.");
    // The plain search spares most shaders the far slower regex.
    if (shader.source.find("tomic") == std::string::npos)
        return;
    const std::string code = player::glslWithoutComments(shader.source);
    for (std::sregex_iterator use(code.begin(), code.end(), call), end; use != end; ++use)
        if (!isOrderFree(code, *use))
            return warnings.ifPixelsDiffer.add(
                fmt::format("A shader calls {}, whose result may depend on the order in which "
                            "invocations run. That can change from one run to the next.",
                            use->str(1)));
}

// A bit for each draw buffer. All are set where the source does not show which.
std::uint32_t writtenColours(GLuint name, const LinkedProgram& program) {
    constexpr std::uint32_t all = ~0U;
    constexpr int bits = 32;
    std::uint32_t written = 0;
    for (GLint at = query(glGetProgramInterfaceiv, name, GL_PROGRAM_OUTPUT, GL_ACTIVE_RESOURCES);
         at-- > 0;) {
        const std::array<GLenum, 2> asked{GL_LOCATION, GL_ARRAY_SIZE};
        std::array<GLint, 2> told{};
        glGetProgramResourceiv(name, GL_PROGRAM_OUTPUT, at, 2, asked.data(), 2, nullptr,
                               told.data());
        const auto [first, count] = told;
        for (GLint slot = first; first >= 0 && slot < std::min(first + count, bits); ++slot)
            written |= 1U << slot;
    }
    if (mentions(program, true, "gl_FragColor"))
        return all;
    if (!mentions(program, true, "gl_FragData"))
        return written;
    static const std::regex element(R"(gl_FragData(\[(\d)\])?)");
    written = 0;
    for (const LinkedShader& shader : program.shaders) {
        const std::string code = player::glslWithoutComments(shader.source);
        for (std::sregex_iterator use(code.begin(), code.end(), element), end; use != end; ++use)
            written |= (*use)[2].matched ? 1U << std::stoi(use->str(2)) : all;
    }
    return written;
}

void doubtUnwrittenColours(GLuint name, const LinkedProgram& program, Warnings& warnings) {
    const std::uint32_t written = writtenColours(name, program);
    for (GLint slot = std::min(getInteger(GL_MAX_DRAW_BUFFERS), 32); slot-- > 0;)
        if ((written >> slot & 1) == 0 && getInteger(GL_DRAW_BUFFER0 + slot) != GL_NONE)
            warnings.ifPixelsDiffer.add(
                fmt::format("A fragment shader writes no colour for draw buffer {}, so what its "
                            "draws leave there is undefined.",
                            slot));
}

void doubtColours(GLuint name, const LinkedProgram& program, const Features& features,
                  Warnings& warnings) {
    if (features.since(43, 31))
        doubtUnwrittenColours(name, program, warnings);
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
    if (call.command().find(Data::Compressed) || boundTexture(target) == 0)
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
    const auto doubtProgramOf = [&](GLenum stage) {
        const GLuint name = programOfStage(features, stage);
        LinkedProgram& program = programs.linked(name);
        if (std::exchange(program.doubted, true))
            return;
        for (const LinkedShader& shader : program.shaders)
            doubtTiming(shader, warnings);
        if (program.has(GL_FRAGMENT_SHADER))
            doubtColours(name, program, features, warnings);
    };
    doubtProgramOf(GL_FRAGMENT_SHADER);
    if (features.since(43, 31))
        doubtProgramOf(GL_COMPUTE_SHADER);
}

} // namespace stillframe::gl
