#include "wrappers/cl/layer/trace/journal.h"

#include "base/os/descriptor.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <mutex>
#include <set>
#include <sys/mman.h>
#include <sys/resource.h>

namespace stillframe::cl {
namespace {

using namespace protocol::journal;

// Only one window is mapped at a time, so the program's memory stays flat.
constexpr std::size_t windowBytes = 512U << 10;

struct Writer {
    std::mutex mutex;
    std::string path;
    std::uint8_t* window = nullptr;
    std::size_t used = windowBytes;
    std::uint64_t length = 0;
    std::array<std::uint64_t, 16> counts{};
    std::set<std::string> notes;
};

Writer& writer = *new Writer;
Header unsharedHeader;
std::array<std::atomic<std::uint64_t>, kindNames.size()> objectCounts;

// The file is opened anew each time: the program may close descriptors that it does not know.
// Room is taken beforehand, as a full disk or a size limit would later kill it with a signal.
void* mapPart(std::uint64_t offset, std::size_t size) {
    const int programsErrno = errno;
    const os::Descriptor file(::open(writer.path.c_str(), O_RDWR | O_CLOEXEC));
    int error = file.valid() ? 0 : errno;
    rlimit limit{};
    if (::getrlimit(RLIMIT_FSIZE, &limit) == 0 && offset + size > limit.rlim_cur)
        error = EFBIG;
    if (error == 0)
        error = ::posix_fallocate(file.get(), offset, size);
    void* memory = MAP_FAILED;
    if (error == 0)
        memory = ::mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, file.get(), offset);
    if (memory == MAP_FAILED)
        stopJournal(error != 0 ? error : errno);
    else
        ::madvise(memory, size, MADV_POPULATE_WRITE); // one system call for many faults
    errno = programsErrno;
    return memory == MAP_FAILED ? nullptr : memory;
}

bool write(protocol::ByteView bytes) {
    while (!bytes.empty()) {
        if (writer.used == windowBytes) {
            if (writer.window != nullptr)
                ::munmap(writer.window, windowBytes);
            writer.window =
                static_cast<std::uint8_t*>(mapPart(headerBytes + writer.length, windowBytes));
            if (writer.window == nullptr)
                return false;
            writer.used = 0;
        }
        const std::size_t size = std::min(bytes.size(), windowBytes - writer.used);
        std::memcpy(writer.window + writer.used, bytes.data(), size);
        writer.used += size;
        writer.length += size;
        bytes = bytes.subspan(size);
    }
    return true;
}

} // namespace

Orders orders;
Header* journalHeader = &unsharedHeader;

void openJournal(const std::string& path) {
    writer.path = path;
    if (void* header = mapPart(0, headerBytes))
        journalHeader = static_cast<Header*>(header);
    appendRecord(RecordType::Vocabulary, protocol::encode(vocabulary()));
    ::pthread_atfork(nullptr, nullptr, [] {
        orders.forked = true;
        journalHeader = &unsharedHeader;
    });
}

std::string besideJournal(const std::string& name) {
    return writer.path.substr(0, writer.path.rfind('/') + 1) + name;
}

void stopJournal(int error) {
    int none = 0;
    journalHeader->failure.compare_exchange_strong(none, error);
}

std::uint64_t appendRecord(RecordType type, protocol::ByteView bytes) {
    const RecordHeader header{type, static_cast<std::uint32_t>(bytes.size())};
    const std::lock_guard lock(writer.mutex);
    if (journalHeader->failure.load(std::memory_order_relaxed) == 0 && write(bytesOf(header)) &&
        write(bytes))
        journalHeader->length.store(writer.length, std::memory_order_release);
    return writer.counts[static_cast<std::size_t>(type)]++;
}

void noteOnce(const std::string& text) {
    if (const std::lock_guard lock(writer.mutex); !writer.notes.insert(text).second)
        return;
    appendRecord(RecordType::Note, protocol::encode(text));
}

std::uint64_t noteCreated(Id function, Kind kind, Word handle) {
    const Reference reference{handle,
                              ++objectCounts[static_cast<std::size_t>(kind)],
                              threadId(),
                              static_cast<std::uint16_t>(function),
                              static_cast<std::uint8_t>(kind),
                              Reference::Change::Created};
    appendRecord(RecordType::Reference, bytesOf(reference));
    return reference.number;
}

void noteReference(Id function, Word handle, Reference::Change change) {
    const Reference reference{handle, 0,     threadId(), static_cast<std::uint16_t>(function),
                              0,      change};
    appendRecord(RecordType::Reference, bytesOf(reference));
}

void describeObject(Word handle, const std::string& text, std::uint64_t bytes) {
    appendRecord(RecordType::Description, protocol::encode(Description{handle, text, bytes}));
}

std::string objectName(Kind kind, std::uint64_t number) {
    return kindNames[static_cast<std::size_t>(kind)] + (':' + std::to_string(number));
}

std::uint64_t nanoseconds() {
    static const auto read = [] {
        void* own = ::dlsym(::dlopen("libc.so.6", RTLD_LAZY | RTLD_NOLOAD), "clock_gettime");
        return own != nullptr ? reinterpret_cast<decltype(&::clock_gettime)>(own) : ::clock_gettime;
    }();
    timespec now{};
    read(CLOCK_MONOTONIC, &now);
    return now.tv_sec * std::uint64_t{1'000'000'000} + now.tv_nsec;
}

std::uint32_t threadId() {
    thread_local std::uint32_t id = 0;
    return id != 0 ? id : id = ::gettid();
}

} // namespace stillframe::cl
