// SVM that is no argument of a kernel, but that pointers in its memory lead to.
#include "wrappers/cl/layer/capture/reading.h"
#include "wrappers/cl/layer/capture/snapshot.h"

#include <deque>

namespace stillframe::cl {
namespace {

// Any word may be a pointer. One that only looks like it costs no more than a needless read.
class Search {
public:
    explicit Search(const Snapshot& snapshot) {
        const std::lock_guard lock(objects.mutex);
        for (const auto& [address, memory] : objects.svm) {
            if (memory->context == snapshot.context)
                m_unreached.emplace(address + memory->size, memory);
        }
        for (const Snapshot::Place& place : snapshot.places) {
            if (place.memory->kind == Kind::Svm)
                m_unreached.erase(place.memory->handle + place.memory->size);
        }
    }

    void follow(Word pointer) {
        const auto found = m_unreached.upper_bound(pointer);
        if (found != m_unreached.end() && pointer >= found->second->handle)
            reached.push_back(std::move(m_unreached.extract(found).mapped()));
    }

    void scan(protocol::ByteView bytes) {
        for (std::size_t at = 0; !m_unreached.empty() && at + sizeof(Handle) <= bytes.size();
             at += sizeof(Handle)) {
            Handle word = 0;
            std::memcpy(&word, &bytes[at], sizeof word);
            follow(word);
        }
    }

    std::deque<std::shared_ptr<Memory>> reached; // and not yet read

private:
    std::map<Word, std::shared_ptr<Memory>> m_unreached; // by their ends
};

} // namespace

std::vector<protocol::Bytes> addReachableSvm(Snapshot& snapshot,
                                             const std::vector<protocol::ByteView>& inputs) {
    const std::lock_guard svmStays(objects.freeingSvm);
    Search search(snapshot);
    for (const Word pointer : snapshot.indirectPointers)
        search.follow(pointer);
    for (const Argument& argument : snapshot.dispatch.arguments)
        search.scan(argument.value);
    for (const protocol::ByteView bytes : inputs)
        search.scan(bytes);
    std::vector<protocol::Bytes> contents;
    for (; !search.reached.empty(); search.reached.pop_front()) {
        const Memory* memory = search.reached.front().get();
        const Range whole{0, memory->size};
        search.scan(contents.emplace_back(readNow(*memory, whole)));
        snapshot.dispatch.allocations.push_back({memory->name(),
                                                 memory->size,
                                                 (memory->flags & CL_MEM_WRITE_ONLY) == 0,
                                                 (memory->flags & CL_MEM_READ_ONLY) == 0,
                                                 {whole}});
        snapshot.setting.allocations.push_back({memory->handle});
    }
    return contents;
}

} // namespace stillframe::cl
