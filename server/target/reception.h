// The Unix socket at which wrappers report. Its own thread welcomes each one and enters it in the
// process table.
#pragma once

#include "server/target/process_table.h"

namespace stillframe::server::target {

class Reception {
public:
    Reception(const std::filesystem::path& address, const Timeouts& timeouts, ProcessTable& table,
              CaptureStore& store, journal::Journals& journals, protocol::Welcome welcome);
    // Lets go of every program that it welcomed.
    ~Reception();

    ProcessTable::Targets targets(); // those that are still in the table

private:
    void serve(const std::stop_token& stop);
    void greet(protocol::Descriptor socket);

    const Timeouts& m_timeouts;
    ProcessTable& m_table;
    CaptureStore& m_store;
    journal::Journals& m_journals;
    protocol::Welcome m_welcome;
    protocol::Descriptor m_listener;
    Guarded<std::vector<std::weak_ptr<Target>>> m_welcomed;
    std::jthread m_thread;
};

} // namespace stillframe::server::target
