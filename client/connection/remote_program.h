// Owns a program that the client has launched through a server that it did not start. UI thread.
#pragma once

#include "client/connection/launch.h"
#include "client/connection/request_lane.h"
#include "protocol/forms/server_forms.h"

namespace stillframe::client::connection {

class RemoteProgram : public QObject {
public:
    using State = protocol::LaunchedProgram;

    explicit RemoteProgram(ServerLink& link) : m_lane(link) {}

    void launch(const Launch& launch, const std::function<void()>& done,
                const RequestLane::Failed& failed);
    void refresh(const std::function<void()>& done, const RequestLane::Failed& failed);
    // Of a program that has ended: how it did, and its last words.
    void explain(const std::function<void(const QString&)>& done);
    // Tells the server to end it.
    void close();
    void closeAndWait();
    void forget(); // the server has gone, and the number may now be another's

    bool launched() const { return m_pid != 0; }
    const State& state() const { return m_state; }
    QString outputRoute() const { return "/LaunchedOutput.txt=" + QString::number(m_pid); }

private:
    RequestLane m_lane;
    qint64 m_pid = 0;
    State m_state;
    QPointer<QNetworkReply> m_closing;
};

} // namespace stillframe::client::connection
