// A request as it came, in no HTTP library's terms. A plain value.
#pragma once

#include <string>

namespace stillframe::server::http {

struct Incoming {
    std::string method;
    std::string url;
    // Each header is empty if it was not sent.
    std::string host;
    std::string origin;
    std::string fetchSite; // Sec-Fetch-Site
    std::string authorization;
    std::string range;
    std::string ifRange;
    std::string body;
    std::string targetHost; // empty unless the request's line had an absolute URL
};

} // namespace stillframe::server::http
