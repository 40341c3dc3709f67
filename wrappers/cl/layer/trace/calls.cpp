#include "wrappers/cl/layer/trace/calls.h"

#include "base/os/clock.h"
#include "base/os/safe_memory.h"
#include "wrappers/cl/layer/trace/journal.h"

namespace stillframe::cl {
namespace {

namespace journal = protocol::journal;

constexpr std::size_t mostKept = 256;

std::atomic<std::uint64_t> callBytes;

// A driver that refuses a call need not have followed its pointers.
bool fetch(const Call& call, Word address, std::uint8_t* into, std::size_t size) {
    if (call.error != CL_SUCCESS)
        return os::readMemory(fromWord<const void*>(address), {into, size});
    std::memcpy(into, fromWord<const void*>(address), size);
    return true;
}

// Properties end with a zero in place of a name.
journal::Pointee keepTerminated(const Call& call, Word address, std::size_t itemSize,
                                std::uint8_t* into) {
    const std::size_t step = itemSize == 1 ? 1 : 2 * itemSize;
    for (std::uint32_t size = 0; size < mostKept; size += step) {
        Word item = 0;
        if (!fetch(call, address + size, into + size, itemSize))
            return {};
        std::memcpy(&item, into + size, itemSize);
        if (item == 0)
            return {size + std::uint32_t(itemSize), size + std::uint32_t(itemSize)};
        if (step > itemSize &&
            !fetch(call, address + size + itemSize, into + size + itemSize, itemSize))
            return {};
    }
    return {mostKept, mostKept + 1};
}

journal::Pointee keepPointee(const Call& call, std::size_t position, std::uint8_t* into) {
    const Parameter& parameter = call.function.parameters[position];
    const Word address = call.given[position];
    const int countAt = call.function.outputCount;
    if (address == 0 || (parameter.output && call.error != CL_SUCCESS))
        return {};
    if (parameter.length == Length::Terminated)
        return keepTerminated(call, address, parameter.size, into);
    Word count = parameter.length == Length::Fixed ? parameter.count : call.given[parameter.count];
    if (parameter.output && countAt == int(position) + 1) {
        Word filled = 0;
        std::memcpy(&filled, call.get<void*>(countAt), call.function.parameters[countAt].size);
        count = std::min(count, filled);
    }
    const auto size = std::uint32_t(std::min<Word>(count, UINT32_MAX / 8) * parameter.size);
    const std::uint32_t kept = std::min<std::uint32_t>(size, mostKept);
    return fetch(call, address, into, kept) ? journal::Pointee{kept, size} : journal::Pointee{};
}

} // namespace

bool isTraced(Id id) {
    using protocol::TraceDetail;
    return config.detail == TraceDetail::AllCalls ||
           (config.detail == TraceDetail::Timeline && id != Id::clSetKernelArg);
}

void recordCall(const Call& call) {
    if (journalHeader->callsCut.load(std::memory_order_relaxed))
        return;
    std::array<std::uint8_t, 128 + maxParameters*(16 + mostKept)> record;
    std::size_t size = 0;
    const auto put = [&](protocol::ByteView bytes) {
        std::memcpy(&record[size], bytes.data(), bytes.size());
        size += bytes.size();
    };
    const std::uint64_t end = call.end != 0 ? call.end : os::realNanoseconds();
    put(bytesOf(journal::Call{static_cast<std::uint32_t>(call.id), threadId(),
                              call.start != 0 ? call.start : end, end, call.result, call.error}));
    const std::size_t count = call.function.parameterCount;
    put(bytesOf(call.given).first(count * sizeof(Word)));
    if (call.error != CL_SUCCESS)
        os::forgetReadablePages();
    for (std::size_t at = 0; at < count; ++at) {
        if (call.function.parameters[at].length != Length::None) {
            const auto pointee = keepPointee(call, at, &record[size + sizeof(journal::Pointee)]);
            put(bytesOf(pointee));
            size += pointee.kept;
        }
    }
    appendRecord(journal::RecordType::Call, {record.data(), size});
    if (callBytes.fetch_add(size, std::memory_order_relaxed) > journal::mostCallBytes)
        journalHeader->callsCut = true;
}

OpenCallMark::OpenCallMark(const Call& call) {
    noteLastFunction(call.id);
    const std::uint32_t thread = threadId();
    journal::OpenCall& slot = journalHeader->openCalls[thread % journalHeader->openCalls.size()];
    if (slot.function.load(std::memory_order_relaxed) != 0)
        return;
    m_slot = &slot;
    slot.thread = thread;
    if (call.timed) {
        slot.start = os::realNanoseconds();
        slot.words = call.given;
    }
    slot.function.store(static_cast<std::uint32_t>(call.id) + 1, std::memory_order_release);
}

OpenCallMark::~OpenCallMark() {
    if (m_slot != nullptr)
        m_slot->function.store(0, std::memory_order_release);
}

} // namespace stillframe::cl
