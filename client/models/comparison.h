// Compares two capture files, or two frames of one, with the `stillframe` command, so that both are
// replayed by one driver, whichever servers they came from. UI thread.
#pragma once

#include "client/connection/worker.h"

#include <QImage>
#include <QTemporaryDir>
#include <array>

class QProcess;

namespace stillframe::client::models {

class Comparison : public QObject {
    Q_OBJECT

public:
    struct Difference {
        QString what;
        QString inA; // both are empty if `what` says it all
        QString inB;
    };
    struct Section {
        QString title;
        std::vector<Difference> rows;
    };
    struct Result {
        std::vector<Section> sections;
        std::optional<qint64> differingPixels; // of the final pictures
        int drawOfA = 0; // after which the results first differ; 0 if there is no such pair
        int drawOfB = 0;
        // Of A, of B, and of where they differ; any may be null.
        std::array<QImage, 3> pictures;
        std::array<QImage, 3> finalPictures;
    };

    explicit Comparison(QString executable) : m_executable(std::move(executable)) {}
    ~Comparison() override { cancel(); }

    struct Side {
        QString file;
        qint64 frame = 0; // 0 for all that the file has; both sides have one, or neither
    };
    void start(const Side& a, const Side& b);
    void cancel();

signals:
    void progressed(const QString& activity);
    void finished(const Result& result);
    void failed(const QString& message);

private:
    void run(const QStringList& arguments, const std::function<void(QProcess&)>& then);
    void runEach(const QList<QStringList>& commands, const std::function<void()>& then);
    void takePictures(const Result& result, const Side& a, const Side& b);

    QString m_executable;
    QProcess* m_process = nullptr;
    std::shared_ptr<QTemporaryDir> m_folder;
    connection::Worker m_reader;
};

} // namespace stillframe::client::models
