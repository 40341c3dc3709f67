#include "server/debuggee/wrapper_listener.h"

#include "base/os/peer.h"
#include "server/support/error.h"
#include "server/support/log.h"
#include "server/support/sockets.h"

#include <sys/un.h>

namespace stillframe::server::debuggee {

using os::Descriptor;

constexpr Seconds timeForHello{5}; // from its first byte to its last

WrapperListener::WrapperListener(const std::filesystem::path& address, const Timeouts& timeouts,
                                 ProcessTable& table, CaptureStore& store,
                                 journal::Journals& journals, protocol::Welcome welcome)
    : m_timeouts(timeouts), m_table(table), m_store(store), m_journals(journals),
      m_welcome(std::move(welcome)),
      m_listener(::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0)) {
    sockaddr_un name{AF_UNIX};
    address.native().copy(name.sun_path, sizeof name.sun_path - 1);
    if (::bind(m_listener.get(), reinterpret_cast<sockaddr*>(&name), sizeof name) != 0 ||
        ::listen(m_listener.get(), SOMAXCONN) != 0)
        throw Error(Fault::Failed, "cannot make the socket {}: {}. Set TMPDIR to a local folder.",
                    address.string(), describeErrno());
    m_thread = std::jthread([this](const std::stop_token& stop) { serve(stop); });
}

WrapperListener::~WrapperListener() {
    m_thread.request_stop();
    ::shutdown(m_listener.get(), SHUT_RDWR);
    m_thread.join();
    m_table.remove(targets());
}

ProcessTable::Debuggees WrapperListener::targets() {
    ProcessTable::Debuggees targets;
    const auto welcomed = m_welcomed.lock();
    for (const std::weak_ptr<Debuggee>& one : welcomed.value) {
        if (std::shared_ptr<Debuggee> target = one.lock())
            targets.push_back(std::move(target));
    }
    return targets;
}

// A process that is stopped between connecting and its Hello must not hold up the others.
void WrapperListener::serve(const std::stop_token& stop) {
    std::vector<os::Descriptor> silent;
    while (!stop.stop_requested()) {
        std::vector<pollfd> watched{{m_listener.get(), POLLIN}};
        for (const os::Descriptor& socket : silent)
            watched.push_back({socket.get(), POLLIN});
        ::poll(watched.data(), watched.size(), 1000);
        for (std::size_t index = 1; index < watched.size(); ++index) {
            try {
                if (watched[index].revents != 0)
                    greet(std::move(silent[index - 1]));
            } catch (const std::exception& error) {
                tell("a process runs unwatched: {}", error.what());
            }
        }
        std::erase_if(silent, [](const os::Descriptor& socket) { return !socket.valid(); });
        os::Descriptor socket(::accept4(m_listener.get(), {}, {}, SOCK_CLOEXEC));
        if (!socket.valid() && (errno == EMFILE || errno == ENFILE))
            std::this_thread::sleep_for(waitSlice);
        else if (socket.valid() && os::peerIsSameUser(socket.get()))
            silent.push_back(std::move(socket));
        else if (socket.valid())
            tell("a process of another user runs unwatched. Start Stillframe as that user.");
    }
}

void WrapperListener::greet(os::Descriptor socket) {
    protocol::Channel channel(socket.get());
    limitBlocking(socket.get(), timeForHello);
    const std::optional<protocol::Message> message = channel.receive();
    if (!message || message->type != protocol::MessageType::Hello)
        return;
    limitBlocking(socket.get(), Seconds(0));
    const auto hello = protocol::decode<protocol::Hello>(message->payload);
    if (hello.version != protocol::linkVersion)
        throw Error(Fault::Failed, "its wrapper is from another version of Stillframe. Take that "
                                   "one out of LD_PRELOAD, or install Stillframe again.");
    // The kernel's number for the process, which differs from its own in a PID namespace.
    ucred peer{static_cast<pid_t>(hello.pid)};
    socklen_t size = sizeof peer;
    ::getsockopt(socket.get(), SOL_SOCKET, SO_PEERCRED, &peer, &size);
    const launch::ProcessFacts facts =
        hello.path.empty()
            ? launch::factsOf(peer.pid)
            : launch::ProcessFacts{pid_t(hello.pid), hello.path, hello.arguments, hello.folder};
    protocol::Welcome welcome = m_welcome;
    if (welcome.plan &&
        hello.runsKernels != (welcome.plan->kind == protocol::CapturePlan::Kind::Kernel))
        welcome.plan.reset();
    const auto journal = hello.runsKernels ? m_journals.add(facts) : nullptr;
    if (journal)
        welcome.journal.path = journal->path();
    m_table.add([&] {
        channel.reply(message->id, welcome);
        auto target = std::make_shared<Debuggee>(m_timeouts, m_store, facts, hello.api, welcome,
                                                 std::move(socket), journal);
        const auto welcomed = m_welcomed.lock();
        std::erase_if(welcomed.value, [](const auto& one) { return one.expired(); });
        welcomed->push_back(target);
        return target;
    });
}

} // namespace stillframe::server::debuggee
