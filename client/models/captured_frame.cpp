#include "client/models/captured_frame.h"

#include "client/connection/replies.h"

#include <stdexcept>

namespace stillframe::client::models {
namespace {

QImage readPng(std::string_view bytes) {
    QImage image = QImage::fromData(QByteArrayView(bytes.data(), bytes.size()), "PNG");
    if (image.isNull())
        throw std::runtime_error("it is not a PNG image");
    // A window shows its colours whatever their alpha, and so must its picture.
    return image.convertToFormat(QImage::Format_RGB32);
}

} // namespace

CapturedFrame::CapturedFrame(connection::ServerLink& link)
    : m_loadLane(link), m_pictureLane(link), m_counterLane(link) {
    for (const auto* lane : {&m_loadLane, &m_pictureLane, &m_counterLane})
        connect(lane, &connection::RequestLane::busyChanged, this, &CapturedFrame::changed);
}

void CapturedFrame::load(const QString& root) {
    clear();
    m_root = root;
    const auto takeFidelity = [this](protocol::Fidelity fidelity) {
        m_fidelity = std::move(fidelity);
        emit changed();
    };
    const auto takeEvents = [=, this](std::vector<protocol::Event> events) {
        m_draws.setEvents(std::move(events));
        m_open = true;
        m_selected = m_draws.drawCount();
        emit changed();
        emit selectionChanged();
        fetchPicture();
        m_loadLane.get(m_root + "FC/Fidelity.xml", connection::readFidelity, takeFidelity,
                       report());
    };
    m_loadLane.get(m_root + "FD/DrawCallList.xml", connection::readEvents, takeEvents, report());
}

void CapturedFrame::clear() {
    cancel();
    m_open = false;
    m_selected = 0;
    m_fidelity.reset();
    m_counters.setTable({});
    m_draws.setEvents({});
    showPicture({});
    emit changed();
    emit selectionChanged();
}

void CapturedFrame::cancel() {
    for (auto* lane : {&m_loadLane, &m_pictureLane, &m_counterLane})
        lane->cancel();
}

void CapturedFrame::select(int draw) {
    draw = std::clamp(draw, 0, m_draws.drawCount());
    if (!m_open || draw == m_selected)
        return;
    m_selected = draw;
    emit selectionChanged();
    fetchPicture();
}

void CapturedFrame::profile() {
    if (!m_open || isProfiling())
        return;
    const auto measure = [this](const std::vector<protocol::Counter>& known) {
        m_counterLane.get(
            m_root + "FP/Profiler.xml",
            [known](std::string_view xml) { return connection::readCounterTable(xml, known); },
            [this](protocol::CounterTable table) { m_counters.setTable(std::move(table)); },
            report());
    };
    m_counterLane.get(m_root + "FP/CounterInfo.xml", connection::readCounters, measure, report());
}

QString CapturedFrame::activity() const {
    if (m_loadLane.busy())
        return m_open ? tr("Checking the replay") : tr("Listing the draws");
    if (isProfiling())
        return tr("Measuring each draw");
    return m_pictureLane.busy() ? tr("Replaying") : QString();
}

// `draw=` leaves the server's break point alone, which a script may be using.
void CapturedFrame::fetchPicture() {
    const int draw = m_selected;
    m_pictureLane.get(
        m_root + "FD/GetFrameBufferImage.png?draw=" + QString::number(draw), readPng,
        [this, draw](QImage image) {
            showPicture({draw, std::move(image), {}});
        },
        [this, draw](const connection::Failure& failure) {
            showPicture({draw, {}, failure.message});
        });
}

void CapturedFrame::showPicture(Picture picture) {
    m_picture = std::move(picture);
    emit pictureChanged();
}

connection::RequestLane::Failed CapturedFrame::report() {
    return [this](const connection::Failure& failure) { emit failed(failure.message); };
}

} // namespace stillframe::client::models
