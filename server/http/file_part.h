// Which part of a file a request asks for, so that a download can be taken up again (RFC 9110,
// section 14). Any thread.
#pragma once

#include "server/http/incoming.h"

#include <cstdint>
#include <vector>

namespace stillframe::server::http {

using Headers = std::vector<std::pair<std::string, std::string>>;

struct FilePart {
    int status = 200; // 206 for a part, 416 if the file has no such part
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
    Headers headers;
};

// Several ranges, a malformed one, or one of a file that has changed, give the whole file.
FilePart partOf(int file, const Incoming& request);

} // namespace stillframe::server::http
