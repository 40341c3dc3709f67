// Where a server listens, and whom it serves. A plain value.
#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <vector>

namespace stillframe::server::http {

struct Access {
    std::string address;       // for other machines; empty to serve only the owner, on 127.0.0.1
    std::uint16_t port = 8080; // 0 picks a free one
    std::string tokenFile;     // empty for a random token
    std::string certificate;   // empty for a generated one
    std::string key;           // empty if the certificate's file holds it
    bool plainHttp = false;
    std::vector<std::string> hosts; // further names of this machine
    std::chrono::duration<double> longestIdle{600};

    bool remote() const { return !address.empty(); }
    bool encrypted() const { return remote() && !plainHttp; }
};

} // namespace stillframe::server::http
