#include "wrappers/inject/frame_page.h"

#include "base/os/file.h"
#include "base/os/process.h"

#include <system_error>

namespace stillframe::inject {
namespace {

std::atomic<protocol::TimeRing*> newestRing;
std::atomic<os::ProcessId> ownerOfNewest;

template <class Part>
Part* mapPart(const std::string& path, std::uint64_t offset) try {
    return static_cast<Part*>(os::mapShared(path, sizeof(Part), offset));
} catch (const std::system_error&) {
    return nullptr; // the server sees that the file is short, and says so when it matters
}

} // namespace

void FramePage::open(const std::string& path) {
    m_path = path;
    m_ring = mapPart<protocol::TimeRing>(path, 0);
    newestRing = m_ring;
    ownerOfNewest = os::processId();
}

void FramePage::noteGoodExit() {
    if (protocol::TimeRing* ring = newestRing; ring != nullptr && ownerOfNewest == os::processId())
        ring->exitedWell = 1;
}

void FramePage::addFrame(std::uint64_t nanoseconds) {
    if (m_ring == nullptr)
        return;
    const std::uint64_t before = m_ring->frames.load(std::memory_order_relaxed);
    m_ring->milliseconds[before % protocol::TimeRing::size] = float(nanoseconds) / 1e6F;
    m_ring->frames.store(before + 1, std::memory_order_release);
}

std::shared_ptr<const FramePage::Tail> FramePage::lendTail() {
    using protocol::CallTail;
    for (std::uint32_t number = 0; m_ring != nullptr && number < m_tails.size(); ++number) {
        std::shared_ptr<const Tail>& tail = m_tails[number];
        if (tail.use_count() > 1)
            continue;
        CallTail* calls =
            tail ? tail->calls : mapPart<CallTail>(m_path, CallTail::offsetOf(number));
        if (calls == nullptr)
            break;
        calls->used = calls->inCall = calls->overflowed = calls->blocksSent = 0;
        calls->lastCall[0] = '\0';
        return tail = std::make_shared<const Tail>(Tail{number, calls});
    }
    return nullptr;
}

} // namespace stillframe::inject
