#include "wrappers/gl/capture/tracking/lists.h"

#include "base/os/safe_memory.h"
#include "wrappers/gl/calls/sizes.h"

namespace stillframe::gl {
namespace {

std::vector<GLuint> calledLists(Arguments call, GLuint base) {
    if (call.id == Id::glCallList)
        return {call.at(0)};
    const GLenum type = call.get(Role::Type);
    const std::size_t size = typeSize(type);
    Bytes bytes(inputSize(call, 2).value_or(0));
    os::readMemory(call.at<const void*>(2), bytes);
    constexpr Scalar plain[] = {Scalar::I8,  Scalar::U8,  Scalar::I16,  Scalar::U16,
                                Scalar::I32, Scalar::U32, Scalar::Float};
    std::vector<GLuint> lists;
    for (std::size_t at = 0; at < bytes.size(); at += size) {
        GLint64 offset = 0;
        if (const std::size_t kind = type - GL_BYTE; kind < std::size(plain))
            offset = GLint64(wordToNumber(plain[kind], loadWord(plain[kind], &bytes[at], 0)));
        else
            for (std::size_t byte = 0; byte < size; ++byte)
                offset = offset << 8 | bytes[at + byte];
        lists.push_back(base + offset);
    }
    return lists;
}

void addEffect(const ShareGroup& group, GLuint name, std::set<GLuint>& seen, ListEffect& effect) {
    const auto found = group.lists.find(name);
    if (found == group.lists.end() || (effect.draws && !group.hasUnpairedLists) ||
        !seen.insert(name).second)
        return;
    const DisplayList& list = *found->second;
    effect.draws = effect.draws || list.draws;
    for (const GLuint called : list.calledLists)
        addEffect(group, called, seen, effect);
    if (list.leavesPrimitiveOpen)
        effect.leavesPrimitiveOpen = list.leavesPrimitiveOpen;
}

} // namespace

bool isCompiled(const Command& command) {
    return !command.has(Trait::Immediate | Trait::Inert | Trait::WindowSystem);
}

ListRecorder::ListRecorder(Context& context, GLuint name, GLenum mode)
    : m_context(context), m_name(name), m_mode(mode), m_stream(context, Encoding::List) {
    os::forgetReadablePages();
    context.enabledArrays.reset();
}

void ListRecorder::record(Arguments call) {
    const Command& command = call.command();
    if (command.action == Action::BeginCondition)
        m_calls.add(Id::sfDoubt,
                    std::string("A display list holds glBeginConditionalRender, whose query is not "
                                "captured. Its draws are always replayed."));
    if (!isCompiled(command))
        return;
    if (command.action == Action::End && !m_inPrimitive)
        m_list.leavesPrimitiveOpen = false;
    if (command.action == Action::Begin || command.action == Action::End)
        m_inPrimitive = command.action == Action::Begin;
    // The base that glCallLists adds is known only when the list runs.
    m_list.draws =
        m_list.draws || m_inPrimitive || command.has(Trait::Draw) || call.id == Id::glCallLists;
    if (call.id == Id::glCallList)
        m_list.calledLists.push_back(call.at(0));
    m_stream.record(m_calls, call, CallFlag::Hidden, GL_NO_ERROR, m_inPrimitive);
}

void ListRecorder::finish() {
    m_stream.flushPrimitive(m_calls);
    m_list.calls = m_calls.take();
    m_list.calls.shrink_to_fit();
    if (m_inPrimitive)
        m_list.leavesPrimitiveOpen = true;
    ShareGroup& group = *m_context.group;
    const std::lock_guard lock(group.mutex);
    group.hasUnpairedLists = group.hasUnpairedLists || m_list.leavesPrimitiveOpen.has_value();
    group.lists[m_name] = std::make_shared<DisplayList>(std::move(m_list));
}

ListEffect effectOfCalling(Context& context, Arguments call) {
    ListEffect effect;
    if (!context.features().legacy() || (call.id == Id::glCallLists && context.inPrimitive))
        return effect;
    const GLuint base = call.id == Id::glCallLists ? getInteger(GL_LIST_BASE) : 0;
    std::set<GLuint> seen;
    const std::lock_guard lock(context.group->mutex);
    for (const GLuint list : calledLists(call, base))
        addEffect(*context.group, list, seen, effect);
    return effect;
}

} // namespace stillframe::gl
