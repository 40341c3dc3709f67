// What the running program does just now: its frames' times, its picture, and how it is being
// looked back at. Asked for only while someone watches. UI thread.
#pragma once

#include "client/models/session.h"
#include "protocol/data/frame_times.h"
#include "protocol/link/live_objects.h"
#include "protocol/link/target_messages.h"

#include <QImage>

namespace stillframe::client::models {

class LiveProgram : public QObject {
    Q_OBJECT

public:
    static constexpr std::size_t mostFrames = 600;

    explicit LiveProgram(Session& session);

    void watch(bool on, QSize picturePixels = {});
    void changeRule(const protocol::LookBackRule& rule);

    const std::vector<protocol::FrameTime>& times() const { return m_times; } // the oldest first
    const std::vector<protocol::LiveObjects>& objects() const { return m_objects; } // likewise
    const QImage& picture() const { return m_picture; }
    const protocol::LookBackRule& rule() const { return m_rule; }

signals:
    void timesChanged();
    void objectsChanged();
    void pictureChanged();
    void ruleChanged();

private:
    void poll();
    void readTimes();
    void readObjects();
    void readPicture();
    void readRule();

    Session& m_session;
    connection::RequestLane m_timesLane;
    connection::RequestLane m_pictureLane;
    connection::RequestLane m_ruleLane;
    connection::RequestLane m_objectsLane;
    QTimer m_timer;
    QString m_root;
    QSize m_picturePixels;
    int m_polls = 0;
    std::vector<protocol::FrameTime> m_times;
    std::vector<protocol::LiveObjects> m_objects;
    QImage m_picture;
    protocol::LookBackRule m_rule;
};

} // namespace stillframe::client::models
