#include "client/models/comparison.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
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

Comparison::Section sectionOf(const QString& title, const QJsonArray& lines) {
    constexpr qsizetype mostRows = 200;
    static const QRegularExpression pair("^(.*?): (.*) -> (.*)$");
    Comparison::Section section{title};
    for (const auto line : lines) {
        if (std::ssize(section.rows) == mostRows) {
            section.rows.push_back({QObject::tr("and %L1 more").arg(lines.size() - mostRows)});
            break;
        }
        const auto match = pair.match(line.toString());
        section.rows.push_back(
            match.hasMatch()
                ? Comparison::Difference{match.captured(1), match.captured(2), match.captured(3)}
                : Comparison::Difference{line.toString()});
    }
    return section;
}

Comparison::Result resultOf(const QJsonObject& report, const QByteArray& json,
                            const QString& messages) {
    const QJsonObject first = report["first"].toObject();
    const QJsonObject sections = report["sections"].toObject();
    Comparison::Result result;
    if (report["differingPixels"].isDouble())
        result.differingPixels = report["differingPixels"].toInteger();
    if (!messages.isEmpty())
        result.sections.push_back(
            sectionOf(QObject::tr("Warnings"), QJsonArray::fromStringList(messages.split('\n'))));
    // The most telling come first in the text, and Qt sorts them by name.
    QStringList titles = sections.keys();
    std::ranges::sort(titles, {}, [&](const QString& title) {
        return json.indexOf('"' + title.toUtf8() + "\":[");
    });
    for (const QString& title : titles)
        result.sections.push_back(sectionOf(title, sections[title].toArray()));
    if (first.empty())
        return result;
    const auto drawText = [](const QJsonValue& draw) {
        return draw.isDouble() ? QObject::tr("draw %1").arg(draw.toInt())
                               : QObject::tr("no such draw");
    };
    Comparison::Section outputs =
        sectionOf(QObject::tr("The first draw whose result differs"), first["outputs"].toArray());
    outputs.rows.insert(outputs.rows.begin(),
                        {QObject::tr("Draw"), drawText(first["drawA"]), drawText(first["drawB"])});
    if (sections.empty())
        outputs.rows.push_back({QObject::tr("No difference was found in what it is given.")});
    result.sections.push_back(std::move(outputs));
    if (first["drawA"].isDouble() && first["drawB"].isDouble())
        std::tie(result.drawOfA, result.drawOfB) =
            std::pair(first["drawA"].toInt(), first["drawB"].toInt());
    return result;
}

} // namespace

void Comparison::start(const Side& a, const Side& b) {
    cancel();
    QStringList arguments{"diff", "--json", a.file};
    if (a.frame == 0 || b.file != a.file)
        arguments << b.file;
    if (a.frame != 0)
        arguments << "--frames" << QString("%1,%2").arg(a.frame).arg(b.frame);
    run(arguments, [=, this](QProcess& diff) {
        const QByteArray json = diff.readAllStandardOutput();
        const QJsonDocument report = QJsonDocument::fromJson(json);
        const QString messages = QString::fromUtf8(diff.readAllStandardError()).trimmed();
        // Its status is the same for a finding and a failure, but only a finding has a report.
        if (!report.isObject())
            return emit failed(messages.isEmpty() ? tr("The comparison ended early. Try again.")
                                                  : messages);
        takePictures(resultOf(report.object(), json, messages), a, b);
    });
}

void Comparison::takePictures(const Result& result, const Side& a, const Side& b) {
    m_folder = std::make_shared<QTemporaryDir>();
    if (!m_folder->isValid())
        return emit finished(result);
    const auto read = [result, folder = m_folder] {
        const auto three = [&](const QString& moment) {
            const auto load = [&](const char* side) {
                return QImage(folder->filePath(side + moment))
                    .convertToFormat(QImage::Format_RGB32);
            };
            const QImage ofA = load("a");
            const QImage ofB = load("b");
            return std::array{ofA, ofB, differenceOf(ofA, ofB)};
        };
        Result whole = result;
        whole.pictures = three("-first.png");
        whole.finalPictures = three("-last.png");
        return whole;
    };
    QList<QStringList> replays{replayArguments(a, 0, m_folder->filePath("a-last.png")),
                               replayArguments(b, 0, m_folder->filePath("b-last.png"))};
    if (result.drawOfA != 0)
        replays << replayArguments(a, result.drawOfA, m_folder->filePath("a-first.png"))
                << replayArguments(b, result.drawOfB, m_folder->filePath("b-first.png"));
    runEach(replays, [this, read] {
        m_reader.run(read, [this](const Result& whole) { emit finished(whole); });
    });
}

void Comparison::runEach(const QList<QStringList>& commands, const std::function<void()>& then) {
    if (commands.empty())
        return then();
    emit progressed(tr("Drawing the pictures, %1 to go").arg(commands.size()));
    run(commands.front(), [=, this](QProcess&) { runEach(commands.mid(1), then); });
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
