#include "client/models/capture_list.h"

#include "client/connection/replies.h"

namespace stillframe::client::models {

void CaptureList::refresh(const QString& root) {
    m_lane.get(
        {root + "FC/Captures.xml"}, connection::readReply<std::vector<protocol::ListedCapture>>,
        [this](std::vector<protocol::ListedCapture> captures) {
            m_all = std::move(captures);
            emit changed();
        },
        connection::ignoreFailure);
}

void CaptureList::leave(const QString& root, qint64 frame, bool unsaved) {
    if (frame != 0)
        m_unsaved[{root, frame}] = unsaved;
    m_lane.cancel();
    m_all.clear();
    emit changed();
}

bool CaptureList::enter(const QString& root, qint64 frame) {
    const bool unsaved = m_unsaved.value({root, frame}, true);
    m_unsaved.remove({root, frame});
    return unsaved;
}

void CaptureList::clear() {
    leave({}, 0, false);
    m_unsaved.clear();
}

} // namespace stillframe::client::models
