// The certificate that this user's servers on this machine show unless they are given one. It is
// kept, so that a client confirms it only once. Main thread.
#pragma once

#include <filesystem>

namespace stillframe::server::http {

// A PEM file with the key and the certificate, made if it is missing.
std::filesystem::path ownCertificate();

} // namespace stillframe::server::http
