// One run of an API's driver check. Made, used and destroyed by one thread, with which it dies.
#pragma once

#include "base/bytes.h"
#include "base/os/socket.h"
#include "server/runtime.h"

namespace stillframe::server::doctor {

class CheckProcess {
public:
    CheckProcess(Runtime& runtime, const launch::Wrapper& wrapper,
                 std::vector<std::string> arguments, os::Environment environment = {});
    CheckProcess(const CheckProcess&) = delete;
    CheckProcess& operator=(const CheckProcess&) = delete;
    // With any process that a driver started.
    ~CheckProcess();

    int socket() const { return m_socket.get(); }
    // Empty while it runs.
    std::optional<os::ExitStatus> status() const { return m_children.waitFor(m_pid); }
    // Of a run that loads no driver. Throws if it fails.
    base::Bytes reply() const;

private:
    os::Children& m_children;
    std::string m_program;
    os::Socket m_socket;
    os::ProcessId m_pid = 0;
};

} // namespace stillframe::server::doctor
