#include "client/connection/progress_stream.h"

#include <QRegularExpression>
#include <pugixml.hpp>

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

} // namespace

std::optional<Progress> takeProgress(QByteArray& stream) {
    constexpr qsizetype longestReport = 4096;
    std::optional<Progress> newest;
    while (const auto part = firstPart(stream)) {
        pugi::xml_document document;
        if (part->size() <= longestReport)
            document.load_buffer(part->data(), part->size());
        const pugi::xml_node report = document.child("XML").child("Progress");
        if (!report)
            break;
        newest = {report.child_value("Activity"), report.child("Done").text().as_llong(),
                  report.child("Total").text().as_llong()};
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
