#include "client/connection/request_lane.h"

#include "client/connection/download.h"
#include "client/connection/progress_stream.h"
#include "client/connection/window_words.h"

#include <QNetworkReply>
#include <QNetworkRequest>
#include <QRegularExpression>
#include <algorithm>
#include <utility>

namespace stillframe::client::connection {
namespace {

constexpr qsizetype largestReply = qsizetype(2047) << 20;
constexpr int resumeMilliseconds = 1000;

int statusOf(const QNetworkReply& reply) {
    return reply.attribute(QNetworkRequest::HttpStatusCodeAttribute).toInt();
}

bool isStream(const QNetworkReply& reply) {
    return reply.header(QNetworkRequest::ContentTypeHeader).toString().startsWith("multipart/");
}

Failure describeFailure(const QNetworkReply& reply, const QByteArray& body) {
    const int status = statusOf(reply);
    const QString server = reply.url().authority();
    if (const QByteArrayView prefix = "Error: "; body.startsWith(prefix)) {
        QString message = QString::fromUtf8(body.mid(prefix.size())).trimmed();
        if (message.contains(QRegularExpression("^[a-z]+ ")) && !message.contains("(PID"))
            message[0] = message[0].toUpper();
        return {inWindowWords(message), status};
    }
    if (status < 300)
        return {
            QObject::tr("No answer from the server at %1: %2.").arg(server, reply.errorString())};
    return {QObject::tr("%1 refused the request, and gave no reason. Is it a Stillframe server?")
                .arg(server),
            status};
}

} // namespace

RequestLane::RequestLane(ServerLink& link, QObject* parent) : QObject(parent), m_link(&link) {
    m_resumeTimer.setSingleShot(true);
    connect(&m_resumeTimer, &QTimer::timeout, this, &RequestLane::sendCurrent);
}

RequestLane::~RequestLane() {
    if (!m_link)
        return;
    dropCurrent();
    std::erase(m_link->m_busyLanes, this);
}

void RequestLane::send(Request request, const std::function<void()>& done, Failed failed) {
    submit({std::move(request), [done](const QByteArray&) { return done; }, std::move(failed)});
}

void RequestLane::cancel() {
    m_waiting.reset();
    if (!busy())
        return;
    dropCurrent();
    announce();
}

void RequestLane::reset() {
    m_newest = {};
    cancel();
}

void RequestLane::interrupt() {
    const std::optional<Job> newest = m_waiting ? m_waiting : m_current;
    cancel();
    if (newest)
        newest->failed({tr("Cancelled."), 0, true});
}

void RequestLane::submit(Job job) {
    m_newest = job.request;
    if (busy()) {
        m_waiting = std::move(job);
        return;
    }
    start(std::move(job));
    announce();
}

void RequestLane::showAs(const QString& activity) {
    m_progress.activity = activity;
    emit m_link->progressChanged();
}

void RequestLane::start(Job job) {
    m_progress = {job.request.activity};
    if (!job.request.file.isEmpty())
        m_download = std::make_shared<Download>(job.request.file);
    m_current = std::move(job);
    sendCurrent();
}

void RequestLane::sendCurrent() {
    if (!m_current)
        return;
    const Job job = *m_current;
    m_reply = m_link->send(m_download ? m_download->rest(job.request) : job.request);
    if (m_download)
        m_reply->setReadBufferSize(4 << 20);
    connect(m_reply, &QNetworkReply::readyRead, this, [this, job] { receive(job); });
    connect(m_reply, &QNetworkReply::finished, this, [this, job] { complete(job); });
}

void RequestLane::receive(const Job& job) {
    if (m_download && statusOf(*m_reply) / 100 == 2) {
        if (const std::optional<Failure> failure = m_download->take(*m_reply))
            return fail(job, *failure);
        m_progress.done = m_download->done();
        m_progress.total = m_download->total();
        emit m_link->progressChanged();
        return;
    }
    if (std::max<qint64>(m_body.size(),
                         m_reply->header(QNetworkRequest::ContentLengthHeader).toLongLong()) >
        largestReply)
        return fail(
            job,
            {tr("The server's reply is larger than 2047 MiB. Ask for less, or use curl."), 200});
    m_body += m_reply->readAll();
    if (const auto news = isStream(*m_reply) ? takeProgress(m_body) : std::nullopt) {
        m_progress = {job.request.activity + ": " + news->activity, news->done, news->total};
        emit m_link->progressChanged();
    }
}

void RequestLane::complete(const Job& job) {
    const QNetworkReply* reply = m_reply;
    if (m_reply->bytesAvailable() > 0)
        receive(job);
    if (m_reply != reply)
        return;
    const bool broken = reply->error() != QNetworkReply::NoError && statusOf(*reply) < 300;
    if (broken && m_download && m_download->mayResume()) {
        dropReply();
        return m_resumeTimer.start(resumeMilliseconds);
    }
    const bool streamed = isStream(*reply);
    const bool whole = !streamed || unwrapResult(m_body);
    if (!whole || reply->error() != QNetworkReply::NoError || statusOf(*reply) >= 300 ||
        (streamed && m_body.startsWith("Error: ")))
        return fail(job, describeFailure(*reply, m_body));
    const auto work = [job, body = std::exchange(m_body, {}),
                       download = m_download]() -> Worker::Delivery {
        Failure failure;
        try {
            const std::optional<Failure> unwritten = download ? download->commit() : std::nullopt;
            if (!unwritten)
                return job.decode(body);
            failure = *unwritten;
        } catch (const std::exception& error) {
            failure = {
                tr("The server's reply could not be understood: %1. Check that the server and "
                   "the client are of one version.")
                    .arg(QString::fromUtf8(error.what())),
                200};
        }
        return [failed = job.failed, failure] { failed(failure); };
    };
    m_decoder.run(work, [this](const Worker::Delivery& deliver) { finish(deliver); });
}

void RequestLane::fail(const Job& job, const Failure& failure) {
    finish([failed = job.failed, failure] { failed(failure); });
}

void RequestLane::finish(const Worker::Delivery& deliver) {
    dropCurrent();
    if (std::optional<Job> next = std::exchange(m_waiting, std::nullopt))
        start(std::move(*next));
    deliver();
    announce();
}

void RequestLane::dropCurrent() {
    m_decoder.cancel();
    m_current.reset();
    m_download.reset();
    m_resumeTimer.stop();
    m_body.clear();
    m_progress = {};
    dropReply();
}

void RequestLane::dropReply() {
    if (QNetworkReply* reply = std::exchange(m_reply, nullptr)) {
        reply->disconnect(this);
        if (reply->isRunning())
            reply->abort();
        reply->deleteLater();
    }
}

void RequestLane::announce() {
    std::vector<RequestLane*>& lanes = m_link->m_busyLanes;
    if (!busy()) {
        std::erase(lanes, this);
    } else if (std::ranges::count(lanes, this) == 0) {
        lanes.push_back(this);
    }
    emit busyChanged();
    emit m_link->progressChanged();
}

} // namespace stillframe::client::connection
