#include "client/models/reporting.h"

#include "protocol/forms/report_forms.h"

#include <QFile>

namespace stillframe::client::models {

using connection::readReply;

Reporting::Reporting(Session& session) : m_session(session), m_lane(session.link()) {
    connect(&session.frame(), &CapturedFrame::captureChanged, &m_lane,
            &connection::RequestLane::cancel);
}

bool Reporting::isFree() {
    return m_session.report(
        m_lane.busy() ? tr("A report is still being made. Wait for it, or press Cancel.") : "");
}

connection::RequestLane::Failed Reporting::reportFailure() {
    return [this](const connection::Failure& failure) { m_session.reportFailure(failure); };
}

void Reporting::reduce(QPoint pixel, bool strips, const QString& file) {
    if (!isFree())
        return;
    const auto save = [this, file](const protocol::Reduction& reduction) {
        const QString details = toQt(reduction.warning + '\n' + reduction.summary).trimmed();
        m_lane.send(
            {.path = m_session.root() + "FC/Reduced.sfc", .activity = tr("Saving"), .file = file},
            [=, this] { emit finished(tr("Saved %1").arg(file), details); }, reportFailure());
    };
    m_lane.get(
        {connection::withArguments(m_session.root() + m_session.frame().ofFrame("FC/Reduce.xml"),
                                   {{"x", pixel.x()}, {"y", pixel.y()}, {"strip", int(strips)}}),
         tr("Reducing"), true},
        readReply<protocol::Reduction>, save, reportFailure());
}

void Reporting::exportTo(const QString& folder) {
    if (!isFree())
        return;
    const QString route = m_session.root() + m_session.frame().ofFrame("FC/ExportedFile");
    const auto begin = [folder, route](const QByteArray& xml) {
        const auto listing = readReply<protocol::ExportListing>(xml);
        std::pair<std::shared_ptr<Export>, QString> jobOrProblem;
        try {
            jobOrProblem.first = std::make_shared<Export>(
                Export{protocol::ExportFolder(QFile::encodeName(folder).toStdString()), route,
                       toQt(listing.files), folder, toQt(listing.omissions)});
        } catch (const std::runtime_error& error) {
            jobOrProblem.second = tr("Nothing was exported: %1").arg(error.what());
        }
        return jobOrProblem;
    };
    m_lane.get(
        {m_session.root() + m_session.frame().ofFrame("FC/Export.xml"), tr("Exporting"), true},
        begin,
        [this](const std::pair<std::shared_ptr<Export>, QString>& jobOrProblem) {
            if (m_session.report(jobOrProblem.second))
                fetchFile(jobOrProblem.first, 0);
        },
        reportFailure());
}

void Reporting::fetchFile(const std::shared_ptr<Export>& job, qsizetype position) {
    if (position == job->files.size()) {
        QString details = tr("There, `make` builds the program, and `./frame OUT.ppm` runs it.");
        for (const QString& omission : job->omissions)
            details += '\n' + tr("Not exported: %1").arg(omission);
        return emit finished(tr("Wrote %1").arg(job->path), details);
    }
    const QString name = job->files[position];
    const auto write = [job, name](const QByteArray& bytes) {
        try {
            job->folder.add(
                name.toStdString(),
                {reinterpret_cast<const std::uint8_t*>(bytes.data()), std::size_t(bytes.size())});
        } catch (const std::runtime_error& error) {
            return tr("The export is not whole: %1").arg(error.what());
        }
        return QString();
    };
    m_lane.get(
        {connection::withArgument(job->route, "name", name), tr("Exporting")}, write,
        [=, this](const QString& problem) {
            if (m_session.report(problem))
                fetchFile(job, position + 1);
        },
        reportFailure());
}

} // namespace stillframe::client::models
