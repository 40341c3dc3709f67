// A reply that goes to a file, over as many connections as it takes. The file gets its name only
// when it is whole. One thread at a time.
#pragma once

#include "client/connection/request.h"

#include <QSaveFile>

class QNetworkReply;

namespace stillframe::client::connection {

class Download {
public:
    explicit Download(const QString& path) : m_file(path) {}

    // The request, made to ask only for what is still missing.
    Request rest(Request request);
    // Writes what has come of a reply whose status is 200 or 206.
    std::optional<Failure> take(QNetworkReply& reply);
    std::optional<Failure> commit(); // which waits for the disk
    // After a connection has broken. False once that has happened too often with no gain.
    bool mayResume();

    qint64 done() const { return m_done; }
    qint64 total() const { return m_total; }

private:
    Failure cannotWrite() const;

    QSaveFile m_file;
    QByteArray m_version;
    qint64 m_done = 0;
    qint64 m_total = 0;
    bool m_resumed = false;
    int m_fruitlessTries = 0;
};

} // namespace stillframe::client::connection
