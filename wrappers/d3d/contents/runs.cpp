#include "wrappers/d3d/contents/runs.h"

namespace stillframe::d3d {

void appendRun(Bytes& runs, std::uint32_t offset, ByteView bytes) {
    appendValue(runs, offset);
    appendValue(runs, std::uint32_t(bytes.size()));
    appendBytes(runs, bytes.data(), bytes.size());
}

Bytes runsBetween(ByteView before, ByteView after) {
    constexpr std::size_t step = 64;
    const auto differs = [&](std::size_t at) {
        return before.size() != after.size() ||
               std::memcmp(&before[at], &after[at], std::min(step, after.size() - at)) != 0;
    };
    Bytes runs;
    for (std::size_t at = 0; at < after.size(); at += step) {
        const std::size_t first = at;
        while (at < after.size() && differs(at))
            at += step;
        if (at > first)
            appendRun(runs, std::uint32_t(first),
                      after.subspan(first, std::min(at, after.size()) - first));
    }
    return runs;
}

void forEachRun(ByteView runs, std::size_t size,
                const std::function<void(std::uint32_t offset, ByteView)>& visit) {
    while (!runs.empty()) {
        std::uint32_t head[2] = {};
        std::memcpy(head, runs.data(), std::min(sizeof head, runs.size()));
        const auto [offset, length] = head;
        if (sizeof head + std::uint64_t(length) > runs.size() ||
            std::uint64_t(offset) + length > size)
            throw protocol::WireError("it writes outside a resource");
        visit(offset, runs.subspan(sizeof head, length));
        runs = runs.subspan(sizeof head + length);
    }
}

} // namespace stillframe::d3d
