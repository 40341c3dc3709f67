// A command buffer may be recorded long before the frame that submits it, so each always has a log.
#include "wrappers/inject/own_time.h"
#include "wrappers/vk/capture/frames.h"
#include "wrappers/vk/capture/ignored_pointers.h"
#include "wrappers/vk/capture/intercept.h"
#include "wrappers/vk/capture/tracking/descriptors.h"
#include "wrappers/vk/capture/tracking/open_buffers.h"

namespace stillframe::vk {
namespace {

using protocol::calls::valueAt;

constexpr std::uint64_t slowNanoseconds = 500'000;

// Notes what a log cannot hold, and keeps what may be gone before the log is read.
class Logging : public Translator {
public:
    Logging(const Device& device, CommandBuffer& buffer) : m_device(device), m_buffer(buffer) {}

    std::uint64_t value(const Member& member, std::uint64_t value) override {
        if (member.type->tag != VK_OBJECT_TYPE_PIPELINE_LAYOUT || m_buffer.holds(value))
            return value;
        const std::lock_guard lock(m_device.mutex);
        if (auto layout = m_device.find(VK_OBJECT_TYPE_PIPELINE_LAYOUT, value))
            m_buffer.pipelineLayouts.push_back(std::move(layout));
        return value;
    }
    void unknown(std::uint32_t tag) override { m_buffer.warning = warningAboutStructure(tag); }

private:
    const Device& m_device;
    CommandBuffer& m_buffer;
};

// The data has no length of its own, and the template may be gone by the submit.
void logPushByTemplate(const Device& device, CommandBuffer& buffer,
                       const args::CmdPushDescriptorSetWithTemplateKHR& call,
                       const CallTime* time) {
    const std::lock_guard lock(device.mutex);
    const auto pattern = device.find<UpdateTemplate>(VK_OBJECT_TYPE_DESCRIPTOR_UPDATE_TEMPLATE,
                                                     call.descriptorUpdateTemplate);
    if (!pattern)
        return;
    Arena arena;
    const auto writes = writesOf(*pattern, call.pData, VK_NULL_HANDLE, arena);
    const args::CmdPushDescriptorSetKHR push{
        call.commandBuffer, pattern->bindPoint,           call.layout,
        call.set,           std::uint32_t(writes.size()), writes.data()};
    static const Entry entry = findEntry("vkCmdPushDescriptorSetKHR").value_or(push.entry);
    Logging logging(device, buffer);
    writeCall(buffer.log, entry, &push, {&logging}, time);
}

void countSecondaries(const Device& device, CommandBuffer& buffer,
                      const args::CmdExecuteCommands& call) {
    const std::lock_guard lock(device.mutex);
    for (VkCommandBuffer one : listOf(call.pCommandBuffers, call.commandBufferCount))
        if (const auto inner = device.find<CommandBuffer>(VK_OBJECT_TYPE_COMMAND_BUFFER, one))
            buffer.draws += inner->draws;
}

void log(const Device& device, CommandBuffer& buffer, Entry entry, const void* arguments,
         const CallTime* time) {
    const Command& command = commands[entry];
    if (command.has(Trait::ChangesLayouts))
        buffer.layoutChanges.push_back(buffer.log.size());
    Logging logging(device, buffer);
    if (command.has(Trait::Flat)) {
        writeCall(buffer.log, entry, arguments, {}, time);
    } else if (command.base == args::CmdPushDescriptorSetWithTemplateKHR::entry) {
        logPushByTemplate(device, buffer,
                          *static_cast<const args::CmdPushDescriptorSetWithTemplateKHR*>(arguments),
                          time);
#ifdef VK_KHR_maintenance6
    } else if (command.base == args::CmdPushDescriptorSetWithTemplate2KHR::entry) {
        const auto& [into, info] =
            *static_cast<const args::CmdPushDescriptorSetWithTemplate2KHR*>(arguments);
        logPushByTemplate(
            device, buffer,
            {into, info->descriptorUpdateTemplate, info->layout, info->set, info->pData}, time);
#endif
    } else {
        Arena arena;
        writeCall(buffer.log, entry, withoutIgnoredPointers(device, command, arguments, arena),
                  {&logging}, time);
    }
    if (command.base == args::CmdExecuteCommands::entry)
        countSecondaries(device, buffer, *static_cast<const args::CmdExecuteCommands*>(arguments));
    if (drawKindOf(command, arguments) == DrawKind::None)
        return;
    ++buffer.draws;
    if (frameControl().wantsCallStacks())
        writeCall(buffer.log, args::SfCallStack{callStack().c_str()});
}

void trace(const Device& device, Entry entry, const void* arguments, const CallTime& time) {
    thread_local Output call;
    call.clear();
    Arena arena;
    const std::lock_guard lock(device.mutex);
    Numbering numbering(device);
    writeCall(call, entry, withoutIgnoredPointers(device, commands[entry], arguments, arena),
              {&numbering, true, mostListedValues}, &time);
    traceCall(call.bytes());
}

[[gnu::noinline]] void interceptWatched(Device& device, CommandBuffer* buffer, Entry entry,
                                        void* arguments) {
    const inject::OwnTime own;
    CallTime time{inject::OwnTime::pause(), 0, ownThreadId()};
    commands[entry].invoke(functionAt(device.call, entry), arguments);
    time.end = inject::OwnTime::resume();
    guarded([&] {
        if (buffer != nullptr)
            log(device, *buffer, entry, arguments, &time);
        if (frameControl().tracing())
            trace(device, entry, arguments, time);
        // Threads that record side by side must not wait for each other at each call.
        if (std::max(inject::OwnTime::gap(), time.end - time.start) < slowNanoseconds)
            return;
        const RecordingList recordings = runningRecordings();
        const auto lock = lockRecordings();
        forEachRecording(recordings, [&](Recording& recording) {
            recording.callEnded({}, time, stackIfWanted());
        });
    });
}

} // namespace

void interceptRecorded(Entry entry, void* arguments) {
    const auto [device, buffer] = commandBufferOf(valueAt<VkCommandBuffer>(arguments));
    if (watched.load(std::memory_order_relaxed) && !device.passive)
        return interceptWatched(device, buffer, entry, arguments);
    commands[entry].invoke(functionAt(device.call, entry), arguments);
    if (buffer != nullptr)
        guarded([&, &device = device, buffer = buffer] {
            log(device, *buffer, entry, arguments, nullptr);
        });
}

} // namespace stillframe::vk
