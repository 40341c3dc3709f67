// The captures that the server holds of the chosen process, and which of them the user has yet to
// save. UI thread.
#pragma once

#include "client/connection/request_lane.h"
#include "protocol/forms/server_forms.h"

#include <QHash>

namespace stillframe::client::models {

class CaptureList : public QObject {
    Q_OBJECT

public:
    explicit CaptureList(connection::ServerLink& link) : m_lane(link) {}

    // The root is /PID/API/.
    void refresh(const QString& root);
    // When that capture makes way for another.
    void leave(const QString& root, qint64 frame, bool unsaved);
    // When it is shown. One that has not been seen before is unsaved.
    bool enter(const QString& root, qint64 frame);
    void clear();

    const std::vector<protocol::ListedCapture>& all() const { return m_all; }
    // Of all processes, without the one that is shown.
    qsizetype unsavedCount() const { return m_unsaved.keys(true).size(); }

signals:
    void changed();

private:
    connection::RequestLane m_lane;
    std::vector<protocol::ListedCapture> m_all;
    QHash<std::pair<QString, qint64>, bool> m_unsaved;
};

} // namespace stillframe::client::models
