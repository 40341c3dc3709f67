#include "client/connection/server_link.h"

#include "client/connection/request_lane.h"

#include <QHostAddress>
#include <QNetworkAccessManager>
#include <QNetworkProxy>
#include <QNetworkReply>
#include <QNetworkRequest>
#include <QRegularExpression>

namespace stillframe::client::connection {

// A manager opens six connections at most. Behind slow requests, quick ones would wait their turn.
QNetworkAccessManager& ServerLink::freeManager() {
    constexpr int mostConnections = 6;
    for (QNetworkAccessManager* manager : m_managers) {
        if (manager->findChildren<QNetworkReply*>().size() < mostConnections)
            return *manager;
    }
    return *m_managers.emplace_back(new QNetworkAccessManager(this));
}

QUrl ServerLink::urlOf(const Request& request) const {
    return {m_address.toString(QUrl::RemovePath | QUrl::RemoveQuery | QUrl::RemoveFragment) +
            request.path};
}

QNetworkReply* ServerLink::send(const Request& request) {
    QNetworkAccessManager& manager = freeManager();
    const QString host = m_address.host();
    const bool local = host == "localhost" || QHostAddress(host).isLoopback();
    manager.setProxy(local ? QNetworkProxy::NoProxy : QNetworkProxy::DefaultProxy);
    QNetworkRequest http(
        urlOf({request.reportsProgress ? withArgument(request.path, "Stream", 5) : request.path}));
    http.setAttribute(QNetworkRequest::RedirectPolicyAttribute,
                      QNetworkRequest::ManualRedirectPolicy);
    http.setTransferTimeout(request.patience);
    if (!request.body)
        return manager.get(http);
    http.setHeader(QNetworkRequest::ContentTypeHeader, "text/plain; charset=utf-8");
    return manager.post(http, *request.body);
}

QString ServerLink::curl(const Request& request) const {
    static const QRegularExpression binary(R"(/(\w+\.(?:png|exr|sfc|bin))(?:[?&]|$))");
    const QString command = "curl -g " + shellWord(urlOf(request).toString(QUrl::FullyEncoded));
    if (request.body)
        return "printf %s " + shellWord(QString::fromUtf8(*request.body)) + " | " + command +
               " --data-binary @-";
    const auto file = binary.match(request.path);
    return file.hasMatch() ? command + " -o " + file.captured(1) : command;
}

Progress ServerLink::progress() const {
    for (const RequestLane* lane : m_busyLanes) {
        if (!lane->progress().activity.isEmpty())
            return lane->progress();
    }
    return {};
}

void ServerLink::interrupt() {
    // A lane that is told of it may start or end others.
    const std::vector<QPointer<RequestLane>> lanes(m_busyLanes.begin(), m_busyLanes.end());
    for (const QPointer<RequestLane>& lane : lanes) {
        if (lane && !lane->progress().activity.isEmpty())
            lane->interrupt();
    }
}

} // namespace stillframe::client::connection
