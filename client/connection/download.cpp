#include "client/connection/download.h"

#include <QNetworkReply>

namespace stillframe::client::connection {
namespace {

constexpr int mostFruitlessTries = 120;

} // namespace

Request Download::rest(Request request) {
    request.patience = usualPatience;
    m_resumed = m_done > 0;
    if (m_resumed)
        request.headers = {{"Range", "bytes=" + QByteArray::number(m_done) + '-'},
                           {"If-Range", m_version}};
    return request;
}

std::optional<Failure> Download::take(QNetworkReply& reply) {
    if (!m_resumed) {
        m_version = reply.rawHeader("ETag");
        m_total = reply.header(QNetworkRequest::ContentLengthHeader).toLongLong();
    } else if (!reply.rawHeader("Content-Range")
                    .startsWith("bytes " + reply.request().rawHeader("Range").mid(6))) {
        return Failure{QObject::tr("The server took another capture while this one was being "
                                   "fetched. Save the new one."),
                       200};
    }
    const QByteArray bytes = reply.readAll();
    if ((!m_file.isOpen() && !m_file.open(QIODevice::WriteOnly)) || m_file.write(bytes) < 0)
        return cannotWrite();
    m_done += bytes.size();
    m_fruitlessTries = 0;
    return std::nullopt;
}

std::optional<Failure> Download::commit() {
    return m_file.commit() ? std::nullopt : std::optional(cannotWrite());
}

// Without the file's version, the rest could be of another file.
bool Download::mayResume() {
    return !m_version.isEmpty() && ++m_fruitlessTries <= mostFruitlessTries;
}

Failure Download::cannotWrite() const {
    return {QObject::tr("Cannot write %1: %2. Choose another place.")
                .arg(m_file.fileName(), m_file.errorString()),
            200};
}

} // namespace stillframe::client::connection
