// Owns the connection to a server, and knows its processes and whether the chosen one is paused.
// UI thread.
#pragma once

#include "client/connection/local_server.h"
#include "client/connection/replies.h"
#include "client/models/captured_frame.h"

#include <QTimer>

namespace stillframe::client::models {

class Session : public QObject {
    Q_OBJECT

public:
    enum class State {
        Idle,       // no server
        Connecting, // no answer yet
        Waiting,    // the server has no process that uses an API
        Running,
        Paused,
        Ended, // the process is gone, or is a file; its capture can still be used
        Lost,  // the server does not answer, and is being tried again
    };

    explicit Session(const QString& serverExecutable);

    void connectTo(const QString& address);
    void open(const QString& file);
    void launch(const QStringList& command);
    void close();

    void chooseProcess(int index);
    void pause();
    void resume();
    void capture();
    void cancel(); // whatever is being done

    State state() const { return m_state; }
    QString activity() const; // what is being waited for; empty if nothing
    bool acceptsCommands() const;
    bool ownsServer() const { return m_localServer.running(); }
    const QUrl& address() const { return m_link.address(); }
    const std::vector<connection::Process>& processes() const { return m_processes; }
    int chosenProcess() const; // -1 if none
    CapturedFrame& frame() { return m_frame; }

signals:
    void changed();
    void processesChanged();
    void failed(const QString& message);
    void recovered(); // the last failure no longer holds

private:
    void begin(const QUrl& address);
    void poll();
    void takeProcesses(std::vector<connection::Process> processes);
    void followProcess();
    void loseServer(const QString& reason);
    void forgetProcess();
    void command(const QString& activity, QStringList paths);
    void readBack();
    void setState(State state);

    connection::LocalServer m_localServer;
    connection::ServerLink m_link;
    connection::RequestLane m_polling{m_link};
    connection::RequestLane m_commands{m_link};
    CapturedFrame m_frame{m_link};
    QTimer m_pollTimer;
    State m_state = State::Idle;
    QString m_activity;
    std::vector<connection::Process> m_processes;
    QString m_root;     // /PID/API/ of the chosen process
    double m_speed = 1; // what resuming goes back to
    bool m_clockStopped = false;
    std::uint64_t m_shownFrame = 0;
};

} // namespace stillframe::client::models
