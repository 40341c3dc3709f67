#include "server/debuggee/block_queue.h"

#include "base/os/process.h"

namespace stillframe::server::debuggee {
namespace {

constexpr std::size_t mostQueuedBytes = 256 << 20;

// A CaptureBlock, without copying its bytes.
struct BlockHead {
    protocol::BlockType type{};
    std::uint32_t size = 0;
};

BlockHead headOf(protocol::ByteView payload) {
    BlockHead head;
    protocol::WireReader(payload).get(head);
    if (head.size != payload.size() - sizeof head)
        throw protocol::WireError("a block does not have the size that it claims");
    return head;
}

} // namespace

BlockQueue::BlockQueue(const std::filesystem::path& path, bool scratch)
    : m_writer(path, scratch), m_thread([this](const std::stop_token& stop) { write(stop); }) {}

void BlockQueue::awaitAtMost(std::unique_lock<std::mutex>& lock, std::size_t bytes) {
    m_changed.wait(lock, [&] { return m_queuedBytes <= bytes || m_error; });
    if (m_error)
        std::rethrow_exception(m_error);
}

void BlockQueue::check(protocol::ByteView payload) {
    headOf(payload);
}

void BlockQueue::push(protocol::Bytes payload) {
    std::unique_lock lock(m_mutex);
    awaitAtMost(lock, mostQueuedBytes);
    m_queuedBytes += payload.size();
    m_payloads.push_back(std::move(payload));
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
    while (m_changed.wait(lock, stop, [&] { return !m_payloads.empty(); }) &&
           !stop.stop_requested() && !m_error) {
        const protocol::ByteView payload = m_payloads.front();
        lock.unlock();
        std::exception_ptr error;
        try {
            m_writer.append(headOf(payload).type, payload.subspan(sizeof(BlockHead)));
        } catch (const std::exception&) {
            error = std::current_exception();
        }
        lock.lock();
        m_error = error;
        m_queuedBytes -= payload.size();
        m_payloads.pop_front();
        m_changed.notify_all();
    }
}

} // namespace stillframe::server::debuggee
