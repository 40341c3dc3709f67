#include "client/models/shader_trial.h"

#include <QRegularExpression>
#include <QRegularExpressionMatch>

namespace stillframe::client::models {
namespace {

using connection::withArgument;
using protocol::CounterRow;

QMap<int, QString> errorLinesOf(const QString& message) {
    static const QRegularExpression located(R"(^line (\d+): (.*)$)",
                                            QRegularExpression::MultilineOption);
    QMap<int, QString> errors;
    for (const QRegularExpressionMatch& error : located.globalMatch(message)) {
        QString& text = errors[error.captured(1).toInt()];
        text += (text.isEmpty() ? "" : "\n") + error.captured(2);
    }
    return errors;
}

QString timeInWords(const CounterRow& row) {
    return QObject::tr("%1 (%2 to %3)")
        .arg(millisecondsText(row.times.median()), QLocale().toString(row.times.lowest(), 'f', 3),
             QLocale().toString(row.times.highest(), 'f', 3));
}

QString changeInWords(const CounterRow& before, const CounterRow& after) {
    const bool overlap = before.times.lowest() <= after.times.highest() &&
                         after.times.lowest() <= before.times.highest();
    return QObject::tr("Applied. Draw %1 took %2 before, and takes %3 now.")
               .arg(QString::number(after.draw), timeInWords(before), timeInWords(after)) +
           (overlap ? ' ' + QObject::tr("The difference is within the noise.") : QString());
}

} // namespace

ShaderTrial::ShaderTrial(Session& session) : m_session(session), m_lane(session.link()) {
    connect(&m_lane, &connection::RequestLane::busyChanged, this, &ShaderTrial::busyChanged);
    connect(&session.frame(), &CapturedFrame::replayChanged, this, [this] { m_before.reset(); });
    connect(&session.frame(), &CapturedFrame::captureChanged, this, [this] {
        m_lane.cancel();
        m_before.reset();
        m_request = {};
    });
}

void ShaderTrial::measure(int draw, const std::function<void(Time)>& then) {
    m_lane.get(
        {m_session.root() + "FP/CounterSelect.txt=0&DrawcallProfiler.xml=" + QString::number(draw),
         tr("Timing the draw")},
        [](const QByteArray& xml) { return readMeasurements(xml, {{"GPUTime"}}).rows; },
        [then](const std::vector<CounterRow>& draws) {
            then(draws.empty() || draws[0].times.empty() ? Time() : draws[0]);
        },
        [this, then](const connection::Failure& failure) {
            failure.cancelled ? emit reported(failure.message) : then({});
        });
}

void ShaderTrial::apply(int draw, const QString& stage, const QString& source) {
    m_request = {withArgument(m_session.root() +
                                  "FD/Experiments/ReplaceShader=" + QUrl::toPercentEncoding(stage),
                              "draw", draw),
                 tr("Compiling the shader"), false, source.toUtf8()};
    const auto replace = [this, draw](const Time& before) {
        m_before = before;
        const auto report = [this, before](const Time& after) {
            emit reported(before && after ? changeInWords(*before, *after)
                                          : tr("Applied. The draw could not be timed."));
        };
        m_lane.send(
            m_request,
            [=, this] {
                m_before.reset();
                m_session.frame().readChanges();
                emit reported(tr("Applied. Timing the draw…"));
                measure(draw, report);
            },
            [this](const connection::Failure& failure) {
                emit refused(failure.message, errorLinesOf(failure.message));
            });
    };
    if (m_before && int(m_before->draw) == draw)
        replace(Time(m_before));
    else
        measure(draw, replace);
}

void ShaderTrial::revert(int draw, const protocol::TitledStage& stage) {
    const DrawTree& draws = m_session.frame().draws();
    QList<int> ids;
    for (const protocol::Experiment& change : m_session.frame().changes()) {
        const bool ofStage =
            toQt(change.name).compare(toQt(stage.name()), Qt::CaseInsensitive) == 0 ||
            sourcesOf(stage).contains(toQt(change.value));
        if (change.kind == protocol::Experiment::Kind::Shader && ofStage &&
            draws.programOf(int(change.firstDraw)) == draws.programOf(draw))
            ids << int(change.id);
    }
    undo(ids);
}

void ShaderTrial::undo(QList<int> ids) {
    if (ids.empty()) {
        m_session.frame().readChanges();
        return emit reported(
            tr("Reverted to the program's own shader. Ctrl+Z brings your edit back."));
    }
    const int id = ids.takeFirst();
    m_lane.send(
        {withArgument(m_session.root() + "FD/Experiments/Undo", "id", id),
         tr("Reverting the shader")},
        [this, ids] { undo(ids); },
        [this](const connection::Failure& failure) { emit refused(failure.message, {}); });
}

} // namespace stillframe::client::models
