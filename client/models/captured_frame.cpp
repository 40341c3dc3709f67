#include "client/models/captured_frame.h"

#include "protocol/forms/debugging_forms.h"
#include "protocol/forms/frame_forms.h"
#include "protocol/forms/inspection_forms.h"
#include "protocol/forms/outline_forms.h"
#include "protocol/forms/xml_forms.h"

#include <utility>

namespace stillframe::client::models {

using connection::readReply;
using protocol::Event;
using protocol::Experiment;

CapturedFrame::CapturedFrame(connection::ServerLink& link)
    : m_loadLane(link), m_fidelityLane(link), m_experimentLane(link), m_changesLane(link),
      m_resourceLane(link), m_profile(link, m_draws) {
    connect(&m_loadLane, &connection::RequestLane::busyChanged, this, &CapturedFrame::changed);
    // A check would keep the player from the pictures of someone who is only passing through.
    m_restInFrame.setSingleShot(true);
    m_restInFrame.setInterval(500);
    connect(&m_restInFrame, &QTimer::timeout, this, &CapturedFrame::checkFidelity);
}

void CapturedFrame::load(const QString& root, std::function<bool(const QString&)> offers) {
    m_root = root;
    m_offers = std::move(offers);
    clear();
    listFrames();
}

void CapturedFrame::askAgain() {
    if (!m_open)
        return listFrames();
    emit replayChanged();
    if (!m_fidelity)
        checkFidelity();
    if (resources().all().empty())
        readResources();
}

void CapturedFrame::clear() {
    m_open = false;
    for (auto* lane :
         {&m_loadLane, &m_fidelityLane, &m_experimentLane, &m_changesLane, &m_resourceLane})
        lane->cancel();
    m_waitingExperiments.clear();
    m_selected = 0;
    m_frames.clear();
    m_framePosition = 0;
    m_restInFrame.stop();
    m_fidelity.reset();
    m_changes.clear();
    m_profile.reset(m_root);
    m_draws.setDraws({});
    emit captureChanged();
    emit changed();
}

void CapturedFrame::listFrames() {
    if (!m_offers("FC/Frames.xml"))
        return listDraws();
    m_loadLane.get(
        {m_root + "FC/Frames.xml", tr("Listing the draws")},
        readReply<std::vector<protocol::ListedFrame>>,
        [this](std::vector<protocol::ListedFrame> frames) {
            m_frames = std::move(frames);
            // The one that it was saved for, or else the last.
            m_framePosition = 0;
            while (m_framePosition + 1 < m_frames.size() &&
                   m_frames[m_framePosition].alarm == protocol::Alarm::None)
                ++m_framePosition;
            listDraws();
        },
        offerRetry(&CapturedFrame::listFrames));
}

// The list needs no replay, so it comes first. The views then ask for their pictures, and only
// after those does the player get to the rest.
void CapturedFrame::listDraws() {
    if (m_offers("FD/Kernel.xml")) { // one dispatch, and no draws
        m_open = true;
        emit captureChanged();
        return emit changed();
    }
    m_loadLane.get(
        {m_root + "FD/DrawCallList.xml", tr("Listing the draws")},
        [](const QByteArray& xml) {
            auto events = readReply<std::vector<Event>>(xml);
            std::erase_if(events,
                          [](const Event& event) { return event.kind != Event::Kind::Draw; });
            return events;
        },
        [this](std::vector<Event> draws) {
            m_open = true;
            m_selected = static_cast<int>(draws.size());
            if (frameNumber() != 0)
                m_selected = std::min(m_selected, int(m_frames[m_framePosition].lastDraw()));
            m_profile.chooseFrame(frameNumber());
            m_draws.setDraws(std::move(draws));
            emit captureChanged();
            if (m_offers("FD/Outline.xml"))
                readOutline();
            checkFidelity();
            readChanges();
            readResources();
        },
        offerRetry(&CapturedFrame::listDraws));
}

void CapturedFrame::readOutline() {
    const QString activity = tr("Finding the passes");
    const auto takePasses = [this](std::vector<protocol::Pass> passes) {
        m_draws.setPasses(std::move(passes));
    };
    m_loadLane.get(
        {m_root + "FD/Outline.xml", activity}, readReply<protocol::Outline>,
        [=, this](protocol::Outline outline) {
            // One that does not fit is of a newer capture, which is about to be loaded.
            if (m_draws.setOutline(std::move(outline)) && !m_draws.showsAllPasses())
                m_loadLane.get({m_root + "FD/Passes.xml", activity},
                               readReply<std::vector<protocol::Pass>>, takePasses,
                               offerRetry(&CapturedFrame::readOutline));
        },
        offerRetry(&CapturedFrame::readOutline));
}

// Without them, things go by their ids. The Resources view says what is wrong.
void CapturedFrame::readResources() {
    if (!m_offers("FD/Resources.xml"))
        return;
    m_resourceLane.get(
        {connection::withArgument(m_root + "FD/Resources.xml", "draw", m_draws.drawCount())},
        [count = m_draws.drawCount()](const QByteArray& xml) {
            return ResourceIndex(readReply<std::vector<protocol::Resource>>(xml), count);
        },
        [this](ResourceIndex index) {
            m_draws.setResources(std::move(index));
            emit resourcesChanged();
            emit changed();
        },
        connection::ignoreFailure);
}

void CapturedFrame::checkFidelity() {
    m_fidelity.reset();
    m_fidelityLane.cancel();
    emit changed();
    if (!m_open || !m_changes.empty() || !m_offers("FC/Fidelity.xml"))
        return;
    m_fidelityLane.get(
        {m_root + ofFrame("FC/Fidelity.xml"), tr("Checking the replay")},
        readReply<protocol::Fidelity>,
        [this](protocol::Fidelity fidelity) {
            m_fidelity = std::move(fidelity);
            emit changed();
        },
        offerRetry(&CapturedFrame::checkFidelity));
}

void CapturedFrame::select(int draw) {
    draw = std::clamp(draw, 0, m_draws.drawCount());
    if (!m_open || std::exchange(m_selected, draw) == draw)
        return;
    const auto holder = std::ranges::lower_bound(m_frames, std::uint32_t(draw), {},
                                                 &protocol::ListedFrame::lastDraw);
    if (holder != m_frames.end())
        enterFrame(holder - m_frames.begin());
    emit selectionChanged();
}

void CapturedFrame::selectFrame(std::size_t position) {
    if (!m_open || position >= m_frames.size() || position == m_framePosition)
        return;
    m_selected = std::min(int(m_frames[position].lastDraw()), m_draws.drawCount());
    enterFrame(position);
    emit selectionChanged();
}

void CapturedFrame::enterFrame(std::size_t position) {
    if (std::exchange(m_framePosition, position) == position)
        return;
    m_profile.chooseFrame(frameNumber());
    m_fidelity.reset();
    m_fidelityLane.cancel();
    m_restInFrame.start();
    emit frameChanged();
    emit changed();
}

qint64 CapturedFrame::frameNumber() const {
    return m_frames.size() > 1 ? qint64(m_frames[m_framePosition].number) : 0;
}

QString CapturedFrame::ofFrame(const QString& route) const {
    return frameNumber() == 0 ? route : connection::withArgument(route, "frame", frameNumber());
}

void CapturedFrame::experiment(const QString& command) {
    m_waitingExperiments << command;
    if (m_waitingExperiments.size() == 1)
        sendExperiment();
}

void CapturedFrame::sendExperiment() {
    m_experimentLane.send(
        {m_root + "FD/Experiments/" + m_waitingExperiments.front(), tr("Changing the replay")},
        [this] {
            m_waitingExperiments.removeFirst();
            m_waitingExperiments.empty() ? readChanges() : sendExperiment();
        },
        [this](const connection::Failure& failure) {
            m_waitingExperiments.clear();
            readChanges();
            if (!failure.cancelled)
                emit failed({failure.message});
        });
}

void CapturedFrame::readChanges() {
    if (m_open && m_offers("FD/Experiments/List.xml"))
        m_changesLane.get(
            {m_root + "FD/Experiments/List.xml"}, readReply<std::vector<Experiment>>,
            [this](std::vector<Experiment> changes) { takeChanges(std::move(changes)); },
            connection::ignoreFailure);
}

void CapturedFrame::takeChanges(std::vector<Experiment> changes) {
    if (protocol::encode(changes) == protocol::encode(m_changes))
        return;
    m_changes = std::move(changes);
    m_profile.outdate();
    emit replayChanged();
    checkFidelity();
    readResources();
}

bool CapturedFrame::isSwitchedOff(int draw) const {
    return std::ranges::any_of(m_changes, [draw](const Experiment& change) {
        return change.kind == Experiment::Kind::SwitchOff && int(change.firstDraw) <= draw &&
               draw <= int(change.lastDraw);
    });
}

connection::RequestLane::Failed CapturedFrame::offerRetry(void (CapturedFrame::*step)()) {
    return [this, step](const connection::Failure& failure) {
        // Without the list there is nothing to see, so even giving that up needs a way back.
        if (!failure.cancelled || !m_open)
            emit failed({failure.message, tr("Try again"), [this, step] { (this->*step)(); }});
    };
}

} // namespace stillframe::client::models
