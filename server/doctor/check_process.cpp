#include "server/doctor/check_process.h"

#include "protocol/link/channel.h"
#include "protocol/link/target_messages.h"
#include "server/support/error.h"

namespace stillframe::server::doctor {

CheckProcess::CheckProcess(Runtime& runtime, const launch::Wrapper& wrapper,
                           std::vector<std::string> arguments, os::Environment environment)
    : m_children(runtime.children), m_program(wrapper.driverCheck) {
    arguments.insert(arguments.begin(), m_program);
    environment.remove(protocol::linkVariable);
    try {
        os::Socket checksEnd;
        std::tie(m_socket, checksEnd) = os::socketPair();
        m_pid = m_children.start({.path = m_program,
                                  .arguments = std::move(arguments),
                                  .environment = std::move(environment),
                                  .helperSocket = checksEnd.get()});
    } catch (const std::system_error& error) {
        throw Error(Fault::Failed, "cannot start {}: {}. Check the installation.", m_program,
                    error.code().message());
    }
}

CheckProcess::~CheckProcess() {
    if (!status())
        os::killGroup(m_pid);
    m_children.discard(m_pid);
}

base::Bytes CheckProcess::reply() const {
    os::limitBlocking(socket(), std::chrono::seconds(30));
    std::optional<protocol::Message> message = protocol::Channel(socket()).receive();
    if (!message)
        throw Error(Fault::Failed, "{} gave no answer. Check the installation.", m_program);
    if (message->type != protocol::MessageType::Reply)
        throw Error(Fault::Failed, "{}",
                    protocol::decode<protocol::Failure>(message->payload).message);
    return std::move(message->payload);
}

} // namespace stillframe::server::doctor
