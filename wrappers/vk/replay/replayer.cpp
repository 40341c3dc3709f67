#include "wrappers/vk/replay/replayer.h"

#include "player/player_loop.h"

#include <fmt/format.h>

namespace stillframe::vk {

Replayer::Replayer(const CaptureFile& file, const Survey& survey)
    : m_file(file), m_survey(survey), m_gpu(file), m_work(m_gpu, m_gpu.family, UINT64_MAX),
      m_objects(file, survey, m_gpu, m_work), m_stream(file, survey, m_gpu, m_objects, m_work),
      m_patches(file, survey.tables, m_gpu, m_objects, m_work) {
    m_work.useQueue(m_gpu.queue);
}

player::DrawId Replayer::firstDrawFrom(std::size_t position) const {
    const std::vector<player::Draw>& all = m_survey.draws.all;
    return player::DrawId(
        std::ranges::lower_bound(all.begin() + 1, all.end(), position, {}, &player::Draw::begin) -
        all.begin());
}

void Replayer::settle() {
    m_stream.cut();
    if (!m_work.isOpen())
        return;
    // The driver runs them only now, so this is as near as a fault can be placed.
    const player::DrawId first = firstDrawFrom(std::exchange(m_settled, m_position));
    const player::DrawId last = firstDrawFrom(m_position) - 1;
    const auto submit =
        std::ranges::lower_bound(m_survey.submits, m_position) - m_survey.submits.begin();
    const std::string work = fmt::format("submit {}", submit);
    player::reportActivity(work);
    player::reportDraws(first, last);
    try {
        m_work.finish();
        player::reportDraws(0, 0);
    } catch (const DriverError& error) {
        if (error.result == VK_ERROR_DEVICE_LOST)
            throw DeviceLost(work, first, last);
        throw;
    }
}

void Replayer::clear(Key key) {
    const VkFormat format = m_file.catalog().image(key).format;
    const VkImageSubresourceRange all{aspectMaskOf(format), 0, VK_REMAINING_MIP_LEVELS, 0,
                                      VK_REMAINING_ARRAY_LAYERS};
    const VkClearValue zero{};
    if (all.aspectMask != VK_IMAGE_ASPECT_COLOR_BIT)
        m_gpu.call.CmdClearDepthStencilImage(m_work.commands(), m_objects.image(key),
                                             VK_IMAGE_LAYOUT_GENERAL, &zero.depthStencil, 1, &all);
    else if (!ImageForm(m_file.catalog().image(key))
                  .level(all.aspectMask, 0)
                  .format.channels.empty())
        m_gpu.call.CmdClearColorImage(m_work.commands(), m_objects.image(key),
                                      VK_IMAGE_LAYOUT_GENERAL, &zero.color, 1, &all);
    m_work.barrier();
}

void Replayer::checkRange(Key buffer, std::uint64_t offset, std::uint64_t size) const {
    const std::uint64_t all = m_file.catalog().buffer(buffer).size;
    if (offset > all || size > all - offset)
        throw protocol::WireError("some bytes do not fit their buffer");
}

// What is loaded a second time will be loaded at each restart, and unpacking takes most of that.
const Contents& Replayer::contentsOf(std::uint32_t block, Contents& unpacked) {
    constexpr std::size_t mostKeptBytes = 64 << 20;
    const auto [entry, isNew] = m_loaded.try_emplace(block);
    if (!entry->second.bytes.empty())
        return entry->second;
    unpacked = m_file.contents(block);
    if (isNew || m_keptBytes + unpacked.bytes.size() > mostKeptBytes)
        return unpacked;
    m_keptBytes += unpacked.bytes.size();
    return entry->second = std::move(unpacked);
}

void Replayer::load(std::size_t position) try {
    Arena arena;
    const auto& load = m_file.calls()[position].as<args::SfLoad>(arena);
    const Key image = imageKey(load.image);
    // So that each replay starts alike.
    if (image.number != 0 && !m_survey.resources.at(image).whole &&
        m_survey.resources.at(image).loadsAtStart() &&
        m_survey.resources.at(image).firstLoad == position)
        clear(image);
    if (image.number != 0 &&
        !whySamplesAreUnreadable(m_file.catalog().image(image), m_gpu.properties.limits).empty())
        return;
    for (std::uint32_t at = 0; at < load.blockCount; ++at) {
        player::reportActivity("loading the resources");
        Contents unpacked;
        const Contents& contents = contentsOf(load.firstBlock + at, unpacked);
        if (image.number != 0) {
            m_work.write(m_objects.image(image), ImageForm(m_file.catalog().image(image)),
                         contents);
        } else {
            checkRange(bufferKey(load.buffer), contents.offset, contents.bytes.size());
            m_work.write(m_objects.buffer(bufferKey(load.buffer)), contents.offset, contents.bytes);
        }
    }
} catch (const Unavailable&) { // NOLINT(bugprone-empty-catch): what uses it is told so
}

void Replayer::undoPatches() {
    if (m_patches.anyApplied()) {
        m_stream.cut();
        m_patches.undo();
    }
}

void Replayer::prepare() {
    const Tables& tables = m_survey.tables;
    if (std::exchange(m_prepared, m_position) == m_position)
        return;
    // Any shader may write a shader binding table.
    if (tables.writtenAt.contains(m_position) ||
        (m_position != 0 && m_file.calls()[m_position - 1].command().has(Trait::TracesRays)))
        undoPatches();
    if (!tables.readFrom.contains(m_position))
        return;
    if (!m_patches.knows(m_position))
        settle();
    m_stream.cut();
    m_patches.apply(m_position);
}

void Replayer::restart() {
    undoPatches();
    m_prepared.reset();
    settle();
    m_stream.reset({});
    m_position = m_settled = 0;
    m_depth = 0;
    m_lastWritten = {};
    m_wentOnSpoiled = false;
    for (const auto& [key, fate] : m_survey.resources)
        if (fate.firstLoad && fate.loadsAtStart() && (!m_started || fate.changes))
            load(*fate.firstLoad);
    m_started = true;
    m_invalid = false;
}

void Replayer::writeQueryResults(const StoredCall& call) try {
    const auto results = m_survey.resultsOf.find(m_position);
    if (results == m_survey.resultsOf.end())
        return;
    Arena arena;
    const auto& copy = call.as<args::CmdCopyQueryPoolResults>(arena);
    const auto& written = m_file.calls()[results->second].as<args::SfQueryResults>(arena);
    checkRange(bufferKey(copy.dstBuffer), copy.dstOffset, written.size);
    constexpr std::uint32_t most = 65536;
    VkCommandBuffer commands = m_stream.resume();
    m_work.barrier();
    for (std::uint32_t at = 0; at < written.size; at += most)
        m_gpu.call.CmdUpdateBuffer(commands, m_objects.buffer(bufferKey(copy.dstBuffer)),
                                   copy.dstOffset + at, std::min(most, written.size - at),
                                   static_cast<const std::uint8_t*>(written.pData) + at);
    m_work.barrier();
} catch (const Unavailable&) { // NOLINT(bugprone-empty-catch): what uses it is told so
}

void Replayer::run(const StoredCall& call) {
    if (call.command().has(Trait::Recorded)) {
        prepare();
        player::reportActivity(call.command().name);
        if (call.is(args::CmdCopyQueryPoolResults::entry))
            writeQueryResults(call);
        else if (!(standIn && standIn(m_position)) && !m_stream.record(m_position))
            m_leftOut.insert(m_position);
        return;
    }
    Arena arena;
    switch (call.command().base) {
    case args::SfLoad::entry: {
        const auto& named = call.as<args::SfLoad>(arena);
        const Survey::Fate& fate = m_survey.resources.at(
            wordOf(named.image) != 0 ? imageKey(named.image) : bufferKey(named.buffer));
        if (fate.firstLoad != m_position || !fate.loadsAtStart()) {
            m_work.barrier();
            load(m_position);
            m_work.barrier();
        }
        break;
    }
    case args::SfWriteBuffer::entry: {
        const auto& write = call.as<args::SfWriteBuffer>(arena);
        const Key key = bufferKey(write.dstBuffer);
        checkRange(key, write.offset, write.size);
        // It may overlap what a load, or a write to another buffer there, has just put.
        if (std::exchange(m_lastWritten, key) != key || write.offset < m_lastWrittenEnd)
            m_work.barrier();
        m_lastWrittenEnd = write.offset + write.size;
        m_work.write(m_objects.buffer(key), write.offset,
                     {static_cast<const std::uint8_t*>(write.pData), write.size});
        break;
    }
    case args::SfBeginSubmit::entry:
        m_lastWritten = {};
        m_work.barrier();
        break;
    case args::SfEndSubmit::entry:
        m_stream.forgetState();
        undoPatches();
        settle();
        break;
    case args::SfBeginCommands::entry:
        if (m_depth++ == 0)
            m_stream.forgetState();
        break;
    case args::SfEndCommands::entry:
        --m_depth;
        break;
    default:
        break;
    }
}

void Replayer::runTo(std::size_t position, bool exact) {
    if (m_invalid || position < m_position ||
        (exact && (m_wentOnSpoiled || (m_stream.isSpoiled() && position > m_position))))
        restart();
    m_wentOnSpoiled |= m_stream.isSpoiled() && position > m_position;
    // Until it gets there, since anything may throw.
    m_invalid = true;
    for (; m_position < position; ++m_position)
        run(m_file.calls()[m_position]);
    m_invalid = false;
}

void Replayer::skipTo(player::DrawId checkpoint) {
    m_invalid = true;
    m_stream.cut();
    for (const std::size_t end = m_survey.draws[checkpoint].end; m_position < end; ++m_position)
        if (const StoredCall& call = m_file.calls()[m_position];
            !call.command().has(Trait::Recorded))
            run(call);
    m_stream.reset(m_checkpoints.value().restore(checkpoint)); // NOLINT(*-optional-access)
    m_invalid = false;
}

void Replayer::approach(player::DrawId draw) {
    const bool goesBack = m_survey.draws[draw].end < m_position;
    if (goesBack && !m_checkpoints)
        m_checkpoints.emplace(m_file, m_survey, m_gpu, m_objects, m_work);
    if (!m_checkpoints)
        return;
    if (goesBack || m_invalid || m_wentOnSpoiled || m_stream.isSpoiled())
        restart();
    // Or else someone has changed a resource since.
    if (m_started)
        m_checkpoints->plan().approach(
            firstDrawFrom(m_position) - 1, draw, [&](player::DrawId saved) { skipTo(saved); },
            [&](player::DrawId due) {
                runTo(m_survey.draws[due].end);
                m_stream.cut();
                return m_checkpoints->save(due, m_stream.standing());
            });
}

} // namespace stillframe::vk
