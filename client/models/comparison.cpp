#include "client/models/comparison.h"

#include <QProcess>
#include <QRegularExpression>
#include <utility>

namespace stillframe::client::models {
namespace {

// A in grey, and red where B is not the same.
QImage differenceOf(const QImage& a, const QImage& b) {
    if (a.isNull() || a.size() != b.size())
        return {};
    QImage marked(a.size(), QImage::Format_RGB32);
    for (int y = 0; y < a.height(); ++y) {
        for (int x = 0; x < a.width(); ++x) {
            const int grey = qGray(a.pixel(x, y)) / 2;
            marked.setPixel(
                x, y, a.pixel(x, y) == b.pixel(x, y) ? qRgb(grey, grey, grey) : qRgb(255, 0, 0));
        }
    }
    return marked;
}

QStringList replayArguments(const Comparison::Side& side, int draw, const QString& picture) {
    QStringList arguments{"replay", side.file, "-o", picture};
    if (side.frame != 0)
        arguments << "--frame" << QString::number(side.frame);
    return draw == 0 ? arguments : arguments << "--draw" << QString::number(draw);
}

} // namespace

void Comparison::start(const Side& a, const Side& b) {
    cancel();
    QStringList arguments{"diff", "--top", "100", a.file};
    if (a.frame == 0 || b.file != a.file)
        arguments << b.file;
    if (a.frame != 0)
        arguments << "--frames" << QString("%1,%2").arg(a.frame).arg(b.frame);
    run(arguments, [=, this](QProcess& diff) {
        const QString report = QString::fromUtf8(diff.readAllStandardOutput());
        const QString messages = QString::fromUtf8(diff.readAllStandardError()).trimmed();
        // Its status is the same for a finding and a failure, but only a finding ends the report.
        if (!report.contains("\nNo draw makes") && !report.contains("\nThe first picture"))
            return emit failed(messages.isEmpty() ? tr("The comparison ended early. Try again.")
                                                  : messages);
        static const QRegularExpression pair(
            R"(\nThe first picture .* draw (\d+) of A, draw (\d+) of B)");
        const auto draws = pair.match(report);
        takePictures({(report + '\n' + messages).trimmed(), draws.captured(1).toInt(),
                      draws.captured(2).toInt()},
                     a, b);
    });
}

void Comparison::takePictures(const Result& result, const Side& a, const Side& b) {
    m_folder = std::make_shared<QTemporaryDir>();
    if (!m_folder->isValid())
        return emit finished(result);
    const auto read = [result, folder = m_folder] {
        Result whole = result;
        const QImage ofA = QImage(folder->filePath("a.png")).convertToFormat(QImage::Format_RGB32);
        const QImage ofB = QImage(folder->filePath("b.png")).convertToFormat(QImage::Format_RGB32);
        whole.pictures = {ofA, ofB, differenceOf(ofA, ofB)};
        return whole;
    };
    run(replayArguments(a, result.drawOfA, m_folder->filePath("a.png")), [=, this](QProcess&) {
        run(replayArguments(b, result.drawOfB, m_folder->filePath("b.png")), [=, this](QProcess&) {
            m_reader.run(read, [this](const Result& whole) { emit finished(whole); });
        });
    });
}

void Comparison::run(const QStringList& arguments, const std::function<void(QProcess&)>& then) {
    QProcess* process = m_process = new QProcess(this);
    connect(process, &QProcess::finished, process, &QObject::deleteLater);
    connect(process, &QProcess::finished, this,
            [this, then] { then(*std::exchange(m_process, nullptr)); });
    connect(process, &QProcess::errorOccurred, this, [this, process](QProcess::ProcessError error) {
        if (error != QProcess::FailedToStart)
            return;
        std::exchange(m_process, nullptr)->deleteLater();
        emit failed(tr("Cannot start %1: %2.").arg(m_executable, process->errorString()));
    });
    process->start(m_executable, arguments);
}

void Comparison::cancel() {
    m_reader.cancel();
    if (QProcess* process = std::exchange(m_process, nullptr)) {
        process->disconnect(this);
        process->terminate();
    }
}

} // namespace stillframe::client::models
