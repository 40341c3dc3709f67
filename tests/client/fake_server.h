// An HTTP server on loopback whose replies a test sets, and can hold back. UI thread.
#pragma once

#include <QByteArray>
#include <QHostAddress>
#include <QMap>
#include <QPointer>
#include <QString>
#include <QStringList>
#include <QTcpServer>
#include <QTcpSocket>

namespace stillframe::client {

class FakeServer : public QTcpServer {
public:
    FakeServer();

    QString address() const { return "127.0.0.1:" + QString::number(m_port); }
    void restart() { listen(QHostAddress::LocalHost, m_port); }

    // Any other path is answered with OK.
    void set(const QString& path, const QByteArray& body, int status = 200);
    void hold(const QString& path) { m_heldPath = path; }
    void release();

    QStringList requests(const QString& containing) const { return m_requests.filter(containing); }

private:
    void read(QTcpSocket* socket);
    void answer(QTcpSocket* socket, const QString& path);

    quint16 m_port = 0;
    QMap<QString, std::pair<int, QByteArray>> m_replies;
    QStringList m_requests;
    QString m_heldPath;
    QPointer<QTcpSocket> m_heldSocket;
};

} // namespace stillframe::client
