// Two waits at once, such as for two players. One thread, which starts another for the second.
#pragma once

#include "base/scope_exit.h"
#include "server/support/caller.h"
#include "server/support/error.h"

#include <atomic>
#include <future>

namespace stillframe::server {

// `work` gets 0 or 1, and the caller to wait with. If the first fails, the second is given up.
template <class Work>
auto sideBySide(Caller& caller, const Work& work) {
    struct Follower : Caller {
        std::atomic<bool> wanted = true;

        void checkPresent() override {
            if (!wanted)
                throw Error(Fault::Interrupted, "nobody waits for it any more.");
        }
    } follower;
    auto second = std::async(std::launch::async, [&] { return work(1, follower); });
    const base::ScopeExit giveUp([&] { follower.wanted = false; });
    auto first = work(0, caller);
    while (second.wait_for(waitSlice) == std::future_status::timeout)
        caller.checkPresent();
    return std::array{std::move(first), second.get()};
}

} // namespace stillframe::server
