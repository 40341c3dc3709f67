// Makes what goes with a bug report: a reduced capture, or the frame as a program in C. UI thread.
#pragma once

#include "client/models/session.h"
#include "protocol/file/export_folder.h"

namespace stillframe::client::models {

class Reporting : public QObject {
    Q_OBJECT

public:
    explicit Reporting(Session& session);

    // Both are about the selected frame, and the pixel is one of its last picture.
    void reduce(QPoint pixel, bool strips, const QString& file);
    void exportTo(const QString& folder);

signals:
    void finished(const QString& title, const QString& details);

private:
    struct Export {
        protocol::ExportFolder folder;
        QString route; // of its files
        QStringList files;
        QString path;
        QStringList omissions;
    };

    bool isFree();
    void fetchFile(const std::shared_ptr<Export>& job, qsizetype position);
    connection::RequestLane::Failed reportFailure();

    Session& m_session;
    connection::RequestLane m_lane;
};

} // namespace stillframe::client::models
