#include "wrappers/gl/capture/context_recorder.h"

#include "wrappers/gl/capture/hooks/system.h"
#include "wrappers/gl/capture/mapped_buffers.h"

#include <algorithm>
#include <fmt/format.h>
#include <utility>

namespace stillframe::gl {
namespace {

bool hasQueryBuffers(const Features& features) {
    return features.since(44, never, "GL_ARB_query_buffer_object");
}

GLuint queryResult(const Features& features, GLuint name) {
    std::optional<ScopedBuffer> unbound;
    if (hasQueryBuffers(features))
        unbound.emplace(GL_QUERY_BUFFER, 0);
    return query<GLuint>(glGetQueryObjectuiv, name, GL_QUERY_RESULT);
}

GLuint boundFeedback(const Features& features) {
    return features.since(40, 30, "GL_ARB_transform_feedback2")
               ? getInteger(GL_TRANSFORM_FEEDBACK_BINDING)
               : 0;
}

bool isLinked(GLuint program) {
    return glIsProgram(program) && query(glGetProgramiv, program, GL_LINK_STATUS) != GL_FALSE;
}

void GLAPIENTRY keepError(GLenum /*source*/, GLenum type, GLuint /*id*/, GLenum /*severity*/,
                          GLsizei /*length*/, const GLchar* text, const void* message) {
    if (type == GL_DEBUG_TYPE_ERROR)
        *static_cast<std::string*>(const_cast<void*>(message)) = text;
}

// What the driver has to say of a call that has just failed; empty if it has no debug output. Makes
// the call again while listening, so it must be one that changes nothing when it fails. The
// program's callback, log and filters see none of this.
std::string messageOfFailure(const Features& features, Arguments call) {
    if (!features.since(43, 32) || !canRestoreDebugCallback() ||
        call.command().has(Trait::DebugOutput) ||
        getInteger(GL_DEBUG_GROUP_STACK_DEPTH) >= getInteger(GL_MAX_DEBUG_GROUP_STACK_DEPTH))
        return {};
    void* callback = nullptr;
    void* parameter = nullptr;
    glGetPointerv(GL_DEBUG_CALLBACK_FUNCTION, &callback);
    glGetPointerv(GL_DEBUG_CALLBACK_USER_PARAM, &parameter);
    std::string message;
    const ScopedSwitch synchronous(GL_DEBUG_OUTPUT_SYNCHRONOUS, true);
    glDebugMessageCallback(keepError, &message);
    {
        const ScopedSwitch output(GL_DEBUG_OUTPUT, true);
        // Leaving the group brings back the program's filters.
        glPushDebugGroup(GL_DEBUG_SOURCE_THIRD_PARTY, 0, -1, "Stillframe");
        glDebugMessageControl(GL_DONT_CARE, GL_DEBUG_TYPE_ERROR, GL_DONT_CARE, 0, nullptr, GL_TRUE);
        callDriver(call.id, call.words);
        glPopDebugGroup();
    }
    glDebugMessageCallback(reinterpret_cast<GLDEBUGPROC>(callback), parameter);
    clearErrors();
    return message;
}

} // namespace

ContextRecorder::ContextRecorder(Context& context, Warn warn)
    : m_context(context), m_warn(std::move(warn)), m_stream(context, Encoding::Frame) {
    context.enabledArrays.reset();
}

void ContextRecorder::writeState(CallBuffer& out) {
    const Features& features = m_context.features();
    if (std::exchange(m_joined, true))
        return writeContextState(out, features, Detail::Complete);
    m_oldFeedbackRuns = feedbackRuns(features);
    m_deepStacks = findDeepStacks(features);
    writeStackSteps(out, m_deepStacks, StackStep::Push);
    writeContextState(out, features, Detail::Brief);
    if (m_context.condition)
        writeCondition(out, m_context.condition->first, m_context.condition->second);
    // A later call may have given the attribute another type.
    for (const auto& [index, first] : m_context.doubleAttributes) {
        std::array<GLdouble, 4> value{};
        glGetVertexAttribLdv(index, GL_CURRENT_VERTEX_ATTRIB, value.data());
        if (!raisedError() && value[0] == first)
            out.add(Id::glVertexAttribL4dv, index, bytesOf(value));
    }
}

// The player runs none of the program's queries, so it is told what came of this one.
void ContextRecorder::writeCondition(CallBuffer& out, GLuint query, GLenum mode) {
    const bool inverted = mode >= GL_QUERY_WAIT_INVERTED;
    clearErrors();
    const bool passed = queryResult(m_context.features(), query) != 0;
    if (!raisedError())
        out.add(Id::sfCondition, passed != inverted);
}

void ContextRecorder::writeQueryResult(CallBuffer& out, Arguments call) {
    const Command& command = call.command();
    const Features& features = m_context.features();
    const GLuint buffer = command.find(NameClass::Buffer) ? call.get(NameClass::Buffer)
                          : hasQueryBuffers(features)     ? boundBuffer(GL_QUERY_BUFFER)
                                                          : 0;
    if (buffer != 0)
        writeBufferPart(out, features, buffer, call.at<GLint64>(command.parameterCount - 1),
                        command.has(Trait::WideResult) ? 8 : 4);
}

// How many vertices an earlier frame fed back can be learned only by counting them as they are
// drawn.
void ContextRecorder::countFeedbackVertices(Arguments call) {
    if (m_begunFeedbacks.contains(call.at(1)) || m_context.openList)
        return;
    const HiddenCalls hidden(m_context);
    glGenQueries(1, &m_vertexQuery);
    glBeginQuery(GL_VERTICES_SUBMITTED, m_vertexQuery);
    if (!raisedError())
        return;
    glDeleteQueries(1, &m_vertexQuery);
    m_vertexQuery = 0;
    m_warn(fmt::format("{} draws what was fed back before the frame, and its vertices could not be "
                       "counted.",
                       call.command().name));
}

void ContextRecorder::writeCountedDraw(CallBuffer& out, const SeenCall& seen) {
    const HiddenCalls hidden(m_context);
    glEndQuery(GL_VERTICES_SUBMITTED);
    const Word instances = seen.call.get(Role::Instances, 1U);
    const Word vertices = queryResult(m_context.features(), m_vertexQuery);
    glDeleteQueries(1, &m_vertexQuery);
    m_vertexQuery = 0;
    const std::array words{seen.call.words[0], Word{0}, vertices / std::max<Word>(instances, 1),
                           instances};
    writeDrawInParts(out, seen, {Id::glDrawArraysInstanced, words.data()});
}

// The program's call is the one that is listed.
void ContextRecorder::writeDrawInParts(CallBuffer& out, const SeenCall& seen, Arguments replayed) {
    m_stream.record(out, seen.call, CallFlag::DrawBegin | CallFlag::Skipped, seen.error, false);
    if (m_oldFeedbackRuns)
        writeWhatDrawFedBack(out);
    m_stream.record(out, replayed, CallFlag::Hidden | CallFlag::DrawEnd, GL_NO_ERROR, false);
}

// GL does not say how far a feedback that began before the frame has come, so the replay cannot
// continue it. It is given what was written instead.
bool ContextRecorder::continuesOldFeedback(const Command& command) {
    return (command.action == Action::EndFeedback || command.action == Action::PauseFeedback ||
            command.action == Action::ResumeFeedback) &&
           !m_context.inPrimitive && !m_context.openList &&
           !m_begunFeedbacks.contains(boundFeedback(m_context.features()));
}

void ContextRecorder::writeFeedbackBuffers(CallBuffer& out) {
    const HiddenCalls hidden(m_context);
    const Features& features = m_context.features();
    for (GLint index = getInteger(feedbackBuffers.limit); index-- > 0;) {
        const GLuint buffer = getInteger(feedbackBuffers.binding, index);
        if (!glIsBuffer(buffer))
            continue;
        const ScopedBuffer bound(GL_ARRAY_BUFFER, buffer);
        const GLint64 size = boundBufferSize(features, GL_ARRAY_BUFFER);
        writeBufferPart(out, features, buffer, 0, size);
        m_feedbackBytes += size;
    }
}

void ContextRecorder::writeWhatDrawFedBack(CallBuffer& out) {
    constexpr GLint64 mostBytes = 256 << 20;
    if (m_feedbackBytes < mostBytes)
        return writeFeedbackBuffers(out);
    m_warn("Many draws add to a transform feedback that began before the capture. What the later "
           "ones write shows in its buffers only once it is paused or ended.");
}

void ContextRecorder::followOldFeedback(CallBuffer& out, bool resumes) {
    m_oldFeedbackRuns = resumes;
    if (!resumes)
        writeFeedbackBuffers(out);
}

// A pop may have uncovered state that was pushed before the frame and could not be read then.
void ContextRecorder::followStacks(CallBuffer& out) {
    const HiddenCalls hidden(m_context);
    const std::vector<DeepStack> now = findDeepStacks(m_context.features());
    bool uncovered = false;
    for (DeepStack& old : m_deepStacks) {
        const auto same = std::ranges::find_if(now, [&](const DeepStack& stack) {
            return DeepStack{stack.depthName, stack.matrixMode, stack.unit, old.extraDepth} == old;
        });
        const GLint depth = same == now.end() ? 0 : same->extraDepth;
        uncovered = uncovered || depth < old.extraDepth;
        old.extraDepth = std::min(old.extraDepth, depth);
    }
    std::erase_if(m_deepStacks, [](const DeepStack& stack) { return stack.extraDepth == 0; });
    if (uncovered)
        writeState(out);
}

void ContextRecorder::writeErrorMessage(CallBuffer& out, const SeenCall& seen) {
    constexpr int maxMessages = 1000;
    if (seen.error == GL_OUT_OF_MEMORY || seen.error == GL_CONTEXT_LOST ||
        seen.call.command().has(Trait::WorksInPart) || m_context.inPrimitive ||
        m_context.openList || m_messages++ >= maxMessages)
        return;
    const HiddenCalls hidden(m_context);
    if (const std::string message = messageOfFailure(m_context.features(), seen.call);
        !message.empty())
        out.add(Id::sfMessage, message);
}

bool ContextRecorder::isReplayed(const SeenCall& seen) {
    const Command& command = seen.call.command();
    if (command.has(Trait::Uncapturable) ||
        (seen.error != GL_NO_ERROR && !command.has(Trait::WorksInPart)))
        return false;
    // Its error cannot be asked for there, nor how its pixels are laid out.
    if (m_context.inPrimitive &&
        (command.find(Data::Image) || command.find(Data::Bitmap) || command.find(Data::Compressed)))
        return false;
    if (command.find(Data::PackOutput) && !m_context.inPrimitive &&
        m_context.features().since(21, 30, "GL_NV_pixel_buffer_object"))
        return boundBuffer(GL_PIXEL_PACK_BUFFER) != 0;
    return !command.has(Trait::Inert) && !continuesOldFeedback(command);
}

void ContextRecorder::before(CallBuffer& out, const SeenCall& seen) {
    m_stream.prepare(seen.call);
    if (m_context.inPrimitive)
        return;
    if (seen.call.command().action == Action::DrawFeedback) {
        countFeedbackVertices(seen.call);
    } else if (seen.call.command().action == Action::BeginCondition && !m_context.condition) {
        // Asked first, so that a mode that does not wait finds the result too.
        const HiddenCalls hidden(m_context);
        writeCondition(out, seen.call.at(0), seen.call.at(1));
    }
}

void ContextRecorder::after(CallBuffer& out, const SeenCall& seen) {
    if (m_vertexQuery != 0)
        return writeCountedDraw(out, seen);
    const Arguments call = seen.call;
    const Command& command = call.command();
    const bool worked = seen.error == GL_NO_ERROR && !m_context.inPrimitive;
    if (m_oldFeedbackRuns && worked && (seen.step.flags & CallFlag::DrawEnd) != 0) {
        if (command.has(Trait::Arrays) && isReplayed(seen))
            return writeDrawInParts(out, seen, call);
        if (command.action == Action::End || command.action == Action::CallList)
            writeWhatDrawFedBack(out);
    }
    const bool links =
        worked && (command.action == Action::Link || command.action == Action::LoadProgram);
    const GLuint program = !links ? 0 : command.find(Data::Strings) ? call.result() : call.at(0);
    const bool linked = links && isLinked(program);
    if (linked && command.action == Action::Link)
        writeAttributeLocations(out, program);
    // The program goes on drawing with what it had, and so must the replay.
    const bool keepsExecutable = links && !linked && command.action == Action::Link &&
                                 GLint(program) == getInteger(GL_CURRENT_PROGRAM);
    CallBuffer fromSource;
    if (linked && command.action == Action::LoadProgram && !command.find(Data::Strings))
        writeLinkOfBinary(fromSource, *m_context.group, program);
    const bool replayed = isReplayed(seen) && !keepsExecutable && fromSource.size() == 0;
    m_stream.record(out, call, seen.step.flags | (replayed ? 0 : CallFlag::Skipped), seen.error,
                    m_context.inPrimitive);
    out.append(fromSource.bytes());
    if (command.has(Trait::Uncapturable) && (seen.step.flags & CallFlag::DrawBegin) != 0)
        m_warn(
            fmt::format("{} draws from memory that a capture cannot hold, so it is not replayed.",
                        command.name));
    if (seen.error != GL_NO_ERROR)
        writeErrorMessage(out, seen);
    if (linked)
        writeProgramResources(out, m_context.features(), program);
    if (command.action == Action::EndCondition)
        out.add(Id::sfCondition, true);
    else if (command.action == Action::QueryResult && worked)
        writeQueryResult(out, call);
    else if (command.action == Action::BeginFeedback && worked)
        m_begunFeedbacks.insert(boundFeedback(m_context.features()));
    else if (worked && continuesOldFeedback(command))
        followOldFeedback(out, command.action == Action::ResumeFeedback);
    else if ((command.action == Action::Pop || command.action == Action::CallList) &&
             !m_deepStacks.empty() && !m_context.inPrimitive && !m_context.openList)
        followStacks(out);
}

} // namespace stillframe::gl
