// The fingerprints of the certificates that the user has confirmed, by machine, kept between runs.
// UI thread.
#pragma once

#include <QStringList>

namespace stillframe::client::connection {

QStringList confirmedCertificates(const QString& host);
void confirmCertificate(const QString& host, const QString& fingerprint);

} // namespace stillframe::client::connection
