#include "wrappers/vk/capture/recording.h"

#include "wrappers/inject/process_info.h"
#include "wrappers/vk/capture/frames.h"

namespace stillframe::vk {
namespace {

constexpr std::size_t mostWarnings = 200;
constexpr std::size_t bytesInABlock = 1 << 20;

} // namespace

Recording::Recording(std::shared_ptr<inject::Take> take)
    : m_take(std::move(take)), m_info(inject::describeProcess()), m_definitions(*m_take),
      m_saved(*m_take, m_calls, [this] { sendSome(); }) {
    m_info.api = apiName;
    m_info.frame = m_take->firstFrame();
    std::vector<std::string> names;
    names.reserve(commands.size());
    for (const Command& command : commands)
        names.emplace_back(command.name);
    m_take->send(Block::names, protocol::encode(names));
}

// Before the calls that need them, since the program may end at any.
void Recording::sendSome(bool all) {
    m_definitions.send();
    for (const std::string& doubt : std::exchange(m_definitions.doubts, {}))
        if (m_doubted.insert(doubt).second)
            writeCall(m_calls, args::SfDoubt{doubt.c_str()});
    const bool hasNews = all || !m_definitions.warnings.empty();
    for (const std::string& warning : std::exchange(m_definitions.warnings, {}))
        if (m_info.warnings.size() < mostWarnings &&
            std::ranges::count(m_info.warnings, warning) == 0)
            m_info.warnings.push_back(warning);
    if (hasNews)
        m_take->sendIfChanged(protocol::BlockType::Info, protocol::encodeCaptureInfo(m_info));
    if (m_calls.size() < (all ? 1 : bytesInABlock))
        return m_take->keepCalls(Block::calls, m_calls.bytes());
    m_take->sendCalls(Block::calls, m_calls.bytes());
    m_calls.clear();
}

// One that has presented is the one whose frames these are.
bool Recording::isOurs(const Device& device) {
    const std::uint64_t number = device.definitions.back().key.number;
    if (m_device == 0 && (presentingDevice() == 0 || presentingDevice() == number)) {
        m_device = number;
        m_info.vendor = device.driver;
        m_info.renderer = device.properties.deviceName;
        m_info.driverVersion = std::to_string(device.properties.driverVersion);
        m_definitions.defineDevice(device);
        sendSome(true);
    }
    if (m_device != number)
        m_definitions.warnings.insert(
            "The program uses several Vulkan devices, of which only one is captured.");
    return m_device == number;
}

void Recording::callBegins(const Command& command, ByteView pending) {
    m_take->callBegins(command.name, pending);
    if (command.has(Trait::Uncaptured))
        m_definitions.noteUncaptured(command);
}

void Recording::callEnded(ByteView call, const CallTime& time,
                          const std::function<std::string()>& stack) {
    m_take->callEnded(time.start, time.end, stack);
    m_calls.append(call.data(), call.size());
    sendSome();
}

// Any descriptor may lie in a buffer. Those come first, since the last write is the frame's
// picture.
std::vector<Use> Recording::usesOf(BatchWriter& batches, const Device& device) {
    std::vector<Use> uses;
    if (batches.bindsDescriptorBuffers)
        uses = m_definitions.defineLoose(device, m_calls);
    std::ranges::copy(batches.allUses(), std::back_inserter(uses));
    return uses;
}

void Recording::save(Reader& reader, const std::vector<Use>& uses) {
    std::set<Key> done;
    for (const Use& use : uses)
        if ((use.reads || use.writes) && use.resource.number != 0 &&
            done.insert(use.resource).second)
            m_saved.bringUpToDate(reader, m_definitions.resource(use.resource));
}

void Recording::notePicture(const Use& use) {
    const auto image = std::dynamic_pointer_cast<Image>(m_definitions.resource(use.resource));
    if (!image || !image->whyUnreadable.empty() || image->form.samples != 1 ||
        !image->form.level(aspectsOf(image->form.format)[0], 0).format.decodable() ||
        aspectMaskOf(image->form.format) != VK_IMAGE_ASPECT_COLOR_BIT)
        return;
    const VkImageSubresourceRange range =
        use.view != 0 ? m_definitions.catalog().view(use.view).subresourceRange
                      : VkImageSubresourceRange();
    m_lastWritten = {image, range.baseMipLevel, image->form.layers == 1 ? 0 : range.baseArrayLayer};
}

void Recording::beforeRunning(Reader& reader, std::span<const ReadyBatch> ready,
                              std::span<const ReadyBatch> waiting) {
    if (!isOurs(reader.device()))
        return;
    BatchWriter later(reader.device(), m_definitions);
    for (const auto& [queue, batch] : waiting)
        later.add(queue, batch);
    save(reader, usesOf(later, reader.device()));

    BatchWriter now(reader.device(), m_definitions);
    for (const auto& [queue, batch] : ready)
        now.add(queue, batch);
    const std::vector<Use> uses = usesOf(now, reader.device());
    save(reader, uses);
    for (const Use& use : uses) {
        if (use.writes && use.resource.number != 0) {
            m_saved.expectWrite(use);
            notePicture(use);
        }
    }
    m_calls.append(now.calls.bytes().data(), now.calls.size());
    m_draws += now.draws;
    std::ranges::copy(now.queryCopies, std::back_inserter(m_queryCopies));
    sendSome();
}

void Recording::afterRunning(Reader& reader) {
    if (reader.device().definitions.back().key.number != m_device)
        return;
    m_saved.acceptWrites(reader);
    for (const QueryCopy& copy : std::exchange(m_queryCopies, {})) {
        const std::uint32_t number = m_queryCopiesRead++;
        const auto buffer = copy.buffer.number != 0 ? m_definitions.resource(copy.buffer) : nullptr;
        if (!buffer || !buffer->alive || copy.offset + copy.size > buffer->size)
            continue;
        Bytes all;
        reader.read(static_cast<const Buffer&>(*buffer), copy.offset, copy.size,
                    [&](const Contents& part) {
                        all.insert(all.end(), part.bytes.begin(), part.bytes.end());
                    });
        if (copy.isOverwritten && !copy.isReset && copy.pool && copy.pool->alive && !all.empty())
            reader.device().call.GetQueryPoolResults(
                reader.device().handle, handleOf<VkQueryPool>(copy.pool->handle),
                copy.call.firstQuery, copy.call.queryCount, all.size(), all.data(),
                copy.call.stride, copy.call.flags & ~VK_QUERY_RESULT_WAIT_BIT);
        else if (copy.isOverwritten)
            m_definitions.doubts.insert(
                "A submit copies the results of queries to a buffer, and then overwrites both. "
                "The replay has only what the buffer held in the end.");
        writeCall(m_calls, args::SfQueryResults{number, std::uint32_t(all.size()), all.data()});
    }
    sendSome();
}

void Recording::afterMapping(Reader& reader, const Memory& memory) {
    m_saved.afterMapping(reader, memory);
}

void Recording::beforeUnmapping(const Memory& memory) {
    m_saved.beforeUnmapping(memory);
    sendSome();
}

void Recording::readEnding(Reader& reader, std::shared_ptr<Image> presented) {
    if (!isOurs(reader.device()))
        return;
    const auto freeze = m_take->freezeClock();
    m_shown = presented ? Picture{std::move(presented)} : m_lastWritten;
    if (m_shown.image && m_shown.image->alive) {
        m_definitions.define(reader.device(), m_shown.image);
        m_saved.bringUpToDate(reader, m_shown.image);
        m_picture = reader.picture(*m_shown.image, m_shown.mip, m_shown.layer);
    }
    if (!m_take->looksBack())
        m_saved.writeDigests(reader);
    m_definitions.defineChanged(reader.device());
}

void Recording::endFrame() {
    const auto freeze = m_take->freezeClock();
    const std::optional<protocol::Image> picture = std::exchange(m_picture, {});
    const Picture shown = std::exchange(m_shown, {});
    if (!picture && shown.image)
        m_definitions.warnings.insert(
            "A frame ends with no picture that could be read, so there is "
            "nothing to compare its replay with.");
    sendSome();
    writeCall(m_calls, args::SfEndFrame{handleOf<VkImage>(picture ? shown.image->key.number : 0),
                                        shown.mip, shown.layer});
    sendSome(true);
    if (picture)
        m_take->sendPicture(*picture);
    m_take->frameWritten(std::exchange(m_draws, 0), picture.has_value());
}

} // namespace stillframe::vk
