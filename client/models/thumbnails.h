// Small pictures of each draw's target, fetched only for the rows in sight, and only while the user
// waits for nothing else. UI thread.
#pragma once

#include "client/models/session.h"

#include <QCache>

namespace stillframe::client::models {

class Thumbnails : public QObject {
    Q_OBJECT

public:
    // Both are null until they have come, and if there is none.
    struct Pair {
        QImage whole;
        QImage closeUp; // of the part that the draw changed, as whole pictures would all look alike
    };

    explicit Thumbnails(Session& session);

    void want(std::vector<int> draws, QSize pixels);
    Pair of(int draw) const;

signals:
    void arrived();

private:
    void forget();
    void fetchNext();
    void take(int draw, const QImage& image, bool onlyToCompare);
    bool continuesPass(int draw) const;

    Session& m_session;
    connection::RequestLane m_lane;
    QTimer m_quiet;
    std::vector<int> m_wanted;
    QSize m_pixels;
    QCache<int, Pair> m_images{1000};
    int m_newestDraw = 0;
    QImage m_newest;
};

} // namespace stillframe::client::models
