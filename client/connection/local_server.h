// Owns a `stillframe` process that the client started to launch a program or open a file. UI
// thread.
#pragma once

#include "client/connection/launch.h"

#include <QObject>
#include <QUrl>

class QProcess;

namespace stillframe::client::connection {

class LocalServer : public QObject {
    Q_OBJECT

public:
    explicit LocalServer(QString executable) : m_executable(std::move(executable)) {}
    ~LocalServer() override;

    // Each of these first stops the server that is running, and with it its program.
    void launch(const Launch& launch);
    void open(const QString& file);
    void stop();
    bool running() const { return m_process != nullptr; }

signals:
    void listening(const QUrl& address);
    void ended(const QString& reason); // not after stop()

private:
    void start(const QStringList& arguments, const QStringList& variables = {});
    void readOutput();
    void readMessages();
    void end(const QString& summary);

    QString m_executable;
    QProcess* m_process = nullptr;
    bool m_listening = false;
    QStringList m_lastMessages;
    QByteArray m_lastOutput;
};

} // namespace stillframe::client::connection
