// Turns the logs of batches' command buffers into a capture's calls, and finds what those use. It
// lives for one call of the program's, under the recordings' lock and the device's.
#pragma once

#include "wrappers/vk/capture/definitions.h"
#include "wrappers/vk/capture/tracking/submissions.h"

namespace stillframe::vk {

// A replay runs no query, and so is given what this wrote.
struct QueryCopy {
    Key buffer;
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
    std::shared_ptr<Object> pool;
    args::CmdCopyQueryPoolResults call{};
    // By what follows in the same submit.
    bool isOverwritten = false;
    bool isReset = false;
};

class BatchWriter : private UseFinder {
public:
    BatchWriter(const Device& device, Definitions& definitions)
        : UseFinder(definitions.catalog()), m_device(device), m_definitions(definitions) {}

    void add(const std::shared_ptr<Queue>& queue, const Batch& batch);
    // With those of their sets, and any buffer that has an address. The image that is written last
    // comes last.
    std::vector<Use> allUses();

    Output calls;
    std::uint32_t draws = 0;
    bool bindsDescriptorBuffers = false;
    std::vector<QueryCopy> queryCopies;

private:
    void add(const std::shared_ptr<CommandBuffer>& buffer);
    void noteQueryCopy(const args::CmdCopyQueryPoolResults& copy);
    void followQueryCopies(const StoredCall& call, const void* arguments, std::span<const Use> own);
    std::uint64_t value(const Member& member, std::uint64_t value) override;

    const Device& m_device;
    Definitions& m_definitions;
    std::size_t m_setsBeforeLastPicture = 0;
    const CommandBuffer* m_buffer = nullptr;
    std::vector<std::shared_ptr<Object>> m_named; // the query pools and secondaries of one call
};

} // namespace stillframe::vk
