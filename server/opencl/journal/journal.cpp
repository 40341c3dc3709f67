#include "server/opencl/journal/journal.h"

#include "base/os/descriptor.h"
#include "server/support/error.h"

#include <fcntl.h>

namespace stillframe::server::journal {

Journal::Journal(std::filesystem::path path, launch::ProcessFacts facts, bool stays)
    : m_path(std::move(path)), m_facts(std::move(facts)), m_stays(stays) {
    if (!os::Descriptor(::open(m_path.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600))
             .valid())
        throw Error(Fault::Failed, "cannot write {}: {}. Set TMPDIR to a folder with room.",
                    m_path.string(), describeErrno());
}

Journal::~Journal() {
    ::unlink(m_path.c_str());
}

std::shared_ptr<const Journal> Journals::add(const launch::ProcessFacts& facts) {
    auto journal = std::make_shared<const Journal>(m_folder.newPath("journal"), facts,
                                                   m_keep == Keep::AllAndServe);
    if (m_keep != Keep::WhileKnown)
        m_kept->push_back(journal);
    const auto known = m_known.lock();
    std::erase_if(known.value, [](const auto& one) { return one.expired(); });
    known->push_back(journal);
    return journal;
}

JournalList Journals::list() {
    JournalList journals;
    const auto known = m_known.lock();
    for (const auto& one : known.value) {
        if (auto journal = one.lock())
            journals.push_back(std::move(journal));
    }
    return journals;
}

} // namespace stillframe::server::journal
