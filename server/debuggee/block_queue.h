// Compresses and writes a capture's blocks on a thread of its own, so that the program waits only
// for as long as it takes to hand them over. One other thread uses it.
#pragma once

#include "base/waiting_thread.h"
#include "protocol/file/container.h"
#include "server/debuggee/block.h"

#include <deque>

namespace stillframe::server::debuggee {

class BlockQueue {
public:
    BlockQueue(const std::filesystem::path& path, bool scratch);

    // Waits if too much is queued already. Like `drain`, it throws if an earlier block could not
    // be written.
    void push(Block block);

    // Waits until every block has been written.
    protocol::ContainerWriter& drain();

private:
    void write(const std::stop_token& stop);
    void awaitAtMost(std::unique_lock<std::mutex>& lock, std::size_t bytes);

    protocol::ContainerWriter m_writer;
    std::mutex m_mutex;
    std::condition_variable m_changed;
    std::deque<Block> m_blocks; // the first stays until it is written
    std::size_t m_queuedBytes = 0;
    std::exception_ptr m_error;
    base::WaitingThread m_thread;
};

} // namespace stillframe::server::debuggee
