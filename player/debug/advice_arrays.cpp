#include "player/debug/advice.h"

#include <fmt/format.h>

namespace stillframe::player {
namespace {

using Severity = Finding::Severity;

std::int64_t firstByte(const ArrayUse& array) {
    return array.offset + array.firstElement * array.stride;
}

std::int64_t endByte(const ArrayUse& array) {
    return array.offset + array.lastElement * array.stride + array.size;
}

bool advances(const ArrayUse& array) {
    return array.stride != 0 && array.lastElement > array.firstElement;
}

bool shareBuffer(const ArrayUse& one, const ArrayUse& other) {
    return !one.buffer.empty() && one.buffer == other.buffer &&
           one.instanceStep == other.instanceStep;
}

// Whether `later` reads bytes that `earlier` reads for another vertex.
bool runsInto(const ArrayUse& earlier, const ArrayUse& later) {
    const std::int64_t apart = later.offset - earlier.offset;
    if (!shareBuffer(earlier, later) || !advances(earlier) || !advances(later) || apart <= 0 ||
        firstByte(later) >= endByte(earlier) || firstByte(earlier) >= endByte(later))
        return false;
    const std::int64_t stride = earlier.stride;
    if (stride != later.stride)
        return stride == earlier.size && apart >= stride;
    const std::int64_t within = apart % stride;
    return apart + later.size > stride && (within < earlier.size || within + later.size > stride);
}

// Lines and ribbons read one array at several offsets, to get each vertex's neighbours. That
// differs from a wrong stride only by the buffer, which then holds just the wider vertices.
bool readsNeighbours(const ArrayUse& earlier, const ArrayUse& later,
                     const std::vector<ArrayUse>& all) {
    if (earlier.purpose != later.purpose || earlier.stride != later.stride)
        return false;
    std::int64_t begin = earlier.offset;
    std::int64_t end = begin;
    for (const ArrayUse& array : all) {
        if (shareBuffer(array, earlier)) {
            begin = std::min(begin, array.offset);
            end = std::max(end, array.offset + array.size);
        }
    }
    return earlier.format == later.format &&
           (later.offset - earlier.offset) % earlier.stride == 0 &&
           earlier.bufferSize - begin != (earlier.lastElement + 1) * (end - begin);
}

// Empty if it is long enough.
std::string faultOfStride(const ArrayUse& earlier, const std::vector<ArrayUse>& all) {
    if (advances(earlier) && earlier.stride < earlier.size)
        return fmt::format("{} takes {} bytes, but its stride is {}.", earlier.name, earlier.size,
                           earlier.stride);
    for (const ArrayUse& later : all)
        if (runsInto(earlier, later) && !readsNeighbours(earlier, later, all))
            return fmt::format("In {}, {} and {} span {} bytes, but the stride is {}, so one reads "
                               "the other's data of another vertex.",
                               earlier.buffer, earlier.name, later.name,
                               later.offset + later.size - earlier.offset, earlier.stride);
    return {};
}

} // namespace

void adviseOnArrays(Findings& out, DrawId draw, const Examination& facts) {
    const Severity outside = facts.zeroOutsideBuffers ? Severity::Warning : Severity::Error;
    for (const IndexUse& part : facts.indices)
        if (part.count > 0 && part.endByte > part.bufferSize)
            return out.push_back(
                {draw, outside, "index-out-of-range", "indices",
                 fmt::format("Its {} indices of {} end at byte {}, but {} has only {} bytes. Check "
                             "the count, which is in indices, and the type.",
                             part.count, part.type, part.endByte, part.buffer, part.bufferSize),
                 part.buffer});
    for (const ArrayUse& array : facts.arrays) {
        if (array.buffer.empty() || (endByte(array) <= array.bufferSize && array.firstElement >= 0))
            continue;
        const std::int64_t room = array.bufferSize - array.offset - array.size;
        out.push_back(
            {draw,
             outside,
             "index-out-of-range",
             "vertices",
             fmt::format("It reads element {} of {}, but {} holds only {} at that offset and "
                         "stride. Mesh.xml shows what each vertex gets.",
                         array.firstElement < 0 ? array.firstElement : array.lastElement,
                         array.name, array.buffer,
                         room < 0 ? 0 : room / std::max<std::int64_t>(array.stride, 1) + 1),
             array.buffer,
             false,
             {{array.name, "resource"}}});
    }
    for (const ArrayUse& array : facts.arrays)
        if (const std::string fault = faultOfStride(array, facts.arrays); !fault.empty())
            return out.push_back({draw,
                                  Severity::Warning,
                                  "short-stride",
                                  "",
                                  fault + " The stride is in bytes, and must span all of a vertex.",
                                  array.buffer,
                                  false,
                                  {{array.name, "stride"}}});
}

} // namespace stillframe::player
