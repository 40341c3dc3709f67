#include "server/debuggee/look_back.h"

#include "server/support/words.h"

#include <algorithm>
#include <fmt/core.h>

namespace stillframe::server::debuggee {

using protocol::Alarm;
using protocol::BlockType;

void LookBack::setRule(const protocol::LookBackRule& rule) {
    if (!rule.onFlicker)
        m_windows.clear();
    m_rule = rule;
    m_failuresInARow = 0;
    while (rule.frames == 0 && !m_takes.empty())
        dropOldest();
    if (m_takes.empty())
        startTake();
}

LookBack::Take* LookBack::find(std::uint32_t number) {
    const auto found =
        std::ranges::find(m_takes, number, [](const Take& one) { return one.progress.start.take; });
    return found == m_takes.end() ? nullptr : &*found;
}

// A flicker shows only in the frame after it, and is told from the one before.
std::size_t LookBack::framesNeeded() const {
    return std::max<std::size_t>(m_rule.frames, 2) + 1;
}

void LookBack::startTake() {
    if (m_rule.frames != 0 && !std::exchange(m_awaitsTake, true))
        m_orders.startsTake = true;
}

void LookBack::dropOldest() {
    m_orders.droppedTakes.push_back(m_takes.front().progress.start.take);
    m_takes.pop_front();
    std::erase_if(m_known, [](const auto& one) { return one.second.first.expired(); });
}

// A frame that loads a level, or a context on its way out, may fail where the next does not.
void LookBack::fail(const std::string& cause) {
    constexpr int mostFailures = 5;
    if (++m_failuresInARow < mostFailures)
        return;
    setRule({.megabytes = m_rule.megabytes});
    m_orders.failure = cause;
}

void LookBack::begin(const protocol::CaptureStarted& start) {
    m_awaitsTake = false;
    m_takes.push_back({TakeProgress(start)});
    m_takes.back().followsLoss = std::exchange(m_lostFrames, false);
    if (m_rule.frames == 0)
        dropOldest();
}

bool LookBack::lose(std::uint32_t number, const std::string& reason) {
    const Take* lost = find(number);
    if (lost == nullptr)
        return false;
    m_takes.remove_if([&](const Take& one) { return &one == lost; });
    fail(reason);
    if (m_takes.empty())
        startTake();
    return true;
}

// So a new snapshot takes room only for what has changed.
Block LookBack::share(const Block& block) {
    auto& [known, bytes] = m_known[protocol::contentKeyOf(block.bytes)];
    std::shared_ptr<const protocol::Bytes> owner = known.lock();
    if (!owner) {
        const std::size_t size = block.owner->capacity();
        *m_heldBytes += size;
        owner = {block.owner.get(),
                 [kept = block.owner, held = m_heldBytes, size](const protocol::Bytes*) mutable {
                     kept.reset();
                     *held -= size;
                 }};
        known = owner;
        bytes = block.bytes;
    }
    return {block.type, block.take, owner, bytes};
}

void LookBack::add(const Block& block) {
    Take* take = find(block.take);
    if (take == nullptr)
        return;
    const Block shared = share(block);
    take->progress.note(shared);
    if (block.type == BlockType::Presented) {
        take->pictures.push_back(shared);
    } else {
        take->blocks.push_back(shared);
        take->bytes += block.bytes.size();
    }
    keepWithinBudget();
}

// The frames before those that were asked for are only the way to them.
void LookBack::dropOldPictures(Take& take, std::uint64_t mostBytes) {
    while (take.pictureBytes > mostBytes &&
           take.framesWithoutPictures + framesNeeded() < take.frames.size())
        if (const auto picture =
                std::exchange(take.frames[take.framesWithoutPictures++].picture, {}))
            take.pictureBytes -= picture->bytes.size();
}

void LookBack::keepWithinBudget() {
    if (heldBytes() <= budget())
        return;
    for (Take& take : m_takes)
        dropOldPictures(take, 0);
    while (heldBytes() > budget() && !m_takes.empty()) {
        const bool neverFitted = m_takes.front().frames.empty();
        dropOldest();
        if (!m_takes.empty()) {
            m_takes.front().followsLoss = true;
            continue;
        }
        m_lostFrames = true;
        if (neverFitted)
            fail(fmt::format("not even one frame fits into {} MB. Raise that with --keep-mb, or "
                             "with FC/KeepMegabytes.",
                             m_rule.megabytes));
        startTake();
    }
}

// A snapshot stops the program for a moment; but each replay must run from the last one.
bool LookBack::isDueForRenewal(const Take& take) const {
    constexpr std::uint64_t timeToSnapshot = 20;
    constexpr std::size_t fewestFrames = 30;
    constexpr std::uint64_t quickSnapshot = 50'000'000;
    constexpr std::size_t mostFramesIfQuick = 120;
    const std::uint64_t snapshot = take.frames.front().record.ownNanoseconds;
    const std::size_t frames = take.frames.size();
    // The next take needs as much room again.
    if (2 * heldBytes() > budget() + take.heldAtStart)
        return true;
    return frames >= framesNeeded() &&
           ((frames >= fewestFrames && take.nanoseconds >= timeToSnapshot * snapshot) ||
            (frames >= mostFramesIfQuick && snapshot <= quickSnapshot));
}

bool LookBack::watch(Take& take) {
    constexpr std::size_t mostWindows = 8;
    auto& [record, picture] = take.frames.back();
    if (!m_rule.onTrigger)
        record.alarm = Alarm::None;
    // The first frame holds the program's start.
    if (record.alarm == Alarm::None && m_rule.slowerThan > 0 && record.number > 1 &&
        double(record.nanoseconds.value_or(0)) > m_rule.slowerThan * 1e6)
        record.alarm = Alarm::Slow;
    if (record.alarm != Alarm::None || !m_rule.onFlicker || !picture)
        return record.alarm != Alarm::None;

    if (m_windows.size() == mostWindows && !m_windows.contains(record.window))
        m_windows.clear();
    Window& window = m_windows[record.window];
    auto image = protocol::decode<protocol::Image>(picture->bytes);
    if (record.number <= window.lastFrame || !image.consistent())
        return false;
    const auto suspect =
        std::ranges::find(take.frames, std::exchange(window.lastFrame, record.number),
                          [](const Frame& one) { return one.record.number; });
    if (!window.watch.add(std::move(image)) || suspect == take.frames.end())
        return false;
    suspect->record.alarm = Alarm::Flicker;
    return true;
}

bool LookBack::add(std::uint32_t number, protocol::FrameRecord record) {
    Take* take = find(number);
    if (take == nullptr)
        return false;
    take->progress.note(record);
    take->nanoseconds += record.nanoseconds.value_or(0);
    take->wholeBlocks = take->blocks.size();
    Frame& frame = take->frames.emplace_back(Frame{std::move(record)});
    if (frame.record.hasPicture && !take->pictures.empty()) {
        take->pictureBytes += take->pictures.front().bytes.size();
        frame.picture = std::move(take->pictures.front());
        take->pictures.pop_front();
    }
    if (take->frames.size() == 1)
        take->heldAtStart = take->bytes;
    if (take == &m_takes.back())
        m_failuresInARow = 0;
    dropOldPictures(*take, budget() / 8);
    if (take != &m_takes.front()) {
        frame.record.alarm = Alarm::None;
        if (take->frames.size() >= framesNeeded())
            dropOldest();
        return false;
    }
    if (m_takes.size() == 1 && isDueForRenewal(*take))
        startTake();
    return watch(*take);
}

void LookBack::raiseAlarm() {
    if (!m_takes.empty() && !m_takes.front().frames.empty())
        m_takes.front().frames.back().record.alarm = Alarm::Asked;
}

Alarm LookBack::alarm() const {
    for (const Take& take : m_takes)
        for (const Frame& frame : take.frames)
            if (frame.record.alarm != Alarm::None)
                return frame.record.alarm;
    return Alarm::None;
}

void LookBack::clearAlarms() {
    for (Take& take : m_takes)
        for (Frame& frame : take.frames)
            frame.record.alarm = Alarm::None;
}

LookBack::Kept LookBack::collect(const Take& take, std::size_t blocks) const {
    Kept kept{{take.blocks.begin(), take.blocks.begin() + std::ptrdiff_t(blocks)}};
    for (const auto& [record, picture] : take.frames) {
        kept.frames.push_back(record);
        kept.frames.back().hasPicture = picture.has_value();
        if (picture)
            kept.blocks.push_back(*picture);
    }
    if (take.followsLoss && take.frames.size() < m_rule.frames)
        if (const auto info = take.progress.infoWith(fmt::format(
                "Only {} of the {} asked for could be kept in {} MB. Raise that with --keep-mb, or "
                "with FC/KeepMegabytes.",
                take.frames.size(), counted(m_rule.frames, "frame"), m_rule.megabytes)))
            kept.blocks.push_back(*info);
    return kept;
}

std::optional<LookBack::Kept> LookBack::kept() const {
    if (m_takes.empty() || m_takes.front().frames.empty())
        return std::nullopt;
    return collect(m_takes.front(), m_takes.front().wholeBlocks);
}

std::optional<LookBack::Kept> LookBack::keptToTheEnd(const FramePage& page) const {
    const auto last =
        m_takes.empty() ? std::nullopt : page.unfinishedFrame(m_takes.front().progress);
    if (!last)
        return kept();
    Kept all = collect(m_takes.front(), m_takes.front().blocks.size());
    std::ranges::copy(last->blocks, std::back_inserter(all.blocks));
    all.frames.push_back(last->record);
    return all;
}

} // namespace stillframe::server::debuggee
