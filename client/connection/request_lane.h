// Requests about one subject. One is in flight at a time, so that a late reply never overwrites a
// newer one; and only the newest waits, so that scrubbing builds no backlog in the server. UI
// thread; replies are decoded on the thread pool.
#pragma once

#include "client/connection/server_link.h"
#include "client/connection/worker.h"

#include <QPointer>
#include <QTimer>

class QNetworkReply;

namespace stillframe::client::connection {

class Download;

class RequestLane : public QObject {
    Q_OBJECT

public:
    using Failed = std::function<void(const Failure&)>;

    explicit RequestLane(ServerLink& link, QObject* parent = nullptr);
    ~RequestLane() override;

    // `decode` turns the body into a value on another thread, or throws; `done` gets the value.
    template <typename Decode, typename Done>
    void get(Request request, const Decode& decode, const Done& done, Failed failed) {
        const auto work = [decode = decode, done = done](const QByteArray& body) {
            return Worker::deliver(decode(body), done);
        };
        submit({std::move(request), work, std::move(failed)});
    }

    // For a reply that says only that it worked, or that goes to a file.
    void send(Request request, const std::function<void()>& done, Failed failed);

    void cancel();                        // no callback of an earlier request runs after this
    void interrupt();                     // the same, but the newest request fails as cancelled
    void reset();                         // cancels, and forgets the newest request
    void showAs(const QString& activity); // the user now waits for the request in flight
    bool busy() const { return m_current.has_value(); }
    const Progress& progress() const { return m_progress; }
    const Request& newest() const { return m_newest; }
    ServerLink& link() const { return *m_link; }

signals:
    void busyChanged();

private:
    struct Job {
        Request request;
        std::function<Worker::Delivery(const QByteArray&)> decode;
        Failed failed;
    };

    void submit(Job job);
    void start(Job job);
    void sendCurrent();
    void receive(const Job& job);
    void complete(const Job& job);
    void fail(const Job& job, const Failure& failure);
    void finish(const Worker::Delivery& deliver);
    void dropReply();
    void dropCurrent();
    void announce();

    QPointer<ServerLink> m_link;
    Worker m_decoder;
    std::optional<Job> m_current;
    std::optional<Job> m_waiting;
    Request m_newest;
    QNetworkReply* m_reply = nullptr;
    std::shared_ptr<Download> m_download;
    QTimer m_resumeTimer;
    QByteArray m_body;
    Progress m_progress;
};

// For a failure that something else will meet too, and explain.
inline void ignoreFailure(const Failure& /*failure*/) {}

} // namespace stillframe::client::connection
