// The only file that includes Beast and Asio, which are slow to compile.
#include "server/http/http_server.h"

#include "server/error.h"
#include "server/http/exchange.h"
#include "server/sockets.h"

#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http.hpp>
#include <fcntl.h>
#include <future>

namespace stillframe::server::http {
namespace {

namespace asio = boost::asio;
namespace beast = boost::beast;
using asio::ip::tcp;
using beast::http::field;

constexpr std::uint64_t largestBody = 64 << 20;
constexpr std::uint32_t largestHeader = 64 << 10;
constexpr std::chrono::minutes longestIdle{10};
constexpr std::chrono::seconds timeToFinish{2};

class Connection : public Wire {
public:
    explicit Connection(tcp::socket socket) : m_socket(std::move(socket)) {}

    void serve(routing::Site& site, const std::stop_token& stop) {
        try {
            m_socket.set_option(tcp::no_delay(true));
            do {
                const bool more = m_buffer.size() > 0 || readable(socket(), longestIdle);
                const std::optional<Incoming> request = more ? read() : std::nullopt;
                if (!request)
                    break;
                answer(site, *request, *this, stop);
            } while (m_keepAlive);
        } catch (const std::exception&) {
            // The client has left, so there is nobody to tell.
        }
        ::shutdown(socket(), SHUT_RDWR);
    }

    int socket() override { return m_socket.native_handle(); }

    void writeHeader(int status, const std::string& contentType,
                     std::optional<std::uint64_t> length) override {
        beast::http::response<beast::http::empty_body> response;
        response.result(status);
        response.set(field::content_type, contentType);
        response.set(field::cache_control, "no-store");
        response.set("X-Content-Type-Options", "nosniff");
        if (status == static_cast<int>(Fault::WrongMethod))
            response.set(field::allow, "GET, POST");
        if (length)
            response.content_length(*length);
        m_keepAlive = m_keepAlive && length;
        response.keep_alive(m_keepAlive);
        beast::http::response_serializer<beast::http::empty_body> serializer(response);
        beast::http::write_header(m_socket, serializer);
    }

    void write(std::string_view bytes) override { asio::write(m_socket, asio::buffer(bytes)); }

private:
    std::optional<Incoming> read() {
        beast::http::request_parser<beast::http::string_body> parser;
        parser.header_limit(largestHeader);
        parser.body_limit(largestBody);
        beast::error_code error;
        beast::http::read_header(m_socket, m_buffer, parser, error);
        if (!error && beast::iequals(parser.get()[field::expect], "100-continue"))
            write("HTTP/1.1 100 Continue\r\n\r\n");
        if (!error)
            beast::http::read(m_socket, m_buffer, parser, error);
        auto& request = parser.get();
        m_keepAlive = !error && request.keep_alive() && request.version() >= 11 &&
                      request.method() != beast::http::verb::head;
        if (error) {
            refuse(error);
            return std::nullopt;
        }
        return Incoming{request.method_string(), request.target(), request[field::host],
                        request["Sec-Fetch-Site"], std::move(request.body())};
    }

    void refuse(const beast::error_code& error) {
        using Cause = beast::http::error;
        if (error == Cause::body_limit || error == Cause::header_limit)
            answerWithError(*this, static_cast<int>(Fault::TooLarge),
                            "the request is too large. Keep to 64 KiB of URL and headers, and "
                            "64 MiB of body.");
        else if (error != Cause::end_of_stream && error != asio::error::connection_reset)
            answerWithError(*this, static_cast<int>(Fault::BadValue),
                            fmt::format("the request is not valid HTTP ({}). In a URL, write a "
                                        "space as %20.",
                                        error.message()));
    }

    tcp::socket m_socket;
    beast::flat_buffer m_buffer;
    bool m_keepAlive = false;
};

} // namespace

struct HttpServer::State {
    struct Served {
        std::unique_ptr<Connection> connection;
        std::future<void> done; // waits for the thread when destroyed
    };

    void listen(std::uint16_t port) {
        acceptor.open(tcp::v4());
        // The program must not inherit the port.
        ::fcntl(acceptor.native_handle(), F_SETFD, FD_CLOEXEC);
        acceptor.set_option(tcp::acceptor::reuse_address(true));
        acceptor.bind({asio::ip::address_v4::loopback(), port});
        acceptor.listen();
    }

    void acceptAll(routing::Site& site, const std::stop_token& stop) {
        while (!stop.stop_requested()) {
            served.remove_if([](const Served& one) {
                return !one.done.valid() ||
                       one.done.wait_for(Seconds(0)) == std::future_status::ready;
            });
            try {
                if (!readable(acceptor.native_handle(), std::chrono::seconds(1)))
                    continue;
                auto connection = std::make_unique<Connection>(acceptor.accept());
                ::fcntl(connection->socket(), F_SETFD, FD_CLOEXEC);
                Served& one = served.emplace_back(Served{std::move(connection)});
                one.done = std::async(std::launch::async, &Connection::serve, one.connection.get(),
                                      std::ref(site), stop);
            } catch (const std::exception&) {
                // Out of descriptors or threads, until other connections close.
                if (!stop.stop_requested())
                    std::this_thread::sleep_for(waitSlice);
            }
        }
    }

    asio::io_context context;
    tcp::acceptor acceptor{context};
    std::list<Served> served; // only on `thread`, for as long as that runs
    std::jthread thread;
};

HttpServer::HttpServer(routing::Site& site, std::uint16_t port)
    : m_state(std::make_unique<State>()) {
    try {
        m_state->listen(port);
    } catch (const boost::system::system_error& error) {
        throw Error(Fault::Failed,
                    "cannot listen on port {}: {}. Choose another with --port; 0 picks a free one.",
                    port, error.code().message());
    }
    m_state->thread = std::jthread(
        [this, &site](const std::stop_token& stop) { m_state->acceptAll(site, stop); });
}

HttpServer::~HttpServer() {
    m_state->thread.request_stop();
    ::shutdown(m_state->acceptor.native_handle(), SHUT_RDWR);
    m_state->thread.join();
    // Idle connections end at once; answers that are being written get a moment.
    for (const State::Served& one : m_state->served)
        ::shutdown(one.connection->socket(), SHUT_RD);
    const Clock::time_point deadline = Clock::now() + timeToFinish;
    for (const State::Served& one : m_state->served) {
        if (one.done.valid() && one.done.wait_until(deadline) != std::future_status::ready)
            ::shutdown(one.connection->socket(), SHUT_RDWR);
    }
}

std::uint16_t HttpServer::port() const {
    return m_state->acceptor.local_endpoint().port();
}

} // namespace stillframe::server::http
