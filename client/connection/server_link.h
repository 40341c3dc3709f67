// Owns the HTTP connections to one server, and knows what the user is waiting for. UI thread.
#pragma once

#include "client/connection/request.h"

#include <QObject>
#include <QUrl>
#include <vector>

class QNetworkAccessManager;
class QNetworkReply;

namespace stillframe::client::connection {

class RequestLane;

class ServerLink : public QObject {
    Q_OBJECT

public:
    void setAddress(const QUrl& address) { m_address = address; }
    const QUrl& address() const { return m_address; }
    QNetworkReply* send(const Request& request);
    QString curl(const Request& request) const; // the same request, for a shell

    // Of the oldest request that the user waits for; its activity is empty if there is none.
    Progress progress() const;
    void interrupt(); // gives up all that the user waits for

signals:
    void progressChanged();

private:
    friend class RequestLane;
    QNetworkAccessManager& freeManager();
    QUrl urlOf(const Request& request) const;

    QUrl m_address;
    std::vector<QNetworkAccessManager*> m_managers;
    std::vector<RequestLane*> m_busyLanes; // the oldest first
};

} // namespace stillframe::client::connection
