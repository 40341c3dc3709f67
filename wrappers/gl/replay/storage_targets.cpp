#include "wrappers/gl/replay/storage_targets.h"

#include "wrappers/gl/calls/call_names.h"

#include <algorithm>
#include <cstring>

namespace stillframe::gl {

void StorageTargets::findIn(std::span<const Call> frame, const CaptureLayout& layout) {
    std::uint32_t group = 0;
    for (const Call call : frame) {
        if (call.id() == Id::sfUseContext) {
            const auto context =
                std::ranges::find(layout.contexts, call.arguments().at(0), &ContextLayout::id);
            group = context != layout.contexts.end() ? context->shareGroup : 0;
        }
        if (!call.command().has(Trait::BindsBuffer) || call.is(CallFlag::Skipped))
            continue;
        if (const GLenum target = call.arguments().get(Role::Target);
            target == GL_SHADER_STORAGE_BUFFER || target == GL_ATOMIC_COUNTER_BUFFER)
            forEachName(call, [&](NameClass, GLuint name) { m_targets[{group, name}] = target; });
    }
}

void StorageTargets::applyTo(Bytes& objectCalls) const {
    constexpr std::array making{Id::glBindBuffer, Id::glBufferData, Id::glBufferStorage,
                                Id::glBufferStorageEXT};
    if (m_targets.empty())
        return;
    Word target = 0;
    for (const Call call : CallRange(objectCalls)) {
        const Arguments arguments = call.arguments();
        if (target != 0 && std::ranges::count(making, call.id()) != 0) {
            const auto at = call.bytes().data() - objectCalls.data();
            std::memcpy(&objectCalls[at + sizeof(CallHeader)], &target, sizeof target);
            continue;
        }
        const bool startsBuffer =
            call.id() == Id::sfSection && arguments.at<NameClass>(1) == NameClass::Buffer;
        const auto found =
            startsBuffer ? m_targets.find({arguments.at(0), arguments.at(2)}) : m_targets.end();
        target = found != m_targets.end() ? found->second : 0;
    }
}

} // namespace stillframe::gl
