#include "wrappers/gl/backend/inspect/bindings.h"

#include "wrappers/gl/backend/inspect/missing.h"
#include "wrappers/gl/backend/inspect/vertex_inputs.h"
#include "wrappers/gl/state/context_state.h"

#include <algorithm>
#include <fmt/ranges.h>

namespace stillframe::gl {
namespace {

using protocol::StageId;

void addVertexBindings(std::vector<Binding>& all, Replayer& replayer) {
    for (const VertexInput& input : readVertexInputs(replayer)) {
        const VertexArray& array = input.array;
        Binding& binding = addBuffer(all, replayer, StageId::IA, input.name, array.buffer);
        binding.reads = input.used;
        binding.barrier = GL_VERTEX_ATTRIB_ARRAY_BARRIER_BIT;
        binding.part.offset = GLint64(array.pointer);
        if (array.array == genericArray)
            binding.with("location", array.index);
        if (!array.enabled) {
            binding.with("source", "current value")
                .with("value", fmt::format("{:.9g}", fmt::join(currentValue(array), ", ")));
            continue;
        }
        constexpr std::array conversions{"float", "normalized", "integer", "double"};
        binding.with("source", array.buffer != 0 ? "buffer" : "client memory")
            .with("size", array.size == GL_BGRA ? "GL_BGRA" : std::to_string(array.size))
            .with("type", enumName(array.type))
            .with("conversion", conversions.at(std::size_t(array.conversion)))
            .with("stride", GLint64(input.step))
            .with("divisor", array.divisor);
        if (array.buffer != 0)
            binding.with("offset", GLint64(array.pointer));
    }
}

// The buffers that the call's own arguments point into.
void addArgumentBindings(std::vector<Binding>& all, Replayer& replayer, Call call) {
    const Command& command = call.command();
    const auto add = [&](StageId stage, const char* slot, GLenum target, GLbitfield barrier,
                         const char* offset) -> Binding& {
        const GLuint buffer = boundBuffer(target);
        Binding& binding = addBuffer(all, replayer, stage, slot, buffer);
        binding.barrier = barrier;
        if (!command.find(Data::IndexLists))
            binding.part.offset = call.arguments().get<GLint64>(offset);
        return binding.with("source", buffer != 0 ? "buffer" : "client memory");
    };
    if (command.has(Trait::Arrays) && command.find(Role::Type))
        add(StageId::IA, "indices", GL_ELEMENT_ARRAY_BUFFER, GL_ELEMENT_ARRAY_BARRIER_BIT,
            "indices")
            .with("type", enumName(call.arguments().get(Role::Type)));
    if (command.find(Data::Indirect))
        add(StageId::IA, "indirect", GL_DRAW_INDIRECT_BUFFER, GL_COMMAND_BARRIER_BIT, "indirect");
    if (command.find("maxdrawcount"))
        add(StageId::IA, "drawCount", GL_PARAMETER_BUFFER, GL_COMMAND_BARRIER_BIT, "drawcount");
    if (call.id() == Id::glDispatchComputeIndirect)
        add(StageId::CS, "indirect", GL_DISPATCH_INDIRECT_BUFFER, GL_COMMAND_BARRIER_BIT,
            "indirect");
    if (call.id() == Id::glDrawPixels || call.id() == Id::glBitmap)
        add(StageId::PS, "pixels", GL_PIXEL_UNPACK_BUFFER, GL_PIXEL_BUFFER_BARRIER_BIT, "pixels");
}

void addFeedbackBindings(std::vector<Binding>& all, Replayer& replayer) {
    const Features& features = replayer.device().features();
    if (!features.since(40, 30, "GL_ARB_transform_feedback2") ||
        getInteger(GL_TRANSFORM_FEEDBACK_ACTIVE) == 0 ||
        getInteger(GL_TRANSFORM_FEEDBACK_PAUSED) != 0)
        return;
    for (GLint index = 0; index < getInteger(feedbackBuffers.limit); ++index) {
        const BufferRange range = boundRange(features, feedbackBuffers.target, index);
        if (range.buffer == 0)
            continue;
        Binding& binding =
            addBuffer(all, replayer, StageId::SO, fmt::format("feedback{}", index), range.buffer)
                .with("offset", range.offset)
                .with("size", range.size);
        binding.part = {.offset = range.offset, .size = range.size};
        binding.reads = false;
        binding.writes = true;
    }
}

} // namespace

player::Binding Binding::plain() const {
    player::Binding binding{stage, slot, {}, reads, writes, role, part.level, part.layer};
    if (resource)
        binding.resource = idOf(*resource);
    if (!everyAspect)
        binding.aspect = protocol::ImageAspect(part.aspect);
    binding.offset = part.offset;
    binding.size = part.size;
    return binding;
}

Binding& addBuffer(std::vector<Binding>& all, Replayer& replayer, StageId stage, std::string slot,
                   GLuint buffer) {
    Binding& binding = all.emplace_back(
        Binding{stage, std::move(slot), std::nullopt, true, false, Binding::Kind::Buffer});
    if (buffer != 0)
        binding.resource = keyOfOurs(replayer, NameClass::Buffer, buffer);
    return binding;
}

BufferRange boundRange(const Features& features, GLenum target, GLuint index) {
    const auto known = std::ranges::find(indexedTargets(), target, &IndexedTarget::target);
    const IndexedTarget& names = known == indexedTargets().end() ? feedbackBuffers : *known;
    BufferRange range{GLuint(getInteger(names.binding, index))};
    if (range.buffer == 0)
        return range;
    range.offset = getInteger64(names.start, index);
    range.size = getInteger64(names.size, index);
    if (range.size == 0 && glIsBuffer(range.buffer)) {
        const ScopedBuffer bound(GL_ARRAY_BUFFER, range.buffer);
        range.size = boundBufferSize(features, GL_ARRAY_BUFFER);
    }
    return range;
}

std::vector<Binding> bindingsOf(Replayer& replayer, std::optional<Call> call, bool readsArrays) {
    const DrawKind kind = call ? drawKindOf(*call) : DrawKind::None;
    std::vector<Binding> all;
    if (readsArrays)
        addVertexBindings(all, replayer);
    if (call)
        addArgumentBindings(all, replayer, *call);
    for (const StageProgram& stage : stagePrograms(replayer, kind))
        addShaderBindings(all, replayer, stage);
    if (passesThrough(kind, StageId::SO))
        addFeedbackBindings(all, replayer);
    if (passesThrough(kind, StageId::OM))
        addTargetBindings(all, replayer, call);
    for (Binding& binding : all)
        if (binding.resource && replayer.executor().missing().contains(*binding.resource))
            binding.with("notCaptured", whyLeftOut(replayer, *binding.resource));
    clearErrors();
    return all;
}

} // namespace stillframe::gl
