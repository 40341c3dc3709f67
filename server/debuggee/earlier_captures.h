// The captures of one target that another has taken the place of. Each waits as a file and its
// experiments, with no player. Used under its target's lock.
#pragma once

#include "server/replay/capture.h"

namespace stillframe::server::debuggee {

struct CaptureSummary {
    std::uint32_t id = 0; // from 1, in the order of their taking
    std::uint64_t frame = 0;
    std::size_t experiments = 0;
    bool saved = false;
    bool selected = false;
};

CaptureSummary summaryOf(std::uint32_t id, replay::Capture& capture);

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
    std::vector<CaptureSummary> list() const;

private:
    struct Entry {
        CaptureSummary summary;
        std::filesystem::path path;
        replay::Capture::Experiments experiments;
        std::uint32_t breakPoint = 0;
    };

    Entry& find(std::uint32_t id);

    std::map<std::uint32_t, Entry> m_entries;
};

} // namespace stillframe::server::debuggee
