// Traces one invocation of a dispatch. The whole dispatch runs, and its outputs are all the memory
// that it may write.
#include "player/player_loop.h"
#include "wrappers/gl/backend/inspect/bindings.h"
#include "wrappers/gl/backend/inspect/image_reading.h"
#include "wrappers/gl/backend/shaders/probed_stage.h"

#include <fmt/ranges.h>

namespace stillframe::gl {
namespace {

using tracing::Memory;

Bytes contentsOf(Replayer& replayer, const ObjectKey& key) {
    const ScopedOwner owner(replayer, key);
    const Features& features = replayer.device().features();
    Bytes bytes;
    if (key.nameClass == NameClass::Buffer) {
        const ScopedBuffer bound(GL_COPY_READ_BUFFER, owner.name());
        bytes.resize(boundBufferSize(features, GL_COPY_READ_BUFFER));
        return readBuffer(features, owner.name(), 0, bytes) ? bytes : Bytes();
    }
    const ImageObject object = describeImageObject(replayer, key, owner.name());
    for (const MipLevel& level : object.levels)
        for (const GLint layer : level.layers)
            for (const auto& image : readSamples(replayer, object, level, layer, Aspect::Color))
                bytes.insert(bytes.end(), image.pixels.begin(), image.pixels.end());
    return bytes;
}

// With the dispatch's bindings in place.
Memory writtenMemory(Replayer& replayer, std::uint32_t draw) {
    awaitStores(replayer.device().features());
    Memory memory;
    for (const Binding& one : bindingsOf(replayer, replayer.file().callOf(draw), false))
        if (one.writes && one.resource)
            memory[resourceId(replayer.file(), *one.resource)] =
                contentsOf(replayer, *one.resource);
    std::erase_if(memory, [](const auto& entry) { return entry.second.empty(); });
    clearErrors();
    return memory;
}

Memory realMemory(Replayer& replayer, std::uint32_t draw) {
    replayer.seekBefore(draw);
    replayer.seekAfter(draw);
    return writtenMemory(replayer, draw);
}

std::string rangeOf(Call call, GLuint program) {
    if (call.id() != Id::glDispatchCompute)
        return "a global id within its groups";
    std::array<GLint, 3> last{};
    glGetProgramiv(program, GL_COMPUTE_WORK_GROUP_SIZE, last.data());
    for (std::size_t axis = 0; axis < 3; ++axis)
        last.at(axis) = last.at(axis) * call.arguments().at<GLint>(axis) - 1;
    return fmt::format("a global id from 0,0,0 to {}", fmt::join(last, ","));
}

} // namespace

protocol::ShaderTrace traceInvocation(Replayer& replayer, const protocol::TraceShader& request,
                                      Calls calls) {
    const std::uint32_t draw = request.draw;
    seekStage(replayer, draw, glsl::Stage::Compute);
    const DebuggedStage stage(replayer, draw, glsl::Stage::Compute);
    const ProbedStage probed(replayer, stage, {.calls = calls});
    const ProbedStage::Wanted wanted{request.invocation.x, request.invocation.y,
                                     request.invocation.z};
    std::optional<glsl::Steps> steps;
    if (std::ranges::count(wanted, glsl::RecordHeader::any) == 0)
        steps = probed.trace([&](std::uint32_t words) {
            replayer.seekBefore(draw);
            replayer.invalidate();
            return probed.record(wanted, words, [&] { replayer.runAgain(draw); });
        });
    if (!steps)
        throw player::BadRequest(fmt::format(
            "draw {} has no invocation {}. Give {}.", player::numberOf(draw),
            fmt::join(wanted, ","), rangeOf(replayer.file().callOf(draw), stage.program())));
    tracing::checkMemory(steps->trace, writtenMemory(replayer, draw),
                         [&] { return realMemory(replayer, draw); });
    return std::move(steps->trace);
}

} // namespace stillframe::gl
