#include "server/debuggee/block_queue.h"

#include "base/os/process.h"

namespace stillframe::server::debuggee {
namespace {

constexpr std::size_t mostQueuedBytes = 256 << 20;

// An empty block must be waited for too.
std::size_t roomFor(const Block& block) {
    return sizeof block + block.bytes.size();
}

} // namespace

BlockQueue::BlockQueue(const std::filesystem::path& path, bool scratch)
    : m_writer(path, scratch),
      m_thread(m_mutex, m_changed, [this](const std::stop_token& stop) { write(stop); }) {}

void BlockQueue::awaitAtMost(std::unique_lock<std::mutex>& lock, std::size_t bytes) {
    m_changed.wait(lock, [&] { return m_queuedBytes <= bytes || m_error; });
    if (m_error)
        std::rethrow_exception(m_error);
}

void BlockQueue::push(Block block) {
    std::unique_lock lock(m_mutex);
    awaitAtMost(lock, mostQueuedBytes);
    m_queuedBytes += roomFor(block);
    m_blocks.push_back(std::move(block));
    m_changed.notify_all();
}

protocol::ContainerWriter& BlockQueue::drain() {
    std::unique_lock lock(m_mutex);
    awaitAtMost(lock, 0);
    return m_writer;
}

void BlockQueue::write(const std::stop_token& stop) {
    // With few cores, the program and the thread that takes its blocks go first.
    os::lowerThreadPriority();
    std::unique_lock lock(m_mutex);
    while (!m_error) {
        m_changed.wait(lock, [&] { return !m_blocks.empty() || stop.stop_requested(); });
        if (stop.stop_requested())
            return;
        const Block& block = m_blocks.front();
        lock.unlock();
        std::exception_ptr error;
        try {
            m_writer.append(block.type, block.bytes);
        } catch (const std::exception&) {
            error = std::current_exception();
        }
        lock.lock();
        m_error = error;
        m_queuedBytes -= roomFor(block);
        m_blocks.pop_front();
        m_changed.notify_all();
    }
}

} // namespace stillframe::server::debuggee
