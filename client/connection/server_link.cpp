#include "client/connection/server_link.h"

#include <QFutureWatcher>
#include <QHostAddress>
#include <QNetworkAccessManager>
#include <QNetworkProxy>
#include <QNetworkReply>
#include <QtConcurrentRun>

namespace stillframe::client::connection {
namespace {

Failure describeFailure(QNetworkReply& reply) {
    const int status = reply.attribute(QNetworkRequest::HttpStatusCodeAttribute).toInt();
    const QString server = reply.url().authority();
    if (status < 300)
        return {
            QObject::tr("No answer from the server at %1: %2.").arg(server, reply.errorString())};
    const QString body = QString::fromUtf8(reply.readAll()).trimmed();
    const QLatin1String prefix("Error: ");
    if (body.startsWith(prefix))
        return {body.mid(prefix.size()), status};
    return {QObject::tr("%1 answered with HTTP status %2. Is it a Stillframe server?")
                .arg(server, QString::number(status)),
            status};
}

} // namespace

ServerLink::ServerLink() : m_network(new QNetworkAccessManager(this)) {}

void ServerLink::setAddress(const QUrl& address) {
    m_address = address;
    const bool local = address.host() == "localhost" || QHostAddress(address.host()).isLoopback();
    m_network->setProxy(local ? QNetworkProxy::NoProxy : QNetworkProxy::DefaultProxy);
}

QNetworkReply* ServerLink::get(const QString& path) {
    QNetworkRequest request(m_address.resolved(QUrl(path)));
    request.setAttribute(QNetworkRequest::RedirectPolicyAttribute,
                         QNetworkRequest::ManualRedirectPolicy);
    return m_network->get(request);
}

RequestLane::~RequestLane() {
    dropInFlight();
}

void RequestLane::send(QStringList paths, const std::function<void()>& done, const Failed& failed) {
    const QString first = paths.takeFirst();
    const auto next = [=, this](bool) { paths.empty() ? done() : send(paths, done, failed); };
    get(
        first, [](std::string_view) { return true; }, next, failed);
}

void RequestLane::cancel() {
    m_waiting.reset();
    if (!busy())
        return;
    dropInFlight();
    emit busyChanged();
}

void RequestLane::submit(Request request) {
    if (busy()) {
        m_waiting = std::move(request);
        return;
    }
    start(request);
    emit busyChanged();
}

void RequestLane::start(const Request& request) {
    QNetworkReply* reply = m_link.get(request.path);
    m_inFlight = reply;
    connect(reply, &QNetworkReply::finished, this, [this, reply, request] {
        const int status = reply->attribute(QNetworkRequest::HttpStatusCodeAttribute).toInt();
        if (reply->error() == QNetworkReply::NoError && status < 300)
            decode(request, reply->readAll());
        else
            finish([&request, failure = describeFailure(*reply)] { request.failed(failure); });
    });
}

void RequestLane::decode(const Request& request, const QByteArray& body) {
    dropInFlight();
    auto* watcher = new QFutureWatcher<Delivery>(this);
    m_inFlight = watcher;
    connect(watcher, &QFutureWatcherBase::finished, this,
            [this, watcher] { finish(watcher->result()); });
    watcher->setFuture(QtConcurrent::run([request, body]() -> Delivery {
        try {
            return request.decode(std::string_view(body.constData(), body.size()));
        } catch (const std::exception& error) {
            const QString message = tr("The reply to %1 could not be understood: %2.")
                                        .arg(request.path, QString::fromUtf8(error.what()));
            return [failed = request.failed, message] { failed({message, 200}); };
        }
    }));
}

void RequestLane::finish(const Delivery& deliver) {
    dropInFlight();
    if (m_waiting)
        start(*std::exchange(m_waiting, std::nullopt));
    deliver();
    if (!busy())
        emit busyChanged();
}

void RequestLane::dropInFlight() {
    QObject* dropped = std::exchange(m_inFlight, nullptr);
    if (!dropped)
        return;
    dropped->disconnect(this);
    if (auto* reply = qobject_cast<QNetworkReply*>(dropped); reply && reply->isRunning())
        reply->abort();
    dropped->deleteLater();
}

} // namespace stillframe::client::connection
