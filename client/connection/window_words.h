// The server words its advice for people with curl. This names the window's views in place of its
// routes. Any thread.
#pragma once

#include <QString>

namespace stillframe::client::connection {

QString inWindowWords(QString text);

} // namespace stillframe::client::connection
