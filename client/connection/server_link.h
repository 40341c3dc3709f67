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

bool isThisMachine(const QString& host);

// The fingerprints of the certificates that the user has confirmed, by machine, kept between runs.
QStringList confirmedCertificates(const QString& host);
void confirmCertificate(const QString& host, const QString& fingerprint);

class ServerLink : public QObject {
    Q_OBJECT

public:
    // The certificate of the latest connection, if no authority vouches for it.
    struct Certificate {
        QString fingerprint; // empty if there has been none
        QString pinnedKey;   // for curl
        bool confirmed = false;
    };

    void setAddress(const QUrl& address); // forgets all that follows
    const QUrl& address() const { return m_address; }
    void setToken(const QByteArray& token) { m_token = token; }
    const QByteArray& token() const { return m_token; }
    const Certificate& certificate() const { return m_certificate; }
    // Differs from one run of a server to the next. Empty until it has answered.
    const QByteArray& identity() const { return m_identity; }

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
    void checkCertificate(QNetworkReply& reply);
    QUrl urlOf(const Request& request) const;

    QUrl m_address;
    QByteArray m_token;
    Certificate m_certificate;
    QByteArray m_identity;
    std::vector<QNetworkAccessManager*> m_managers;
    std::vector<RequestLane*> m_busyLanes; // the oldest first
};

} // namespace stillframe::client::connection
