// Owns the HTTP connection to one server, and the order of requests on it. UI thread; replies are
// decoded on the thread pool.
#pragma once

#include <QObject>
#include <QUrl>
#include <functional>
#include <optional>
#include <string_view>

class QNetworkAccessManager;
class QNetworkReply;

namespace stillframe::client::connection {

struct Failure {
    QString message; // in plain words, for the user
    int status = 0;  // 0 if the server did not answer
};

class ServerLink : public QObject {
public:
    ServerLink();

    void setAddress(const QUrl& address);
    const QUrl& address() const { return m_address; }
    QNetworkReply* get(const QString& path);

private:
    QNetworkAccessManager* m_network;
    QUrl m_address;
};

// Requests about one subject. One is in flight at a time, so that a late reply never overwrites a
// newer one; and only the newest waits, so that scrubbing builds no backlog in the server.
class RequestLane : public QObject {
    Q_OBJECT

public:
    using Failed = std::function<void(const Failure&)>;

    explicit RequestLane(ServerLink& link) : m_link(link) {}
    ~RequestLane() override;

    // `decode` turns the body into a value on another thread, or throws; `done` gets the value.
    template <typename Decode, typename Done>
    void get(const QString& path, Decode decode, Done done, Failed failed) {
        auto work = [decode, done](std::string_view body) -> Delivery {
            return [done, value = decode(body)]() mutable { done(std::move(value)); };
        };
        submit({path, std::move(work), std::move(failed)});
    }

    // Sends commands whose replies say only that they worked, stopping at the first failure.
    void send(QStringList paths, const std::function<void()>& done, const Failed& failed);

    void cancel(); // no callback of an earlier request runs after this
    bool busy() const { return m_inFlight != nullptr; }

signals:
    void busyChanged();

private:
    using Delivery = std::function<void()>;
    struct Request {
        QString path;
        std::function<Delivery(std::string_view)> decode;
        Failed failed;
    };

    void submit(Request request);
    void start(const Request& request);
    void decode(const Request& request, const QByteArray& body);
    void finish(const Delivery& deliver);
    void dropInFlight();

    ServerLink& m_link;
    QObject* m_inFlight = nullptr; // the network reply, and then the watcher of its decoding
    std::optional<Request> m_waiting;
};

} // namespace stillframe::client::connection
