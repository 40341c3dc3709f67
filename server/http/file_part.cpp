#include "server/http/file_part.h"

#include "base/os/file.h"
#include "server/support/words.h"

#include <algorithm>
#include <charconv>
#include <fmt/core.h>
#include <optional>

namespace stillframe::server::http {
namespace {

struct Range {
    std::uint64_t begin = 0;
    std::uint64_t end = 0;
};

std::optional<std::uint64_t> numberIn(std::string_view text) {
    text = trimmed(text);
    std::uint64_t number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    return error == std::errc() && end == text.data() + text.size() ? std::optional(number)
                                                                    : std::nullopt;
}

std::optional<Range> readRange(std::string_view header, std::uint64_t size) {
    const std::string_view unit = "bytes=";
    if (!sameName(header.substr(0, unit.size()), unit))
        return std::nullopt;
    const std::vector<std::string> ends = split(header.substr(unit.size()), '-');
    if (ends.size() != 2)
        return std::nullopt;
    const std::optional<std::uint64_t> first = numberIn(ends[0]);
    const std::optional<std::uint64_t> last = numberIn(ends[1]);
    if (ends[0].empty() && last)
        return Range{size - std::min(size, *last), size};
    if (first && ends[1].empty())
        return Range{*first, size};
    if (first && last && *first <= *last)
        return Range{*first, *last < size ? *last + 1 : size};
    return std::nullopt;
}

} // namespace

FilePart partOf(int file, const Incoming& request) {
    const auto [ordinary, number, size, changed] = os::stampOf(file);
    const std::string version = fmt::format("\"{:x}-{:x}-{:x}\"", number, size, changed);
    Headers headers{{"Accept-Ranges", "bytes"}, {"ETag", version}};
    const std::optional<Range> range = readRange(request.range, size);
    if (!range || (!request.ifRange.empty() && request.ifRange != version))
        return {200, 0, size, headers};
    if (range->begin >= range->end)
        return {416, 0, size, {{"Content-Range", fmt::format("bytes */{}", size)}}};
    headers.emplace_back("Content-Range",
                         fmt::format("bytes {}-{}/{}", range->begin, range->end - 1, size));
    return {206, range->begin, range->end - range->begin, headers};
}

} // namespace stillframe::server::http
