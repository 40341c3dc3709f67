#include "wrappers/inject/take.h"

#include "wrappers/inject/own_time.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace stillframe::inject {

using namespace protocol;

Take::Take(Channel& channel, CaptureStarted start, std::shared_ptr<const FramePage::Tail> tail,
           bool spansDraws)
    : m_channel(channel), m_start(start), m_lent(std::move(tail)),
      m_tail(m_lent ? m_lent->calls : nullptr), m_spansDraws(spansDraws),
      m_framesLeft(start.frames) {
    if (m_lent)
        m_start.tail = m_lent->number;
    m_channel.send(m_start);
}

// A CaptureBlock, without copying the bulk of its bytes.
void Take::sendBlock(BlockType type, ByteView start, ByteView rest) {
    WireWriter writer;
    writer.put(type);
    writer.put(number());
    writer.put(static_cast<std::uint32_t>(start.size() + rest.size()));
    Bytes head = writer.take();
    head.insert(head.end(), start.begin(), start.end());
    if (running())
        m_channel.sendPayload(MessageType::CaptureBlock, 0, head, rest);
}

void Take::send(BlockType type, ByteView bytes) {
    sendBlock(type, {}, bytes);
}

void Take::sendPicture(const Image& picture) {
    WireWriter start;
    start.put(picture.width);
    start.put(picture.height);
    start.put(picture.format);
    start.put(static_cast<std::uint32_t>(picture.pixels.size()));
    sendBlock(BlockType::Presented, start.take(), picture.pixels);
}

void Take::sendIfChanged(BlockType type, Bytes bytes) {
    auto last = std::ranges::find(m_lastSent, type, &decltype(m_lastSent)::value_type::first);
    if (last == m_lastSent.end())
        last = m_lastSent.insert(last, {type, {}});
    if (last->second != bytes)
        send(type, last->second = std::move(bytes));
}

void Take::keepCalls(BlockType type, ByteView unsent) {
    if (m_tail == nullptr)
        return;
    if (unsent.size() > m_tail->calls.size()) {
        m_tail->overflowed.store(1, std::memory_order_release);
        return;
    }
    const std::size_t kept = m_tail->used.load(std::memory_order_relaxed);
    m_tail->type = type;
    if (unsent.size() > kept)
        std::memcpy(&m_tail->calls[kept], &unsent[kept], unsent.size() - kept);
    m_tail->used.store(std::uint32_t(unsent.size()), std::memory_order_release);
}

void Take::sendCalls(BlockType type, ByteView unsent) {
    send(type, unsent);
    if (m_tail == nullptr)
        return;
    // Until the count is raised, the server takes the tail for an old one.
    m_tail->type = type;
    m_tail->used = m_tail->overflowed = 0;
    ++m_tail->blocksSent;
}

void Take::callBegins(std::string_view name, ByteView stored) {
    if (m_tail == nullptr)
        return;
    m_tail->inCall.store(0, std::memory_order_release);
    m_tail->lastCall[name.copy(m_tail->lastCall.data(), m_tail->lastCall.size() - 1)] = '\0';
    m_tail->runningSize = stored.size() <= m_tail->running.size() ? stored.size() : 0;
    std::copy_n(stored.begin(), m_tail->runningSize, m_tail->running.begin());
    m_tail->inCall.store(1, std::memory_order_release);
}

void Take::callEnded(std::uint64_t start, std::uint64_t end,
                     const std::function<std::string()>& stack) {
    constexpr std::uint64_t slow = 500'000;
    constexpr std::size_t mostSpots = 32;
    if (m_tail != nullptr)
        m_tail->inCall.store(0, std::memory_order_release);
    const std::uint64_t gap = OwnTime::gap();
    // Many quick calls in a loop must leave a stack too.
    m_sinceStack += stack ? end - start : 0;
    const std::uint64_t length =
        std::max({gap, stack ? end - start : 0, m_sinceStack >= 10 * slow ? slow : 0});
    if (length < slow)
        return;
    m_sinceStack = 0;
    if (m_slowSpots.size() == mostSpots) {
        const auto least =
            std::ranges::min_element(m_slowSpots, {}, &decltype(m_slowSpots)::value_type::first);
        if (least->first >= length)
            return;
        m_slowSpots.erase(least);
    }
    m_slowSpots.emplace_back(length, SlowSpot{start, gap, stack ? stack() : ""});
}

void Take::frameWritten(std::uint32_t draws, bool hasPicture, std::uint64_t naming) {
    FrameRecord record{.draws = draws, .naming = naming, .hasPicture = hasPicture};
    for (auto& [length, spot] : std::exchange(m_slowSpots, {}))
        record.slowSpots.push_back(std::move(spot));
    const std::lock_guard lock(m_writtenMutex);
    if (!running())
        return;
    m_written.push_back(std::move(record));
    if (m_start.frames != 0 && --m_framesLeft == 0)
        stop();
}

std::optional<FrameRecord> Take::takeWritten() {
    const std::lock_guard lock(m_writtenMutex);
    if (m_written.empty())
        return std::nullopt;
    std::optional<FrameRecord> oldest = std::move(m_written.front());
    m_written.pop_front();
    return oldest;
}

} // namespace stillframe::inject
