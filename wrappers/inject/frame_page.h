// The wrapper's side of protocol/link/frame_page.h. Without that file, the program simply runs on.
// Used under FrameControl's lock.
#pragma once

#include "protocol/link/frame_page.h"

#include <memory>

namespace stillframe::inject {

class FramePage {
public:
    struct Tail {
        std::uint32_t number = 0;
        protocol::CallTail* calls = nullptr;
    };

    void open(const std::string& path);
    void addFrame(std::uint64_t nanoseconds);
    // Of the page that this process opened last. Safe in a signal handler, and after vfork.
    static void noteGoodExit();
    // An empty one, which is free again once nobody holds it. Null if there is none.
    std::shared_ptr<const Tail> lendTail();

private:
    std::string m_path;
    protocol::TimeRing* m_ring = nullptr;
    std::array<std::shared_ptr<const Tail>, protocol::CallTail::count> m_tails;
};

} // namespace stillframe::inject
