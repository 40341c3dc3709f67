#include "wrappers/vk/calls/stored_call.h"

#include "protocol/calls/call_text.h"

namespace stillframe::vk {
namespace {

constexpr std::size_t timeBytes = 20;

bool clears(const VkRenderingInfo& pass) {
    const auto isCleared = [](const VkRenderingAttachmentInfo* one) {
        return one != nullptr && wordOf(one->imageView) != 0 &&
               one->loadOp == VK_ATTACHMENT_LOAD_OP_CLEAR;
    };
    return (pass.flags & VK_RENDERING_RESUMING_BIT) == 0 &&
           (isCleared(pass.pDepthAttachment) || isCleared(pass.pStencilAttachment) ||
            std::ranges::any_of(listOf(pass.pColorAttachments, pass.colorAttachmentCount),
                                [&](const auto& one) { return isCleared(&one); }));
}

} // namespace

std::string Key::name() const {
    const Type* type = handleType(kind);
    return type != nullptr ? protocol::calls::nameOfHandle(*type, number) : "an unknown object";
}

void writeCall(Output& out, Entry entry, const void* arguments,
               const protocol::calls::Encoding& how, const CallTime* time) {
    const std::size_t start = out.size();
    const std::size_t head = sizeof(CallHeader) + (time != nullptr ? timeBytes : 0);
    out.room(head);
    encodeCall(out, *commands[entry].type, arguments, how);
    out.putAt(start, CallHeader{entry, time != nullptr, std::uint32_t(out.size() - start - head)});
    if (time != nullptr)
        setCallTime(out, start, *time);
}

// A length compresses better than an end.
void setCallTime(Output& out, std::size_t start, const CallTime& time) {
    out.putAt(start + sizeof(CallHeader), time.start);
    out.putAt(start + sizeof(CallHeader) + 8, time.end - time.start);
    out.putAt(start + sizeof(CallHeader) + 16, time.thread);
}

StoredCall readCall(protocol::calls::Input& in) {
    const auto header = in.get<CallHeader>();
    StoredCall call{header.entry};
    if (header.timed != 0) {
        const auto start = in.get<std::uint64_t>();
        call.time = CallTime{start, start + in.get<std::uint64_t>(), in.get<std::uint32_t>()};
    }
    call.arguments = in.take(header.size);
    return call;
}

protocol::TracedCall traceOf(const StoredCall& call) {
    const CallTime time = call.time.value_or(CallTime());
    auto [arguments, result] = protocol::calls::textOfCall(call.arguments, *call.command().type);
    std::string error = result.starts_with("VK_ERROR") ? result : "";
    return {time.thread,          time.start,        time.end,        call.command().name,
            std::move(arguments), std::move(result), std::move(error)};
}

DrawKind drawKindOf(const Command& command, const void* arguments) {
    if (!command.has(Trait::BeginsPass))
        return command.draw;
    // Both versions of vkCmdBeginRenderPass start alike.
    const auto* begin = static_cast<const args::CmdBeginRendering*>(arguments);
    const bool cleared = command.base == args::CmdBeginRendering::entry
                             ? clears(*begin->pRenderingInfo)
                             : static_cast<const args::CmdBeginRenderPass*>(arguments)
                                       ->pRenderPassBegin->clearValueCount != 0;
    return cleared ? DrawKind::Clear : DrawKind::None;
}

} // namespace stillframe::vk
