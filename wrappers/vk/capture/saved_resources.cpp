#include "wrappers/vk/capture/saved_resources.h"

#include "wrappers/inject/clock.h"

namespace stillframe::vk {
namespace {

constexpr std::uint64_t chunkBytes = ChunkHashes::chunkBytes;
constexpr std::size_t longestWrite = 1 << 20;

// The part of a resource that the program can write just now.
std::pair<std::uint64_t, std::uint64_t> mappedPartOf(const Resource& resource) {
    const Memory* memory = resource.memory.get();
    if (memory == nullptr || memory->mapped == nullptr || !resource.alive)
        return {};
    const auto within = [&](std::uint64_t place) {
        return std::clamp(place, resource.offset, resource.offset + resource.size) -
               resource.offset;
    };
    return {within(memory->mappedOffset), within(memory->mappedOffset + memory->mappedSize)};
}

bool isBuffer(const Resource& resource) {
    return resource.key.kind == VK_OBJECT_TYPE_BUFFER;
}

} // namespace

void SavedResources::compare(Saved& saved, std::uint64_t from, std::uint64_t size, bool record) {
    const Resource& buffer = *saved.resource;
    const auto [first, last] = mappedPartOf(buffer);
    if (first == last)
        return;
    saved.hashes.all.resize((buffer.size + chunkBytes - 1) / chunkBytes);
    const std::uint8_t* mapped =
        buffer.memory->mapped + (buffer.offset + first - buffer.memory->mappedOffset);
    const std::uint64_t end = std::min(last, from + std::min(size, buffer.size));
    Bytes run;
    std::uint64_t runStart = 0;
    const auto endRun = [&] {
        if (run.empty())
            return;
        writeCall(m_out, args::SfWriteBuffer{handleOf<VkBuffer>(buffer.key.number), runStart,
                                             std::uint32_t(run.size()), run.data()});
        run.clear();
        m_added();
    };
    for (std::uint64_t chunk = std::max(first, from) / chunkBytes; chunk * chunkBytes < end;
         ++chunk) {
        const std::uint64_t start = std::max(chunk * chunkBytes, first);
        const ByteView bytes(mapped + (start - first),
                             std::min((chunk + 1) * chunkBytes, last) - start);
        const std::uint64_t hash = digestOf(bytes);
        if (std::exchange(saved.hashes.all[chunk], hash) == hash || !record) {
            endRun();
            continue;
        }
        // Another thread may be writing: the hash must be of what is stored.
        runStart = run.empty() ? start : runStart;
        run.insert(run.end(), bytes.begin(), bytes.end());
        saved.hashes.all[chunk] = digestOf(ByteView(run).last(bytes.size()));
        if (run.size() >= longestWrite)
            endRun();
    }
    endRun();
}

std::uint64_t SavedResources::hashOfTexels(Reader& reader, Image& image) {
    std::uint64_t hash = 0;
    reader.read(image, [&](const Contents& part) { hash = digestOf(part.bytes, hash); });
    return hash;
}

void SavedResources::load(Reader& reader, Saved& saved) {
    const inject::ClockFreeze freeze;
    Resource& resource = *saved.resource;
    args::SfLoad call{.firstBlock = m_blocks, .whole = VK_TRUE};
    std::uint64_t hash = 0;
    const auto send = [&](const Contents& part) {
        hash = isBuffer(resource) || !Reader::isOfHost(static_cast<Image&>(resource))
                   ? 0
                   : digestOf(part.bytes, hash);
        m_take.send(Block::contents, protocol::encode(part));
        ++m_blocks;
    };
    std::string why;
    if (isBuffer(resource)) {
        call.buffer = handleOf<VkBuffer>(resource.key.number);
        // First, so that a write in between shows as a change.
        reader.drain();
        compare(saved, 0, resource.size, false);
        why = reader.read(static_cast<Buffer&>(resource), 0, resource.size, send);
        if (!why.empty() &&
            mappedPartOf(resource) == std::pair<std::uint64_t, std::uint64_t>(0, resource.size)) {
            saved.hashes.all.clear();
            return compare(saved, 0, resource.size, true);
        }
    } else {
        call.image = handleOf<VkImage>(resource.key.number);
        call.whole = Reader::isWhollyDefined(static_cast<Image&>(resource));
        why = reader.read(static_cast<Image&>(resource), send);
        saved.hostTexels = hash;
        saved.hostCopies = static_cast<Image&>(resource).hostCopies;
    }
    call.blockCount = m_blocks - call.firstBlock;
    call.whyMissing = why.empty() ? nullptr : why.c_str();
    writeCall(m_out, call);
}

void SavedResources::bringUpToDate(Reader& reader, const std::shared_ptr<Resource>& resource) {
    if (!resource->alive)
        return;
    const auto [entry, isNew] = m_saved.try_emplace(resource->key, Saved{resource});
    Saved& saved = entry->second;
    const Memory* memory = resource->memory.get();
    if (isNew && memory != nullptr && (memory->flags & VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT) != 0)
        m_inMemory.emplace(memory, &saved);
    if (isNew)
        return load(reader, saved);
    if (saved.awaitsGpu)
        return;
    if (isBuffer(*resource))
        return compare(saved, 0, resource->size, true);
    auto& image = static_cast<Image&>(*resource);
    if (image.hostCopies != saved.hostCopies ||
        (Reader::isOfHost(image) &&
         (std::exchange(saved.wasUnmapped, false) || memory->mapped != nullptr) &&
         hashOfTexels(reader, image) != saved.hostTexels))
        load(reader, saved);
}

void SavedResources::expectWrite(const Use& use) {
    if (const auto saved = m_saved.find(use.resource); saved != m_saved.end()) {
        saved->second.written = saved->second.awaitsGpu = true;
        m_expected.push_back(use);
    }
}

void SavedResources::acceptWrites(Reader& reader) {
    const auto range = [](const Use& use) { return std::tie(use.resource, use.offset, use.size); };
    std::ranges::sort(m_expected, {}, range);
    const auto same = [&](const Use& a, const Use& b) { return range(a) == range(b); };
    m_expected.erase(std::unique(m_expected.begin(), m_expected.end(), same), m_expected.end());
    for (const Use& use : std::exchange(m_expected, {})) {
        Saved& saved = m_saved.at(use.resource);
        Resource& resource = *saved.resource;
        saved.awaitsGpu = false;
        if (isBuffer(resource))
            compare(saved, use.offset, use.size, false);
        else if (resource.alive && Reader::isOfHost(static_cast<Image&>(resource)))
            saved.hostTexels = hashOfTexels(reader, static_cast<Image&>(resource));
    }
}

void SavedResources::afterMapping(Reader& reader, const Memory& memory) {
    for (auto [entry, end] = m_inMemory.equal_range(&memory); entry != end; ++entry) {
        reader.drain();
        if (isBuffer(*entry->second->resource))
            compare(*entry->second, 0, VK_WHOLE_SIZE, false);
    }
}

void SavedResources::beforeUnmapping(const Memory& memory) {
    for (auto [entry, end] = m_inMemory.equal_range(&memory); entry != end; ++entry) {
        entry->second->wasUnmapped = true;
        if (isBuffer(*entry->second->resource))
            compare(*entry->second, 0, VK_WHOLE_SIZE, true);
    }
}

void SavedResources::writeDigests(Reader& reader) {
    for (auto& [key, saved] : m_saved) {
        Resource& resource = *saved.resource;
        if (!std::exchange(saved.written, false) || !resource.alive || saved.awaitsGpu)
            continue;
        const auto [first, last] = mappedPartOf(resource);
        if (!isBuffer(resource)) {
            auto& image = static_cast<Image&>(resource);
            // The program may have written the one since, and the window owns the other.
            if (!Reader::isOfHost(image) && image.hostCopies == saved.hostCopies &&
                !image.ofSwapchain)
                reader.digest(image, [&](const Piece& at, std::uint64_t digest) {
                    writeCall(m_out, args::SfDigest{handleOf<VkImage>(resource.key.number),
                                                    {},
                                                    at.aspect,
                                                    at.mip,
                                                    at.layer,
                                                    digest});
                });
            continue;
        }
        // The hashes are of what the last submit left, whatever the program has written since.
        // But imported pages hold other things of the program's, and ours, at any time.
        std::optional<std::uint64_t> digest;
        if (resource.memory && resource.memory->imported)
            continue;
        if (first == last)
            digest = reader.digest(static_cast<Buffer&>(resource));
        else if (last - first == resource.size)
            digest = saved.hashes.digest();
        if (digest)
            writeCall(m_out,
                      args::SfDigest{.buffer = handleOf<VkBuffer>(key.number), .digest = *digest});
    }
}

} // namespace stillframe::vk
