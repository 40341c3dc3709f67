#include "server/http/exchange.h"

#include "protocol/text.h"
#include "protocol/xml_forms.h"
#include "server/error.h"
#include "server/log.h"
#include "server/sockets.h"
#include "server/words.h"

#include <sys/sendfile.h>
#include <sys/stat.h>

namespace stillframe::server::http {
namespace {

using routing::Reply;

Reply errorReply(std::string_view message) {
    return routing::textReply("Error: " + protocol::printable(message) + '\n');
}

std::uint64_t sizeOf(const Reply& reply) {
    struct stat status {};
    return reply.file && ::fstat(reply.file->descriptor, &status) == 0 ? status.st_size
                                                                       : reply.body.size();
}

void writeBody(Wire& wire, const Reply& reply, std::uint64_t size) {
    if (!reply.file)
        return wire.write(reply.body);
    for (off_t sent = 0; std::cmp_less(sent, size);) {
        if (TEMP_FAILURE_RETRY(
                ::sendfile(wire.socket(), reply.file->descriptor, &sent, size - sent)) <= 0)
            throw std::system_error(errno, std::generic_category());
    }
}

void writeWhole(Wire& wire, int status, const Reply& reply) {
    const std::uint64_t size = sizeOf(reply);
    wire.writeHeader(status, reply.contentType, size);
    writeBody(wire, reply, size);
}

class HttpClient : public routing::Client {
public:
    HttpClient(Wire& wire, std::stop_token stop) : m_wire(wire), m_stop(std::move(stop)) {}

    void checkPresent() override {
        if (m_stop.stop_requested())
            throw Error(Fault::Interrupted, "the server is ending: it was told to, or the program "
                                            "ended with no capture open. Run it again.");
        pollfd watch{m_wire.socket(), POLLRDHUP};
        if (::poll(&watch, 1, 0) > 0)
            throw Error(Fault::Interrupted, "the client closed its end of the connection.");
    }

    void wantProgress(double perSecond) override {
        m_interval = Seconds(perSecond > 0 ? 1 / perSecond : 0);
    }

    void report(const protocol::Progress& progress) override {
        if (!m_interval || (m_streaming && Clock::now() - m_lastPart < *m_interval))
            return;
        protocol::XmlDocument document("XML");
        write(document.root().attribute("src", "Progress"), progress);
        writePart(routing::xmlReply(document));
    }

    // Until the first part has gone, an error can still have its own status.
    void finish(int status, const Reply& reply) {
        if (!m_streaming && (!m_interval || status != 200))
            return writeWhole(m_wire, status, reply);
        writePart(reply);
        m_wire.write("--BoundaryString--\r\n");
    }

private:
    void writePart(const Reply& part) {
        if (!std::exchange(m_streaming, true))
            m_wire.writeHeader(200, "multipart/x-mixed-replace; boundary=BoundaryString", {});
        const std::uint64_t size = sizeOf(part);
        m_wire.write(
            fmt::format("--BoundaryString\r\nContent-Type: {}\r\nContent-Length: {}\r\n\r\n",
                        part.contentType, size));
        writeBody(m_wire, part, size);
        m_wire.write("\r\n");
        m_lastPart = Clock::now();
    }

    Wire& m_wire;
    std::stop_token m_stop;
    std::optional<Seconds> m_interval; // empty unless a stream was asked for
    bool m_streaming = false;
    Clock::time_point m_lastPart;
};

// A web page must not steer the debugger or read its frames, by a link or by a name of its own
// that it points at 127.0.0.1.
void checkSender(const Incoming& request) {
    const std::size_t hostEnd =
        request.host.starts_with('[') ? request.host.find(']') + 1 : request.host.find(':');
    const std::string host = request.host.substr(0, hostEnd);
    if (!request.host.empty() && host != "127.0.0.1" && host != "[::1]" &&
        !sameName(host, "localhost"))
        throw Error(Fault::Forbidden,
                    "the host name '{}' is not served. Use 127.0.0.1 or localhost.", request.host);
    if (request.fetchSite == "cross-site" || request.fetchSite == "same-site")
        throw Error(Fault::Forbidden,
                    "another site's page sent this request. Type the address yourself.");
}

Reply run(routing::Site& site, const Incoming& request, HttpClient& client) {
    checkSender(request);
    if (request.method == "POST")
        return route(site, request.url, request.body, client);
    if (request.method != "GET")
        throw Error(Fault::WrongMethod, "{} is not supported. Use GET or POST.", request.method);
    return route(site, request.url, std::nullopt, client);
}

} // namespace

void answer(routing::Site& site, const Incoming& request, Wire& wire, const std::stop_token& stop) {
    HttpClient client(wire, stop);
    int status = 200;
    Reply reply;
    std::string failure;
    try {
        reply = run(site, request, client);
    } catch (const std::exception& error) {
        const auto* ours = dynamic_cast<const Error*>(&error);
        status = static_cast<int>(ours ? ours->fault() : Fault::Failed);
        reply = errorReply(error.what());
        failure = fmt::format(" Error: {}", error.what());
    }
    logLine(fmt::format("{} {} {}{}", request.method, request.url, status, failure));
    client.finish(status, reply);
}

void answerWithError(Wire& wire, int status, std::string_view message) {
    logLine(fmt::format("stillframe: refused a request: {}", message));
    writeWhole(wire, status, errorReply(message));
}

} // namespace stillframe::server::http
