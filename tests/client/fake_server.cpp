#include "tests/client/fake_server.h"

#include <utility>

namespace stillframe::client {

FakeServer::FakeServer() {
    listen(QHostAddress::LocalHost);
    m_port = serverPort();
    connect(this, &QTcpServer::newConnection, this, [this] {
        while (QTcpSocket* socket = nextPendingConnection())
            connect(socket, &QTcpSocket::readyRead, this, [this, socket] { read(socket); });
    });
}

void FakeServer::set(const QString& path, const QByteArray& body, int status) {
    m_replies[path] = {status, body};
}

void FakeServer::release() {
    const QString path = std::exchange(m_heldPath, {});
    if (m_heldSocket)
        answer(m_heldSocket, path);
}

void FakeServer::read(QTcpSocket* socket) {
    if (!socket->peek(socket->bytesAvailable()).endsWith("\r\n\r\n"))
        return;
    const QString path = QString::fromUtf8(socket->readAll()).section(' ', 1, 1);
    m_requests << path;
    if (path == m_heldPath)
        m_heldSocket = socket;
    else
        answer(socket, path);
}

void FakeServer::answer(QTcpSocket* socket, const QString& path) {
    const auto [status, body] = m_replies.value(path, {200, "OK"});
    socket->write("HTTP/1.1 " + QByteArray::number(status) + " Status\r\nConnection: close\r\n" +
                  "Content-Length: " + QByteArray::number(body.size()) + "\r\n\r\n" + body);
    socket->disconnectFromHost();
}

} // namespace stillframe::client
