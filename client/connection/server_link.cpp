#include "client/connection/server_link.h"

#include "client/connection/request_lane.h"

#include <QHostAddress>
#include <QNetworkAccessManager>
#include <QNetworkProxy>
#include <QNetworkReply>
#include <QNetworkRequest>
#include <QRegularExpression>
#include <QSettings>
#include <QSslConfiguration>
#include <QSslKey>

namespace stillframe::client::connection {

bool isThisMachine(const QString& host) {
    return host == "localhost" || QHostAddress(host).isLoopback();
}

QStringList confirmedCertificates(const QString& host) {
    return QSettings().value("certificates/" + host).toStringList();
}

void confirmCertificate(const QString& host, const QString& fingerprint) {
    QSettings().setValue("certificates/" + host, confirmedCertificates(host) << fingerprint);
}

void ServerLink::setAddress(const QUrl& address) {
    m_address = address;
    m_token.clear();
    m_certificate = {};
    m_identity.clear();
}

// Until this has let it pass, nothing is sent on the connection.
void ServerLink::checkCertificate(QNetworkReply& reply) {
    const QSslCertificate shown = reply.sslConfiguration().peerCertificate();
    if (shown.isNull())
        return;
    const QString fingerprint = shown.digest(QCryptographicHash::Sha256).toHex(':').toUpper();
    m_certificate = {
        fingerprint,
        "sha256//" + QCryptographicHash::hash(shown.publicKey().toDer(), QCryptographicHash::Sha256)
                         .toBase64(),
        confirmedCertificates(reply.url().host()).contains(fingerprint)};
    if (m_certificate.confirmed)
        reply.ignoreSslErrors();
}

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
    manager.setProxy(isThisMachine(m_address.host()) ? QNetworkProxy::NoProxy
                                                     : QNetworkProxy::DefaultProxy);
    QNetworkRequest http(
        urlOf({request.reportsProgress ? withArgument(request.path, "Stream", 5) : request.path}));
    http.setAttribute(QNetworkRequest::RedirectPolicyAttribute,
                      QNetworkRequest::ManualRedirectPolicy);
    http.setTransferTimeout(request.patience);
    http.setAttribute(QNetworkRequest::Http2AllowedAttribute, false);
    if (!m_token.isEmpty())
        http.setRawHeader("Authorization", "Bearer " + m_token);
    for (const auto& [name, value] : request.headers)
        http.setRawHeader(name, value);
    if (request.body)
        http.setHeader(QNetworkRequest::ContentTypeHeader, "text/plain; charset=utf-8");
    QNetworkReply* reply = request.body ? manager.post(http, *request.body) : manager.get(http);
    connect(reply, &QNetworkReply::sslErrors, this, [this, reply] { checkCertificate(*reply); });
    connect(reply, &QNetworkReply::metaDataChanged, this, [this, reply] {
        if (reply->hasRawHeader("Stillframe-Server") &&
            reply->url().authority() == m_address.authority())
            m_identity = reply->rawHeader("Stillframe-Server");
    });
    return reply;
}

QString ServerLink::curl(const Request& request) const {
    static const QRegularExpression binary(R"(/(\w+\.(?:png|exr|sfc|bin))(?:[?&]|$))");
    QString command = "curl -g ";
    if (m_certificate.confirmed)
        command += "--insecure --pinnedpubkey " + shellWord(m_certificate.pinnedKey) + ' ';
    if (!m_token.isEmpty()) // people paste these lines into bug reports
        command += R"(--oauth2-bearer "$STILLFRAME_TOKEN" )";
    command += shellWord(urlOf(request).toString(QUrl::FullyEncoded));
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
