// The contents of the buffers and images that a take uses: saved when each is first used, and again
// where the program has written its memory. Used under the recordings' lock and the device's.
#pragma once

#include "wrappers/inject/take.h"
#include "wrappers/vk/calls/uses.h"
#include "wrappers/vk/capture/reader.h"

namespace stillframe::vk {

class SavedResources {
public:
    // The calls that it adds to `out` bring a replay up to date. `added` is told after each.
    SavedResources(inject::Take& take, Output& out, std::function<void()> added)
        : m_take(take), m_out(out), m_added(std::move(added)) {}

    // Before work that uses it is submitted.
    void bringUpToDate(Reader& reader, const std::shared_ptr<Resource>& resource);
    // What the GPU will write, or will do so once it has a semaphore, is none of the program's.
    void expectWrite(const Use& use);
    void acceptWrites(Reader& reader);

    void afterMapping(Reader& reader, const Memory& memory);
    void beforeUnmapping(const Memory& memory);

    // Of all that the GPU may have written since the last time.
    void writeDigests(Reader& reader);

private:
    struct Saved {
        std::shared_ptr<Resource> resource;
        ChunkHashes hashes;           // of a buffer, as far as it has been mapped
        std::uint64_t hostTexels = 0; // a hash of an image that the program can write
        bool wasUnmapped = false;     // since then
        std::uint32_t hostCopies = 0; // of an image, when it was loaded
        bool awaitsGpu = false;
        bool written = false;
    };

    void load(Reader& reader, Saved& saved);
    void compare(Saved& saved, std::uint64_t from, std::uint64_t size, bool record);
    static std::uint64_t hashOfTexels(Reader& reader, Image& image);

    inject::Take& m_take;
    Output& m_out;
    std::function<void()> m_added;
    std::map<Key, Saved> m_saved;
    std::multimap<const Memory*, Saved*> m_inMemory; // that the program can map
    std::vector<Use> m_expected;
    std::uint32_t m_blocks = 0;
};

} // namespace stillframe::vk
