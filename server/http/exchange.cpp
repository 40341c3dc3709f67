#include "server/http/exchange.h"

#include "base/os/file.h"
#include "base/text.h"
#include "protocol/forms/xml_forms.h"
#include "server/http/peer_user.h"
#include "server/routing/router.h"
#include "server/support/error.h"

namespace stillframe::server::http {
namespace {

using routing::Reply;

constexpr const char* streamType = "multipart/x-mixed-replace; boundary=BoundaryString";

Reply errorReply(std::string_view message) {
    return routing::textReply("Error: " + base::printable(message) + '\n');
}

FilePart partOf(const Reply& reply, int status, const Incoming& request) {
    return reply.file ? http::partOf(reply.file->descriptor, request)
                      : FilePart{status, 0, reply.body.size()};
}

void writeFile(Transport& transport, int file, std::uint64_t offset, std::uint64_t size) {
    constexpr std::uint64_t largestPiece = 256 << 10;
    std::string piece(std::min(size, largestPiece), '\0');
    while (size > 0) {
        const std::int64_t got =
            os::readAt(file, offset, piece.data(), std::min<std::uint64_t>(size, piece.size()));
        if (got <= 0)
            throw ConnectionLost(); // the header has promised more, so only hanging up is honest
        transport.write({piece.data(), static_cast<std::size_t>(got)});
        offset += got;
        size -= got;
    }
}

void writeBody(Wire& wire, const std::string& header, const Reply& reply, const FilePart& part) {
    constexpr std::size_t worthOneWrite = 64 << 10;
    if (!wire.wantsBody())
        return wire.transport().write(header);
    if (!reply.file && reply.body.size() <= worthOneWrite)
        return wire.transport().write(header + reply.body);
    wire.transport().write(header);
    if (reply.file)
        writeFile(wire.transport(), reply.file->descriptor, part.offset, part.size);
    else
        wire.transport().write(reply.body);
}

class HttpClient : public routing::Client {
public:
    HttpClient(Wire& wire, std::stop_token stop) : m_wire(wire), m_stop(std::move(stop)) {}

    void checkPresent() override {
        if (m_stop.stop_requested())
            throw Error(Fault::Interrupted, "the server is ending: it was told to, or the program "
                                            "ended with no capture open. Run it again.");
        if (otherEndHasClosed(m_wire.transport().socket()))
            throw Error(Fault::Interrupted, "the client closed its end of the connection.");
    }

    bool onlyLooks() const override { return !m_wire.wantsBody(); }

    void wantProgress(double perSecond) override {
        m_interval = Seconds(perSecond > 0 ? 1 / perSecond : 0);
    }

    void report(const protocol::Progress& progress) override {
        if (!m_interval || onlyLooks() || (m_streaming && Clock::now() - m_lastPart < *m_interval))
            return;
        protocol::XmlDocument document("XML");
        write(document.root().attribute("src", "Progress"), progress);
        writePart(routing::xmlReply(document));
    }

    // Until the first part has gone, an error can still have its own status.
    bool streams(int status) const { return m_streaming || (m_interval && status == 200); }

    void finishStream(const Reply& reply) {
        if (onlyLooks())
            return m_wire.transport().write(m_wire.header(200, streamType, {}, {}));
        writePart(reply);
        m_wire.transport().write("--BoundaryString--\r\n");
    }

private:
    void writePart(const Reply& reply) {
        std::string header;
        if (!std::exchange(m_streaming, true))
            header = m_wire.header(200, streamType, {}, {});
        const FilePart whole = partOf(reply, 200, {});
        header += fmt::format("--BoundaryString\r\nContent-Type: {}\r\nContent-Length: {}\r\n\r\n",
                              reply.contentType, whole.size);
        writeBody(m_wire, header, reply, whole);
        m_wire.transport().write("\r\n");
        m_lastPart = Clock::now();
    }

    Wire& m_wire;
    std::stop_token m_stop;
    std::optional<Seconds> m_interval; // empty unless a stream was asked for
    bool m_streaming = false;
    Clock::time_point m_lastPart;
};

Reply run(routing::Site& site, const Incoming& request, HttpClient& client) {
    if (request.method == "POST")
        return route(site, request.url, request.body, client);
    if (request.method != "GET" && request.method != "HEAD")
        throw routing::MethodError("GET, HEAD, POST",
                                   request.method + " is not supported. Use GET, HEAD or POST.");
    return route(site, request.url, std::nullopt, client);
}

} // namespace

void answer(routing::Site& site, const Incoming& request, Wire& wire, const std::stop_token& stop) {
    HttpClient client(wire, stop);
    int status = 200;
    Reply reply;
    std::string failure;
    Headers headers{{"Stillframe-Server", site.identity}};
    try {
        reply = run(site, request, client);
    } catch (const std::exception& error) {
        const auto [fault, message] = keep(error);
        status = static_cast<int>(fault);
        reply = errorReply(message);
        failure = " Error: " + message;
        if (const auto* refusal = dynamic_cast<const routing::MethodError*>(&error))
            headers.emplace_back("Allow", refusal->allowed());
    }
    const bool streams = client.streams(status);
    const bool takesRange = !streams && request.method == "GET"; // RFC 9110, section 14.2
    FilePart part = partOf(reply, status, takesRange ? request : Incoming());
    part.headers.insert(part.headers.end(), headers.begin(), headers.end());
    wire.log(fmt::format("{} {} {}{}", request.method, request.url, part.status, failure));
    if (streams)
        client.finishStream(reply);
    else if (part.status == static_cast<int>(Fault::NoSuchRange))
        answerWithError(
            wire, part.status,
            fmt::format("the file has only {} bytes. Ask for a range within them.", part.size),
            part.headers);
    else
        writeBody(wire, wire.header(part.status, reply.contentType, part.size, part.headers), reply,
                  part);
}

void answerWithError(Wire& wire, int status, std::string_view message, const Headers& more) {
    const Reply reply = errorReply(message);
    writeBody(wire, wire.header(status, reply.contentType, reply.body.size(), more), reply, {});
}

} // namespace stillframe::server::http
