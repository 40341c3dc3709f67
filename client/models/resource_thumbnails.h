// Small pictures of textures and targets, fetched only for those in sight, and only while the user
// waits for nothing else. UI thread.
#pragma once

#include "client/models/session.h"

#include <QCache>

namespace stillframe::client::models {

class ResourceThumbnails : public QObject {
    Q_OBJECT

public:
    ResourceThumbnails(Session& session, QSize pixels);

    // As the selected draw leaves it. Null until it has come, and if there is none.
    QImage of(const QString& id);

signals:
    void arrived();

private:
    void forget();
    void fetchNext();

    Session& m_session;
    QSize m_pixels;
    connection::RequestLane m_lane;
    QTimer m_quiet;
    QStringList m_wanted; // the newest wish last
    QCache<QString, QImage> m_images{500};
};

} // namespace stillframe::client::models
