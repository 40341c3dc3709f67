#include "client/models/live_program.h"

#include "client/connection/replies.h"
#include "protocol/forms/frame_forms.h"

namespace stillframe::client::models {
namespace {

using protocol::LookBackRule;

LookBackRule readLookBack(const QByteArray& xml) {
    LookBackRule rule;
    for (const auto& setting : connection::readReply<std::vector<protocol::ListedSetting>>(xml)) {
        if (setting.name == "Last")
            rule.frames = protocol::numberFrom<std::uint32_t>(setting.value);
        else if (setting.name == "SlowerThan")
            rule.slowerThan = protocol::numberFrom<double>(setting.value);
        else if (setting.name == "OnFlicker")
            rule.onFlicker = setting.value == "TRUE";
    }
    return rule;
}

} // namespace

LiveProgram::LiveProgram(Session& session)
    : m_session(session), m_timesLane(session.link()), m_pictureLane(session.link()),
      m_ruleLane(session.link()), m_objectsLane(session.link()) {
    m_timer.setInterval(250);
    connect(&m_timer, &QTimer::timeout, this, &LiveProgram::poll);
}

void LiveProgram::watch(bool on, QSize picturePixels) {
    m_picturePixels = picturePixels;
    if (on == m_timer.isActive())
        return;
    m_timesLane.cancel();
    m_pictureLane.cancel();
    m_objectsLane.cancel();
    m_polls = 0;
    on ? m_timer.start() : m_timer.stop();
}

void LiveProgram::poll() {
    if (std::exchange(m_root, m_session.root()) != m_root) {
        m_timesLane.cancel();
        m_pictureLane.cancel();
        m_times.clear();
        m_picture = {};
        m_objectsLane.cancel();
        m_objects.clear();
        emit objectsChanged();
        emit timesChanged();
        emit pictureChanged();
    }
    readTimes();
    // Each picture holds the program up for a moment.
    if (m_polls % 2 == 0)
        readPicture();
    if (m_polls % 4 == 1)
        readObjects();
    if (m_polls++ % 4 == 0 && !m_ruleLane.busy())
        readRule();
}

void LiveProgram::readTimes() {
    if (m_timesLane.busy())
        return;
    const qint64 since = m_times.empty() ? 0 : qint64(m_times.back().frame);
    m_timesLane.get(
        {connection::withArguments(m_root + "FrameTimes.xml",
                                   {{"since", since}, {"most", qint64(mostFrames)}})},
        connection::readReply<protocol::FrameTimes>,
        [this](const protocol::FrameTimes& more) {
            m_times.insert(m_times.end(), more.frames.begin(), more.frames.end());
            if (m_times.size() > mostFrames)
                m_times.erase(m_times.begin(), m_times.end() - mostFrames);
            emit timesChanged();
        },
        connection::ignoreFailure);
}

void LiveProgram::readObjects() {
    constexpr std::size_t mostCounts = 300;
    if (m_objectsLane.busy() || !m_session.offers("LiveObjects.xml"))
        return;
    m_objectsLane.get(
        {m_root + "LiveObjects.xml"}, connection::readReply<protocol::LiveObjects>,
        [this](protocol::LiveObjects objects) {
            if (m_objects.size() == mostCounts)
                m_objects.erase(m_objects.begin());
            m_objects.push_back(std::move(objects));
            emit objectsChanged();
        },
        connection::ignoreFailure);
}

void LiveProgram::readPicture() {
    if (m_pictureLane.busy())
        return;
    const auto show = [this](const QImage& picture) {
        m_picture = picture;
        emit pictureChanged();
    };
    m_pictureLane.get(
        {connection::withArguments(m_root + "Live.png", {{"width", m_picturePixels.width()},
                                                         {"height", m_picturePixels.height()}})},
        connection::readPicture, show, [show](const connection::Failure&) { show({}); });
}

void LiveProgram::readRule() {
    m_ruleLane.get(
        {m_session.root() + "FC/settings.xml"}, readLookBack,
        [this](const LookBackRule& rule) {
            if (protocol::encode(std::exchange(m_rule, rule)) != protocol::encode(rule))
                emit ruleChanged();
        },
        connection::ignoreFailure);
}

void LiveProgram::changeRule(const LookBackRule& rule) {
    m_rule = rule;
    m_ruleLane.cancel();
    const QString alarms = QString("&SlowerThan=%1&OnFlicker=%2")
                               .arg(QString::number(rule.slowerThan))
                               .arg(int(rule.onFlicker));
    m_ruleLane.send(
        {m_session.root() + "FC?Last=" + QString::number(rule.frames) + alarms},
        [this] { readRule(); },
        [this](const connection::Failure& failure) {
            m_session.report(failure.message);
            readRule();
        });
    emit ruleChanged();
}

} // namespace stillframe::client::models
