// Puts the replay's own descriptors and group handles in place of the program's, for as long as
// they are read. Each function needs a command stream that is cut. The player's thread.
#pragma once

#include "wrappers/vk/replay/objects.h"

namespace stillframe::vk {

class TablePatches {
public:
    TablePatches(const CaptureFile& file, const Tables& tables, const Gpu& gpu, Objects& objects,
                 OwnWork& work)
        : m_file(file), m_tables(tables), m_gpu(gpu), m_objects(objects), m_work(work) {}

    // Unless it does, `apply` reads the buffers, and so waits for the GPU.
    bool knows(std::size_t position) const { return m_patches.contains(position); }
    void apply(std::size_t position);
    bool anyApplied() const { return !m_applied.empty(); }
    void undo();

    // By binding and element, the position of each one's sfDescriptor.
    using Found = std::map<std::pair<std::uint32_t, std::uint32_t>, std::size_t>;
    // What that set held when it was last applied up to that position.
    const Found& descriptorsIn(const Table& set, std::size_t position) const;

private:
    struct Patch {
        Key buffer;
        std::uint64_t offset = 0;
        Bytes before;
        Bytes after;
    };
    // Of one buffer.
    struct Stretch {
        std::uint64_t begin = UINT64_MAX;
        std::uint64_t end = 0;
        Bytes bytes;
    };
    struct Slots {
        std::uint64_t offset = 0;
        std::uint64_t stride = 0;
        std::uint32_t count = 0;
        std::vector<VkDescriptorType> types;
        std::uint32_t binding = 0;
    };
    struct Layout {
        std::uint64_t size = 0;
        std::vector<Slots> bindings;
    };
    using Replace = std::function<void(std::uint64_t offset, ByteView bytes)>;

    std::vector<Patch> find(std::size_t position);
    std::vector<Table> directTablesAt(std::size_t position);
    Bytes read(Key buffer, std::uint64_t offset, std::uint64_t size);
    const Layout& layoutOf(std::uint64_t number);
    std::size_t sizeOf(VkDescriptorType type) const;
    const Bytes& ownDescriptor(std::size_t position);
    void findDescriptors(const Table& table, ByteView bytes, std::size_t position,
                         const Replace& replace);
    void findGroups(const Table& table, ByteView bytes, const Replace& replace);

    const CaptureFile& m_file;
    const Tables& m_tables;
    const Gpu& m_gpu;
    Objects& m_objects;
    OwnWork& m_work;
    std::map<std::size_t, std::vector<Patch>> m_patches;
    std::map<std::uint64_t, Layout> m_layouts;
    std::map<std::size_t, Bytes> m_descriptors;
    // By a set's address and layout, and then by the position.
    std::map<std::pair<std::uint64_t, std::uint64_t>, std::map<std::size_t, Found>> m_found;
    std::vector<std::size_t> m_applied; // in their order
};

} // namespace stillframe::vk
