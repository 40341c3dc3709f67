// Reads a multipart reply as it arrives: parts that report progress, and then the result. Any
// thread.
#pragma once

#include "client/connection/request.h"

namespace stillframe::client::connection {

// Removes the whole progress parts from the front, and gives the last of them.
std::optional<Progress> takeProgress(QByteArray& stream);

// Leaves only the body of the first part. False if that was cut short.
bool unwrapResult(QByteArray& stream);

} // namespace stillframe::client::connection
