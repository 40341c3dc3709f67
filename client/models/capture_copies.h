// Keeps a temporary copy of the open capture and of the one before, so that neither a lost server
// nor a new capture takes one away. Saving and comparing use them too. UI thread.
#pragma once

#include "client/connection/request_lane.h"

#include <QDir>
#include <QTemporaryDir>

namespace stillframe::client::models {

class CaptureCopies : public QObject {
    Q_OBJECT

public:
    explicit CaptureCopies(connection::ServerLink& link) : m_lane(link) {}

    void fetch(const QString& root, bool unsaved); // of a new capture
    void fetchAgain();                             // if that has failed
    void adopt(const QString& file);               // which a server of ours has opened
    void giveUp();                                 // the server has gone
    void discard();                                // the user has left the capture

    // `then` gets a file that holds the capture, once there is one.
    void whenReady(const std::function<void(const QString&)>& then,
                   const connection::RequestLane::Failed& failed);
    void save(const QString& path, const std::function<void()>& done,
              const connection::RequestLane::Failed& failed);

    bool isUnsaved() const { return m_unsaved; }
    bool canSave() const { return !m_newest.isEmpty() || !m_route.isEmpty(); }
    const QString& newest() const { return m_newest; } // empty until it is whole
    const QString& previous() const { return m_previous; }
    const connection::Progress& progress() const { return m_lane.progress(); }
    bool isCopy(const QString& file) const;

signals:
    void changed();

private:
    struct Waiter {
        std::function<void(const QString&)> then;
        connection::RequestLane::Failed failed;
    };

    void retireNewest();
    void download(const QString& activity);
    void failWaiters(const connection::Failure& failure);

    connection::RequestLane m_lane;
    QTemporaryDir m_folder{QDir::temp().filePath("stillframe-client-XXXXXX")};
    QString m_route;
    QString m_newest;
    QString m_previous;
    int m_count = 0;
    bool m_unsaved = false;
    std::vector<Waiter> m_waiters;
};

} // namespace stillframe::client::models
