// Puts an edited shader into the replay or takes it out again, and times the draw before and after.
// UI thread.
#pragma once

#include "client/models/session.h"

#include <QMap>

namespace stillframe::client::models {

class ShaderTrial : public QObject {
    Q_OBJECT

public:
    explicit ShaderTrial(Session& session);

    void apply(int draw, const QString& stage, const QString& source);
    void revert(int draw, const protocol::TitledStage& stage);
    bool busy() const { return m_lane.busy(); }
    const connection::Request& request() const { return m_request; } // the last that was applied

signals:
    void busyChanged();
    void refused(const QString& message, const QMap<int, QString>& errorOfLine);
    void reported(const QString& text);

private:
    using Time = std::optional<protocol::CounterRow>;
    void measure(int draw, const std::function<void(Time)>& then);
    void undo(QList<int> ids);

    Session& m_session;
    connection::RequestLane m_lane;
    connection::Request m_request;
    Time m_before; // kept for a second try after an error
};

} // namespace stillframe::client::models
