// The captures of one target that another has taken the place of. Each waits as a file and its
// experiments, with no player. Used under its target's lock.
#pragma once

#include "protocol/forms/server_forms.h"
#include "server/replay/capture.h"

namespace stillframe::server::debuggee {

// Ids count from 1, in the order of the captures' taking.
protocol::ListedCapture summaryOf(std::uint32_t id, replay::Capture& capture);

class EarlierCaptures {
public:
    EarlierCaptures() = default;
    EarlierCaptures(const EarlierCaptures&) = delete;
    EarlierCaptures& operator=(const EarlierCaptures&) = delete;
    ~EarlierCaptures();

    void put(Runtime& runtime, std::uint32_t id, replay::Capture& capture);
    // Each throws if there is no such capture.
    std::shared_ptr<replay::Capture> take(Runtime& runtime, std::uint32_t id);
    void drop(std::uint32_t id);
    std::vector<protocol::ListedCapture> list() const;

private:
    struct Entry {
        protocol::ListedCapture summary;
        std::filesystem::path path;
        replay::Capture::Experiments experiments;
        std::uint32_t breakPoint = 0;
    };

    Entry& find(std::uint32_t id);

    std::map<std::uint32_t, Entry> m_entries;
};

} // namespace stillframe::server::debuggee
