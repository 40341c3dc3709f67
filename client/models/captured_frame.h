// Owns what is known of the open capture, and the one selected draw that every view follows. UI
// thread.
#pragma once

#include "client/models/problem.h"
#include "client/models/profile.h"
#include "protocol/data/debugging_data.h"
#include "protocol/data/frame_times.h"
#include <QTimer>

namespace stillframe::client::models {

class CapturedFrame : public QObject {
    Q_OBJECT

public:
    explicit CapturedFrame(connection::ServerLink& link);

    // The root is /PID/API/. `offers` tells whether the server has a route there.
    void load(const QString& root, std::function<bool(const QString&)> offers);
    void askAgain(); // for what may have failed while the server was out of reach
    void clear();
    void select(int draw); // 0 is the frame's start

    void selectFrame(std::size_t position); // its last draw
    // Changes the replay: the command is one below FD/Experiments/.
    void experiment(const QString& command);
    void readChanges(); // which a script may have made too
    void checkFidelity();

    bool isOpen() const { return m_open; }
    bool isLoading() const { return !m_open && m_loadLane.busy(); }
    int selected() const { return m_selected; }
    const std::vector<protocol::ListedFrame>& frames() const { return m_frames; }
    std::size_t framePosition() const { return m_framePosition; } // of the selected one
    // The number of the selected frame, where the capture has several. Otherwise 0.
    qint64 frameNumber() const;
    // The route, as about that frame.
    QString ofFrame(const QString& route) const;
    DrawTree& draws() { return m_draws; }
    // Empty until they have come.
    const ResourceIndex& resources() const { return m_draws.resources(); }
    Profile& profile() { return m_profile; }
    const std::optional<protocol::Fidelity>& fidelity() const { return m_fidelity; }
    const std::vector<protocol::Experiment>& changes() const { return m_changes; }
    bool isSwitchedOff(int draw) const;

signals:
    void captureChanged(); // opened or closed
    void selectionChanged();
    void frameChanged(); // which the selection lies in
    void resourcesChanged();
    void replayChanged(); // by an experiment
    void changed();       // anything else: loading, the outline, the fidelity
    void failed(const Problem& problem);

private:
    void listFrames();
    void listDraws();
    void enterFrame(std::size_t position);
    void readOutline();
    void readResources();
    void sendExperiment();
    void takeChanges(std::vector<protocol::Experiment> changes);
    connection::RequestLane::Failed offerRetry(void (CapturedFrame::*step)());

    connection::RequestLane m_loadLane;
    connection::RequestLane m_fidelityLane;
    connection::RequestLane m_experimentLane;
    connection::RequestLane m_changesLane;
    connection::RequestLane m_resourceLane;
    QStringList m_waitingExperiments; // the first is being made
    QString m_root;
    std::function<bool(const QString&)> m_offers;
    bool m_open = false;
    int m_selected = 0;
    std::vector<protocol::ListedFrame> m_frames;
    std::size_t m_framePosition = 0;
    QTimer m_restInFrame;
    DrawTree m_draws;
    Profile m_profile;
    std::optional<protocol::Fidelity> m_fidelity;
    std::vector<protocol::Experiment> m_changes;
};

} // namespace stillframe::client::models
