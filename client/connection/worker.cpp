#include "client/connection/worker.h"

#include <QFutureWatcher>
#include <QFutureWatcherBase>
#include <QtConcurrentRun>
#include <utility>

namespace stillframe::client::connection {

void Worker::submit(Job job) {
    if (busy()) {
        m_waiting = std::move(job);
        return;
    }
    auto* watcher = new QFutureWatcher<Delivery>(this);
    m_running = watcher;
    connect(watcher, &QFutureWatcherBase::finished, this, [this, watcher] {
        const Delivery delivery = watcher->result();
        std::exchange(m_running, nullptr)->deleteLater();
        if (m_waiting)
            submit(std::exchange(m_waiting, nullptr));
        delivery();
    });
    watcher->setFuture(QtConcurrent::run(std::move(job)));
}

void Worker::cancel() {
    m_waiting = nullptr;
    if (QObject* dropped = std::exchange(m_running, nullptr)) {
        dropped->disconnect(this);
        dropped->deleteLater();
    }
}

} // namespace stillframe::client::connection
