#include "client/connection/certificates.h"

#include <QSettings>

namespace stillframe::client::connection {

QStringList confirmedCertificates(const QString& host) {
    return QSettings().value("certificates/" + host).toStringList();
}

void confirmCertificate(const QString& host, const QString& fingerprint) {
    QSettings().setValue("certificates/" + host, confirmedCertificates(host) << fingerprint);
}

} // namespace stillframe::client::connection
