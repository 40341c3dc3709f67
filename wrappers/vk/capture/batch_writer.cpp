#include "wrappers/vk/capture/batch_writer.h"

namespace stillframe::vk {

std::uint64_t BatchWriter::value(const Member& member, std::uint64_t value) {
    if (member.type->kind != protocol::calls::Kind::Handle || value == 0)
        return value;
    const auto kind = VkObjectType(member.type->tag);
    if (kind == VK_OBJECT_TYPE_COMMAND_BUFFER && value == m_buffer->handle)
        return m_buffer->key.number;
    const auto& layouts = m_buffer->pipelineLayouts;
    const auto held = kind == VK_OBJECT_TYPE_PIPELINE_LAYOUT
                          ? std::ranges::find(layouts, value, &Object::handle)
                          : layouts.end();
    const std::shared_ptr<Object> object =
        held != layouts.end() ? *held : m_device.find(kind, value);
    if (!object)
        return 0;
    if (kind == VK_OBJECT_TYPE_COMMAND_BUFFER || kind == VK_OBJECT_TYPE_QUERY_POOL)
        m_named.push_back(object);
    return UseFinder::value(member, m_definitions.define(m_device, object));
}

void BatchWriter::noteQueryCopy(const args::CmdCopyQueryPoolResults& copy) {
    const std::uint32_t values =
        (m_named.empty() ? 1 : static_cast<const QueryPool&>(*m_named[0]).values) +
        ((copy.flags & VK_QUERY_RESULT_WITH_AVAILABILITY_BIT) != 0 ? 1 : 0);
    const std::uint32_t last = values * ((copy.flags & VK_QUERY_RESULT_64_BIT) != 0 ? 8 : 4);
    queryCopies.push_back({bufferKey(copy.dstBuffer), copy.dstOffset,
                           copy.queryCount == 0 ? 0 : (copy.queryCount - 1) * copy.stride + last,
                           m_named.empty() ? nullptr : m_named[0], copy});
}

void BatchWriter::followQueryCopies(const StoredCall& call, const void* arguments,
                                    std::span<const Use> own) {
    const bool copies = call.is(args::CmdCopyQueryPoolResults::entry);
    if (copies)
        noteQueryCopy(*static_cast<const args::CmdCopyQueryPoolResults*>(arguments));
    const auto overlap = [](std::uint64_t first, std::uint64_t count, std::uint64_t other,
                            std::uint64_t otherCount) {
        return first < other ? other - first < count : first - other < otherCount;
    };
    for (Use use : own) {
        if (copies)
            std::tie(use.offset, use.size) =
                std::pair(queryCopies.back().offset, queryCopies.back().size);
        for (QueryCopy& one :
             std::span(queryCopies).first(use.writes ? queryCopies.size() - (copies ? 1 : 0) : 0))
            one.isOverwritten |=
                use.resource == one.buffer && overlap(use.offset, use.size, one.offset, one.size);
    }
    if (!call.is(args::CmdResetQueryPool::entry))
        return;
    const auto& reset = *static_cast<const args::CmdResetQueryPool*>(arguments);
    for (QueryCopy& one : queryCopies)
        one.isReset |=
            reset.queryPool == one.call.queryPool &&
            overlap(reset.firstQuery, reset.queryCount, one.call.firstQuery, one.call.queryCount);
}

void BatchWriter::add(const std::shared_ptr<CommandBuffer>& buffer) {
    writeCall(calls, args::SfBeginCommands{
                         handleOf<VkCommandBuffer>(m_definitions.define(m_device, buffer))});
    Arena arena;
    for (protocol::calls::Input in(buffer->log.bytes()); in.left() != 0; arena.clear()) {
        const StoredCall call = readCall(in);
        const Command& command = call.command();
        m_buffer = buffer.get();
        m_named.clear();
        const std::size_t usesBefore = uses.size();
        const void* arguments = call.decode(arena, *this);
        finish(command, arguments);
        if (std::ranges::any_of(std::span(uses).subspan(usesBefore),
                                [](const Use& use) {
                                    return use.writes && use.resource.kind == VK_OBJECT_TYPE_IMAGE;
                                }) ||
            command.draw == DrawKind::Geometry)
            m_setsBeforeLastPicture = sets.size();
        writeCall(calls, call.entry, arguments, {}, call.time ? &*call.time : nullptr);
        draws += drawKindOf(command, arguments) != DrawKind::None ? 1 : 0;
        if (command.has(Trait::Uncaptured))
            m_definitions.noteUncaptured(command);
        bindsDescriptorBuffers |= call.is(args::CmdBindDescriptorBuffersEXT::entry);
        followQueryCopies(call, arguments, std::span(uses).subspan(usesBefore));
        if (call.is(args::CmdExecuteCommands::entry))
            for (const std::shared_ptr<Object>& inner : std::exchange(m_named, {}))
                add(std::static_pointer_cast<CommandBuffer>(inner));
    }
    if (!buffer->warning.empty())
        m_definitions.warnings.insert(buffer->warning);
    writeCall(calls, args::SfEndCommands());
}

void BatchWriter::add(const std::shared_ptr<Queue>& queue, const Batch& batch) {
    if (batch.commands.empty())
        return;
    writeCall(calls, args::SfBeginSubmit{handleOf<VkQueue>(m_definitions.define(m_device, queue))});
    for (const std::shared_ptr<CommandBuffer>& buffer : batch.commands)
        add(buffer);
    writeCall(calls, args::SfEndSubmit());
}

std::vector<Use> BatchWriter::allUses() {
    std::vector<Use> all;
    const auto addSets = [&](std::span<std::uint64_t> some) {
        std::unordered_set<std::uint64_t> seen;
        for (const std::uint64_t set : some)
            if (seen.insert(set).second)
                std::ranges::copy(m_definitions.usesOf(set), std::back_inserter(all));
    };
    addSets(std::span(sets).first(m_setsBeforeLastPicture));
    std::ranges::copy(uses, std::back_inserter(all));
    addSets(std::span(sets).subspan(m_setsBeforeLastPicture));
    // An address may hide in any data.
    for (const auto& [address, buffer] : m_device.addressed)
        if (calls.size() != 0)
            all.push_back(
                {{VK_OBJECT_TYPE_BUFFER, m_definitions.define(m_device, buffer)}, true, true});
    return all;
}

} // namespace stillframe::vk
