// An API's recording for each of the takes that run. Any thread.
#pragma once

#include "wrappers/inject/frame_control.h"

#include <algorithm>

namespace stillframe::inject {

// `Recording` has a `take()`.
template <class Recording>
class Recordings {
public:
    using List = std::shared_ptr<const std::vector<std::shared_ptr<Recording>>>;

    // The oldest first; null if there is none. `make` gets a take that has no recording yet.
    List running(const FrameControl& control, const auto& make) {
        if (!control.recording())
            return nullptr;
        if (const std::lock_guard lock(m_mutex); m_edition == control.takesEdition())
            return m_list;
        // Without our lock, since `clear` is called with the control's.
        const auto [edition, takes] = control.takes();
        const std::lock_guard lock(m_mutex);
        if (edition <= m_edition)
            return m_list;
        std::vector<std::shared_ptr<Recording>> list;
        for (const std::shared_ptr<Take>& take : takes) {
            const std::shared_ptr<Recording> known = recordingOf(*take);
            list.push_back(known ? known : make(take));
        }
        m_edition = edition;
        return m_list = list.empty() ? nullptr : std::make_shared<decltype(list)>(std::move(list));
    }

    void clear() {
        const std::lock_guard lock(m_mutex);
        m_list.reset();
    }

private:
    std::shared_ptr<Recording> recordingOf(const Take& take) const {
        if (m_list)
            for (const std::shared_ptr<Recording>& one : *m_list)
                if (&one->take() == &take)
                    return one;
        return nullptr;
    }

    std::mutex m_mutex;
    std::uint64_t m_edition = 0;
    List m_list;
};

} // namespace stillframe::inject
