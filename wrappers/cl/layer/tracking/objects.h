// What the wrapper knows of the program's objects. Any thread. An entry outlives its last release
// until its handle is used again, because a query can bring back an object that others hold.
#pragma once

#include "wrappers/cl/layer/hooks/call.h"
#include "wrappers/cl/protocol/dispatch.h"

#include <map>
#include <memory>
#include <mutex>
#include <unordered_map>

namespace stillframe::cl {

class PendingCommands;

struct Queue {
    std::uint32_t number = 0;
    cl_device_id device = nullptr;
    cl_context context = nullptr;
    std::atomic<bool> profilingHidden = false; // we turned it on, and the program must not notice
    bool countsLocalMemory = true;
    std::vector<Word> givenProperties;
    std::shared_ptr<PendingCommands> pending; // null if its commands cannot be timed
};

struct Memory {
    Kind kind = Kind::Buffer;
    std::uint64_t number = 0;
    Word handle = 0; // for SVM, its address
    cl_context context = nullptr;
    cl_mem_flags flags = 0;
    std::uint64_t size = 0;
    std::shared_ptr<Memory> parent; // of a sub-buffer, or of an image that lies in a buffer
    std::uint64_t offset = 0;       // in the parent
    std::optional<ImageShape> image;
    // Under objects.mutex.
    int references = 1;
    std::vector<Range> initialised;            // kept by the outermost parent
    std::vector<KernelParameter> readOnlyUses; // likewise

    std::string name() const; // such as "buffer:3"
    // Both need objects.mutex.
    void markInitialised(std::uint64_t start, std::uint64_t length);
    void markInitialised() { markInitialised(0, size); }
};

// What a program was compiled from.
struct Compilation {
    std::shared_ptr<const std::string> source;
    std::string options;
    std::string folder; // the working folder then
    std::map<std::string, std::shared_ptr<const std::string>> headers;
};

struct Program {
    std::string name;
    std::string origin;
    std::shared_ptr<const std::string> source;
    // Under objects.mutex.
    std::vector<Compilation> compilations;
    std::map<cl_device_id, std::string> compilerReports;
};

// Shared by all kernels of one name.
struct KernelName {
    std::string text;
    std::atomic<std::uint64_t> dispatches = 0;
};

struct KernelArgument {
    Argument value;
    std::shared_ptr<Memory> memory;
};

// OpenCL lets only one thread at a time set its arguments.
struct Kernel {
    KernelName* name = nullptr;
    cl_program programHandle = nullptr;
    std::shared_ptr<Program> program;
    // Under objects.mutex.
    std::vector<KernelArgument> arguments;
    std::vector<Word> indirectPointers; // CL_KERNEL_EXEC_INFO_SVM_PTRS
    std::vector<std::pair<cl_device_id, std::uint32_t>> methods;
    // What the driver last said, for that device and that value of localArgumentsSet.
    std::pair<cl_device_id, std::uint64_t> localBytesOf;
    std::uint64_t localBytes = 0;
};

// Of any kernel. Only such an argument changes the local memory that one needs.
inline std::atomic<std::uint64_t> localArgumentsSet;

template <class T>
class Table {
public:
    // Both need objects.mutex. Null if there is none.
    std::shared_ptr<T> find(Word handle) const {
        const auto found = m_entries.find(handle);
        return found == m_entries.end() ? nullptr : found->second;
    }
    void put(Word handle, std::shared_ptr<T> entry) { m_entries[handle] = std::move(entry); }
    const auto& entries() const { return m_entries; }

private:
    std::unordered_map<Word, std::shared_ptr<T>> m_entries;
};

struct Objects {
    std::mutex mutex;      // never held over a call that can reach a callback
    std::mutex freeingSvm; // held while we read the program's memory; taken before `mutex`
    Table<Queue> queues;
    Table<Memory> memory;
    Table<Program> programs;
    Table<Kernel> kernels;
    Table<SamplerState> samplers;
    std::map<Word, std::shared_ptr<Memory>> svm; // only the live ones
    std::map<std::string, KernelName> kernelNames;

    // These take the lock.
    template <class T>
    std::shared_ptr<T> find(Table<T> Objects::*table, Word handle) {
        const std::lock_guard lock(mutex);
        return (this->*table).find(handle);
    }
    template <class T>
    void put(Table<T> Objects::*table, Word handle, const std::shared_ptr<T>& entry) {
        const std::lock_guard lock(mutex);
        (this->*table).put(handle, entry);
    }

    // Needs the lock. Null if the address is in no SVM allocation.
    std::shared_ptr<Memory> svmAround(Word address) const;
};

// Never destroyed: the program's last calls come after our destructors would have run.
inline Objects& objects = *new Objects;

// Marks what a successful command may have written.
void noteWrites(const Call& call, const Kernel* kernel);

} // namespace stillframe::cl
