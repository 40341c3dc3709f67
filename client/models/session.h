// Owns the connection to a server, and knows its processes and whether the chosen one is paused.
// UI thread.
#pragma once

#include "client/connection/local_server.h"
#include "client/connection/remote_program.h"
#include "client/connection/server_replies.h"
#include "client/models/capture_copies.h"
#include "client/models/capture_list.h"
#include "client/models/captured_frame.h"
#include "client/models/focus.h"
#include "client/models/recent.h"
#include "client/models/shader_drafts.h"

#include <QSet>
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
    ~Session() override;

    // These leave the open capture behind, saved or not.
    void connectTo(const QString& address);
    void open(const QString& file);
    void launch(const connection::Launch& launch);
    void start(const RecentEntry& entry);
    void close();

    // For the servers that ask for one. False, with a problem reported, if the text is no token.
    bool offerToken(const QByteArray& text);

    void chooseProcess(int index);
    void pause();
    void resume();
    void setSpeed(double speed); // while paused, what resuming goes back to
    void capture();
    void setFramesToCapture(int count) { m_framesToCapture = count; }
    int framesToCapture() const { return m_framesToCapture; }
    // Runs it once those before it are done, so that no key is lost on a busy program.
    void enqueue(std::function<void()> command);
    void saveLastFrames(); // that looking back has kept
    // Its next dispatch for 0. One that is past, or of an ended program, takes a new launch.
    void captureKernel(const QString& name, qint64 dispatch);
    void stepFrame();
    void selectCapture(int id); // an earlier one, with its experiments
    void cancel();              // whatever is being done
    void readBack();            // after something else may have changed the program

    bool report(const QString& problem); // shows it, if there is one; true if there is none
    void reportFailure(const connection::Failure& failure) {
        report(failure.cancelled ? "" : failure.message);
    }

    State state() const { return m_state; }
    connection::Progress progress() const; // its activity is empty if nothing is waited for
    bool acceptsCommands() const;
    int plannedFrame() const { return m_origin.launch.captureFrame; } // 0 if none
    double speed() const { return m_speed; }
    bool ownsServer() const { return m_localServer.running(); }
    bool ownsProgram() const { return ownsServer() || m_remote.launched(); }
    QString outputRoute() const; // of what the program prints
    const QString& serverExecutable() const { return m_serverExecutable; }
    const std::vector<connection::Process>& processes() const { return m_processes; }
    int chosenProcess() const; // -1 if none

    connection::ServerLink& link() { return m_link; }
    const QString& root() const { return m_root; } // /PID/API/ of the chosen process
    const protocol::CommandTree& commands() const { return m_commandTree; }
    // Whether the command tree has a route such as FD/Stats.xml, or FD/Pixel.xml?sample.
    bool offers(const QString& route) const;

    CapturedFrame& frame() { return m_frame; }
    Focus& focus() { return m_focus; }
    CaptureCopies& copies() { return m_copies; }
    CaptureList& captures() { return m_captures; }
    qsizetype unsavedEarlierCaptures() const { return m_captures.unsavedCount(); }
    qint64 shownFrame() const { return m_shownFrame; } // 0 if none
    ShaderDrafts& drafts() { return m_drafts; }

signals:
    void changed();
    void processesChanged();
    void commandsChanged();
    void failed(const Problem& problem);
    void recovered(); // the last failure no longer holds
    // Answered by `offerToken` and `start`.
    void tokenWanted(const QString& question, const RecentEntry& entry);
    void launchWanted(const QString& server);

private:
    void leave();
    void begin(const QUrl& address);
    std::optional<QUrl> readAddress(const QString& address);
    void failToConnect(const connection::Failure& failure);
    void askAboutCertificate();
    void greetServer();
    void offerToLaunch();
    void poll();
    void takeProcesses(std::vector<connection::Process> processes);
    void followProcess();
    void loseServer(const connection::Failure& failure);
    void regainServer();
    void endWith(const QString& reason);
    Problem withRemedy(const QString& reason, bool hadCapture);
    void forgetProcess();
    void command(const QString& activity, const QString& chain, bool reportsProgress = false);
    void takeCommands(protocol::CommandTree tree);
    void runQueued();
    void setState(State state);

    QString m_serverExecutable;
    connection::LocalServer m_localServer;
    connection::ServerLink m_link;
    connection::RequestLane m_polling{m_link};
    connection::RequestLane m_commands{m_link};
    connection::RequestLane m_asking{m_link};
    connection::RemoteProgram m_remote{m_link};
    CapturedFrame m_frame{m_link};
    CaptureCopies m_copies{m_link};
    CaptureList m_captures{m_link};
    Focus m_focus;
    ShaderDrafts m_drafts;
    QTimer m_pollTimer;
    State m_state = State::Idle;
    RecentEntry m_origin;
    QByteArray m_offeredToken;
    QHash<QUrl, QByteArray> m_acceptedTokens; // never saved
    QByteArray m_identity;                    // of the server that the processes are of
    std::vector<connection::Process> m_processes;
    QString m_root;
    protocol::CommandTree m_commandTree;
    QSet<QString> m_routes;
    QList<std::function<void()>> m_queued;
    double m_speed = 1;
    int m_framesToCapture = 1;
    bool m_clockStopped = false;
    qint64 m_shownFrame = 0;
    bool m_copyWasCutShort = false;
};

} // namespace stillframe::client::models
