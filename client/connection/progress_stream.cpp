#include "client/connection/progress_stream.h"

#include "client/connection/replies.h"
#include "protocol/forms/xml_forms.h"

#include <QRegularExpression>

namespace stillframe::client::connection {
namespace {

// The body of the first part, if all of it has come.
std::optional<QByteArrayView> firstPart(const QByteArray& stream) {
    static const QRegularExpression lengthLine(R"(Content-Length: (\d{1,15})\r\n\r\n)");
    const auto header = lengthLine.match(QString::fromLatin1(stream.left(256)));
    const qsizetype length = header.captured(1).toLongLong();
    if (!header.hasMatch() || header.capturedEnd() + length > stream.size())
        return std::nullopt;
    return QByteArrayView(stream).sliced(header.capturedEnd(), length);
}

// Empty for any other part, which is then the result.
std::optional<protocol::Progress> reportIn(QByteArrayView part) {
    constexpr qsizetype longestReport = 4096;
    if (part.size() > longestReport)
        return std::nullopt;
    try {
        return readReply<protocol::Progress>(part.toByteArray());
    } catch (const std::runtime_error&) {
        return std::nullopt;
    }
}

} // namespace

std::optional<Progress> takeProgress(QByteArray& stream) {

    std::optional<Progress> newest;
    while (const auto part = firstPart(stream)) {
        const std::optional<protocol::Progress> report = reportIn(*part);
        if (!report)
            break;
        newest = {toQt(report->activity), qint64(report->done), qint64(report->total)};
        stream.remove(0, part->end() - stream.constData());
    }
    return newest;
}

bool unwrapResult(QByteArray& stream) {
    const auto part = firstPart(stream);
    if (part)
        stream.remove(0, part->data() - stream.constData()).truncate(part->size());
    return part.has_value();
}

} // namespace stillframe::client::connection
