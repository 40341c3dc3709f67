// The part of Session that gets in at a server: its address, its certificate and its token.
#include "base/token_text.h"
#include "client/models/session.h"

namespace stillframe::client::models {
namespace {

using connection::Failure;

constexpr int unauthorized = 401;
constexpr int needsTls = 426;

// As short as it can be, and still lead to the same place.
QString nameOf(const QUrl& url) {
    const bool plain = url.scheme() == "http";
    return plain == connection::isThisMachine(url.host()) ? url.authority()
                                                          : url.scheme() + "://" + url.authority();
}

} // namespace

// Nothing goes to another machine in the clear, unless the user has typed http://.
std::optional<QUrl> Session::readAddress(const QString& address) {
    const QString text = address.trimmed();
    QUrl url(text.contains("://") ? text : "http://" + text);
    if (!url.isValid() || url.host().isEmpty() || !url.userInfo().isEmpty() ||
        (url.scheme() != "http" && url.scheme() != "https")) {
        emit failed(
            {tr("%1 is not a server's address. Give one such as localhost:8080.").arg(address)});
        return std::nullopt;
    }
    if (!text.contains("://") && !connection::isThisMachine(url.host()))
        url.setScheme("https");
    url.setPort(url.port(8080));
    return url.adjusted(QUrl::RemovePath | QUrl::RemoveQuery | QUrl::RemoveFragment);
}

void Session::connectTo(const QString& address) {
    const std::optional<QUrl> url = readAddress(address);
    if (!url)
        return;
    close();
    m_origin = {RecentEntry::Kind::Server, nameOf(*url)};
    begin(*url);
}

bool Session::offerToken(const QByteArray& text) {
    const std::optional<std::string> token = base::tokenIn(text.toStdString());
    if (token)
        m_offeredToken = QByteArray::fromStdString(*token);
    return report(token ? QString() : tr("That is no token. %1").arg(base::tokenRule));
}

// A token goes only to a server that has asked for one, and whose certificate has passed.
void Session::failToConnect(const Failure& failure) {
    QUrl url = m_link.address();
    if (failure.status == needsTls && url.scheme() == "http") {
        url.setScheme("https");
        return begin(url);
    }
    const bool tokenWanted = failure.status == unauthorized;
    if (tokenWanted && !m_offeredToken.isEmpty() && m_link.token() != m_offeredToken) {
        m_link.setToken(m_offeredToken);
        return poll();
    }
    close();
    if (tokenWanted) {
        m_acceptedTokens.remove(url);
        const QString question = m_link.token().isEmpty()
                                     ? tr("%1 needs its token.").arg(url.authority())
                                     : tr("That is not the token of %1.").arg(url.authority());
        emit this->tokenWanted(
            question + '\n' + tr("The server named the token's file when it started."), m_origin);
    } else if (const auto& shown = m_link.certificate();
               !shown.fingerprint.isEmpty() && !shown.confirmed) {
        askAboutCertificate();
    } else if (failure.status != 0) {
        emit failed({failure.message});
    } else if (connection::isThisMachine(url.host())) {
        emit failed({failure.message + ' ' + tr("Start one with: stillframe run -- PROGRAM")});
    } else {
        emit failed({failure.message + ' ' +
                     tr("Start one there with --listen. If it has --plain-http, write http:// "
                        "before the address.")});
    }
}

void Session::askAboutCertificate() {
    const QString host = m_link.address().host();
    const QString fingerprint = m_link.certificate().fingerprint;
    const QString news =
        connection::confirmedCertificates(host).empty()
            ? tr("%1 shows a certificate that you have not confirmed yet.")
            : tr("%1 shows ANOTHER certificate than the one that you confirmed. Someone may be "
                 "listening in.");
    emit failed({news.arg(host) + '\n' +
                     tr("Compare its SHA-256 fingerprint with the one that the server printed "
                        "when it started:") +
                     '\n' + fingerprint,
                 tr("It is the same"), [this, host, fingerprint, origin = m_origin] {
                     connection::confirmCertificate(host, fingerprint);
                     start(origin);
                 }});
}

// After the first answer of a server that is not our own.
void Session::greetServer() {
    m_acceptedTokens[m_link.address()] = m_link.token();
    if (m_origin.kind != RecentEntry::Kind::Program)
        return;
    m_remote.launch(
        m_origin.launch, [this] { poll(); },
        [this](const Failure& failure) {
            close();
            emit failed({failure.message});
        });
}

void Session::offerToLaunch() {
    const auto offer = [this, server = nameOf(m_link.address())] {
        if (!m_processes.empty() || m_identity.isEmpty())
            return;
        emit failed(
            {tr("No program runs on %1 yet.").arg(server), tr("Launch one there…"), [this, server] {
                 close();
                 emit launchWanted(server);
             }});
    };
    m_asking.send({"/Launched.xml"}, offer, connection::ignoreFailure);
}

} // namespace stillframe::client::models
