// The files in which wrappers record a process's whole run. What they hold is the API's own affair.
// Any thread.
#pragma once

#include "base/os/process.h"
#include "server/launch/private_folder.h"
#include "server/support/guarded.h"

#include <memory>

namespace stillframe::server::debuggee {

// Its file goes with it.
class Journal {
public:
    Journal(std::filesystem::path path, os::ProcessFacts facts, bool stays);
    Journal(const Journal&) = delete;
    Journal& operator=(const Journal&) = delete;
    ~Journal();

    const std::filesystem::path& path() const { return m_path; }
    const os::ProcessFacts& facts() const { return m_facts; }
    // Whether its process is still to be served once it has ended.
    bool stays() const { return m_stays; }

private:
    std::filesystem::path m_path;
    os::ProcessFacts m_facts;
    bool m_stays;
};

using JournalList = std::vector<std::shared_ptr<const Journal>>;

class Journals {
public:
    enum class Keep { WhileKnown, All, AllAndServe };

    Journals(PrivateFolder& folder, Keep keep) : m_folder(folder), m_keep(keep) {}

    std::shared_ptr<const Journal> add(const os::ProcessFacts& facts);
    // Oldest first. With WhileKnown, only those that a target still has.
    JournalList list();

private:
    PrivateFolder& m_folder;
    Keep m_keep;
    Guarded<std::vector<std::weak_ptr<const Journal>>> m_known;
    Guarded<JournalList> m_kept;
};

} // namespace stillframe::server::debuggee
