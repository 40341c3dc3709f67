#include "client/models/capture_copies.h"

#include "client/models/files.h"

#include <QFile>
#include <utility>

namespace stillframe::client::models {

using connection::Failure;

bool CaptureCopies::isCopy(const QString& file) const {
    return m_folder.isValid() && file.startsWith(m_folder.path() + '/');
}

void CaptureCopies::retireNewest() {
    giveUp();
    ++m_count;
    m_unsaved = false;
    if (m_newest.isEmpty())
        return;
    if (isCopy(m_previous) && m_previous != m_newest)
        QFile::remove(m_previous);
    m_previous = std::exchange(m_newest, {});
}

void CaptureCopies::fetch(const QString& root, bool unsaved) {
    retireNewest();
    m_route = root + "FC/Save.sfc";
    m_unsaved = unsaved;
    download({});
    emit changed();
}

void CaptureCopies::fetchAgain() {
    if (m_newest.isEmpty() && !m_route.isEmpty() && !m_lane.busy())
        download({});
}

void CaptureCopies::adopt(const QString& file) {
    if (file == m_newest)
        return;
    if (file == m_previous)
        m_previous.clear();
    retireNewest();
    m_newest = file;
    m_unsaved = isCopy(file);
    emit changed();
}

void CaptureCopies::giveUp() {
    m_lane.cancel();
    m_route.clear();
    m_unsaved = m_unsaved && !m_newest.isEmpty();
    failWaiters({tr("The capture went away before all of it had been fetched. Capture again.")});
}

void CaptureCopies::discard() {
    retireNewest();
    emit changed();
}

void CaptureCopies::download(const QString& activity) {
    if (!m_folder.isValid())
        return failWaiters(
            {tr("Cannot make a temporary folder: %1. Check TMPDIR.").arg(m_folder.errorString())});
    const QString file = m_folder.filePath(QString("capture-%1.sfc").arg(m_count));
    m_lane.send(
        {.path = m_route + "?temporary=1", .activity = activity, .file = file},
        [this, file] {
            m_newest = file;
            emit changed();
            for (const Waiter& waiter : std::exchange(m_waiters, {}))
                waiter.then(file);
        },
        [this](const Failure& failure) { failWaiters(failure); });
}

void CaptureCopies::failWaiters(const Failure& failure) {
    for (const Waiter& waiter : std::exchange(m_waiters, {}))
        waiter.failed(failure);
}

void CaptureCopies::whenReady(const std::function<void(const QString&)>& then,
                              const connection::RequestLane::Failed& failed) {
    if (!m_newest.isEmpty())
        return then(m_newest);
    if (m_route.isEmpty())
        return failed({tr("There is no capture. Take one first.")});
    m_waiters.push_back({then, failed});
    // Now that someone waits, it has to show its progress, and be open to cancelling.
    if (m_lane.busy())
        m_lane.showAs(tr("Fetching the capture"));
    else
        download(tr("Fetching the capture"));
}

void CaptureCopies::save(const QString& path, const std::function<void()>& done,
                         const connection::RequestLane::Failed& failed) {
    const auto saved = [this, done, count = m_count] {
        m_unsaved = m_unsaved && count != m_count;
        emit changed();
        done();
    };
    // Each saving has its own lane or worker, so that a second one does not displace it.
    if (m_newest.isEmpty() && !m_route.isEmpty()) {
        auto* lane = new connection::RequestLane(m_lane.link(), this);
        connect(lane, &connection::RequestLane::busyChanged, lane, [lane] {
            if (!lane->busy())
                lane->deleteLater();
        });
        return lane->send({.path = m_route, .activity = tr("Saving the capture"), .file = path},
                          saved, failed);
    }
    auto* worker = new connection::Worker(this);
    worker->run([from = m_newest, path] { return copyFile(from, path); },
                [=](const QString& problem) {
                    worker->deleteLater();
                    problem.isEmpty() ? saved() : failed({problem});
                });
}

} // namespace stillframe::client::models
