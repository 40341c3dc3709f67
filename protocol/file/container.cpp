#include "protocol/file/container.h"

#include "base/os/file.h"
#include "protocol/file/pending_file.h"
#include "protocol/link/message.h"

#include <algorithm>
#include <array>
#include <mutex>
#include <xxhash.h>
#include <zstd.h>

namespace stillframe::protocol {
namespace {

constexpr std::array<std::uint8_t, 8> signature{0x89, 'S', 'F', 'C', '\r', '\n', 0x1a, '\n'};
constexpr std::uint32_t fileVersion = 2;
// The user waits while a capture is written. Higher levels take twice the time to save 3%.
constexpr int compressionLevel = 3;
// Zstandard's densest coding stores 128 KiB in four bytes.
constexpr std::uint64_t greatestExpansion = ZSTD_BLOCKSIZE_MAX / 4;
constexpr std::size_t mostBlocks = 1 << 22;
constexpr std::uint64_t mostPlainBytes = std::uint64_t(256) << 30;
constexpr std::uint32_t largestInfo = 64 << 20;

struct FileHeader {
    std::array<std::uint8_t, 8> start = signature;
    std::uint32_t version = fileVersion;
    std::uint32_t invertedVersion = ~fileVersion; // tells a damaged version from a newer one
};

struct BlockHeader {
    BlockType type = BlockType::End;
    std::uint32_t index = 0; // shows up blocks that were lost or swapped whole
    std::uint32_t storedBytes = 0;
    std::uint32_t plainBytes = 0;
    std::uint64_t storedChecksum = 0;
    std::uint64_t headerChecksum = 0;

    std::uint64_t computeChecksum() const {
        return XXH3_64bits(this, offsetof(BlockHeader, headerChecksum));
    }
};
static_assert(sizeof(FileHeader) == 16 && sizeof(BlockHeader) == 32);

bool isDescription(BlockType type) {
    return type == BlockType::Info || type == BlockType::Frame || type == BlockType::Checkpoint;
}

ByteView bytesOf(const auto& header) {
    return {reinterpret_cast<const std::uint8_t*>(&header), sizeof header};
}

} // namespace

ContentKey contentKeyOf(ByteView bytes) {
    const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
    return {hash.low64, hash.high64};
}

struct ContainerWriter::State {
    State(const std::filesystem::path& path, bool scratch)
        : file(path, scratch ? PendingFile::Kind::Scratch : PendingFile::Kind::Ordinary) {}

    void writeBlock(BlockType type, ByteView stored, std::size_t plainBytes) {
        BlockHeader header{type, blocks++, static_cast<std::uint32_t>(stored.size()),
                           static_cast<std::uint32_t>(plainBytes),
                           XXH3_64bits(stored.data(), stored.size())};
        header.headerChecksum = header.computeChecksum();
        file.write(bytesOf(header));
        file.write(stored);
    }

    PendingFile file;
    std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> compressor{ZSTD_createCCtx(),
                                                                    ZSTD_freeCCtx};
    Bytes compressed;
    std::uint32_t blocks = 0;
};

ContainerWriter::ContainerWriter(const std::filesystem::path& path, bool scratch)
    : m_state(std::make_unique<State>(path, scratch)) {
    m_state->file.write(bytesOf(FileHeader{}));
}

ContainerWriter::~ContainerWriter() = default;

void ContainerWriter::append(BlockType type, ByteView bytes) {
    if (type == BlockType::End || bytes.size() > maxPayloadBytes)
        throw ContainerError("a block of the capture has no type or is larger than 2047 MiB.");
    Bytes& compressed = m_state->compressed;
    compressed.resize(std::max(compressed.size(), ZSTD_compressBound(bytes.size())));
    const std::size_t size =
        ZSTD_compressCCtx(m_state->compressor.get(), compressed.data(), compressed.size(),
                          bytes.data(), bytes.size(), compressionLevel);
    if (ZSTD_isError(size))
        throw ContainerError(std::string("cannot compress the capture: ") +
                             ZSTD_getErrorName(size));
    m_state->writeBlock(type, ByteView(compressed).first(size), bytes.size());
}

void ContainerWriter::finish() {
    m_state->writeBlock(BlockType::End, {}, 0);
    m_state->file.commit();
}

struct ContainerReader::State {
    struct Block {
        BlockHeader header;
        std::uint64_t offset = 0; // of the stored bytes
    };

    [[noreturn]] void unreadable(const std::string& cause) const {
        throw ContainerError("cannot read " + name + ": " + cause + ". Check the path.");
    }
    [[noreturn]] void cut() const {
        throw ContainerError(name + " is cut short: it ends after " + std::to_string(size) +
                             " bytes, before its last block. Copy or capture it again.");
    }
    [[noreturn]] void damaged(const std::string& what) const {
        throw ContainerError(name + " is damaged: " + what + ". Copy or capture it again.");
    }

    void read(std::uint64_t offset, void* into, std::size_t bytes) const {
        const std::int64_t got = os::readAt(file.get(), offset, into, bytes);
        if (got < 0)
            unreadable(std::generic_category().message(errno));
        if (std::uint64_t(got) < bytes)
            cut();
    }

    void open() {
        file = os::openToRead(name);
        if (!file.valid())
            unreadable(std::generic_category().message(errno));
        const os::FileStamp stamp = os::stampOf(file.get());
        if (!stamp.ordinary)
            unreadable("it is not an ordinary file");
        size = stamp.size;
    }

    void checkFileHeader() const {
        FileHeader header;
        read(0, &header, std::min<std::uint64_t>(size, sizeof header));
        if (header.start != signature)
            throw ContainerError(name + " is not a Stillframe capture. Name an .sfc file.");
        if (size < sizeof header)
            cut();
        if (header.version != ~header.invertedVersion || header.version == 0)
            damaged("its version number is garbled");
        if (header.version > fileVersion)
            throw ContainerError(name + " is from a newer Stillframe: it has file version " +
                                 std::to_string(header.version) + ", and this one reads up to " +
                                 std::to_string(fileVersion) + ". Update Stillframe.");
    }

    void checkLimits(const BlockHeader& header, std::uint64_t plainBytesSoFar) const {
        const char* passed = nullptr;
        if (blocks.size() > mostBlocks)
            passed = "more than 4,194,304 blocks";
        else if (plainBytesSoFar > mostPlainBytes)
            passed = "more than 256 GiB of data";
        else if (isDescription(header.type) && header.plainBytes > largestInfo)
            passed = "a description of more than 64 MiB";
        if (passed != nullptr)
            throw ContainerError(name + " claims " + passed +
                                 ", which is past the limit. Capture a smaller frame.");
    }

    Bytes readStored(std::size_t index) const {
        const auto& [header, offset] = blocks.at(index);
        Bytes stored(header.storedBytes);
        read(offset, stored.data(), stored.size());
        if (XXH3_64bits(stored.data(), stored.size()) != header.storedChecksum)
            damaged("block " + std::to_string(index) + " fails its checksum");
        if (ZSTD_getFrameContentSize(stored.data(), stored.size()) != header.plainBytes)
            damaged("block " + std::to_string(index) + " claims an impossible size");
        return stored;
    }

    void listBlocks() {
        std::uint64_t plainBytes = 0;
        for (std::uint64_t offset = sizeof(FileHeader);;) {
            BlockHeader header;
            read(offset, &header, sizeof header);
            offset += sizeof header;
            const std::string block = "block " + std::to_string(blocks.size());
            if (header.headerChecksum != header.computeChecksum() || header.index != blocks.size())
                damaged("the header of " + block + " fails its check");
            if (header.plainBytes > maxPayloadBytes ||
                header.plainBytes > header.storedBytes * greatestExpansion)
                damaged(block + " claims an impossible size");
            checkLimits(header, plainBytes += header.plainBytes);
            if (offset + header.storedBytes > size)
                cut();
            if (header.type == BlockType::End) {
                if (offset != size)
                    damaged("bytes follow its last block");
                return;
            }
            blocks.push_back({header, offset});
            offset += header.storedBytes;
        }
    }

    Bytes readPlain(std::size_t index) const {
        const Bytes stored = readStored(index);
        Bytes plain(blocks[index].header.plainBytes);
        if (ZSTD_decompress(plain.data(), plain.size(), stored.data(), stored.size()) !=
            plain.size())
            damaged("block " + std::to_string(index) + " cannot be unpacked");
        return plain;
    }

    std::vector<std::size_t> blocksOf(BlockType type) const {
        std::vector<std::size_t> found;
        for (std::size_t index = 0; index < blocks.size(); ++index)
            if (blocks[index].header.type == type)
                found.push_back(index);
        return found;
    }

    auto decoding(const char* part, const auto& work) const {
        try {
            return work();
        } catch (const WireError& error) {
            damaged(std::string("in its ") + part + ", " + error.what());
        }
    }

    Checkpoint readCheckpoint(std::size_t index) const {
        return decoding("checkpoints", [&] { return decode<Checkpoint>(readPlain(index)); });
    }

    void narrowTo(std::size_t checkpoint) {
        const std::vector<std::size_t> all = blocksOf(BlockType::Checkpoint);
        if (checkpoint > all.size())
            damaged("a checkpoint is missing");
        const std::vector<Block> inFile = blocks;
        const std::vector<Checkpoint::Block> listed = readCheckpoint(all[checkpoint - 1]).blocks;
        blocks.clear();
        std::uint64_t plainBytes = 0;
        for (const auto& [type, index] : listed) {
            if (index >= inFile.size())
                damaged("a checkpoint lists a block that is not there");
            BlockHeader& header = blocks.emplace_back(inFile[index]).header;
            header.type = type;
            checkLimits(header, plainBytes += header.plainBytes);
        }
    }

    std::string name;
    os::Descriptor file;
    std::uint64_t size = 0;
    std::vector<Block> blocks;
    std::mutex readingFrames;
    std::vector<FrameRecord> frames;
};

ContainerReader::ContainerReader(const std::filesystem::path& path, std::size_t checkpoint)
    : m_state(std::make_unique<State>()) {
    m_state->name = path.string();
    m_state->open();
    m_state->checkFileHeader();
    m_state->listBlocks();
    if (checkpoint != 0)
        m_state->narrowTo(checkpoint);
}

ContainerReader::~ContainerReader() = default;

std::size_t ContainerReader::blockCount() const {
    return m_state->blocks.size();
}

BlockType ContainerReader::blockType(std::size_t index) const {
    return m_state->blocks.at(index).header.type;
}

void ContainerReader::checkBlock(std::size_t index) const {
    m_state->readStored(index);
}

Bytes ContainerReader::readBlock(std::size_t index) const {
    return m_state->readPlain(index);
}

CaptureInfo ContainerReader::info() const {
    const std::vector<std::size_t> all = m_state->blocksOf(BlockType::Info);
    if (all.empty())
        m_state->damaged("it has no description");
    return m_state->decoding("description",
                             [&] { return decodeCaptureInfo(readBlock(all.back())); });
}

const std::vector<FrameRecord>& ContainerReader::frames() const {
    const std::lock_guard lock(m_state->readingFrames);
    if (m_state->frames.empty())
        m_state->frames = m_state->decoding("list of frames", [&] {
            std::vector<FrameRecord> stored;
            for (const std::size_t index : m_state->blocksOf(BlockType::Frame))
                stored.push_back(decode<FrameRecord>(readBlock(index)));
            return checkedRecords(std::move(stored), info(),
                                  m_state->blocksOf(BlockType::Presented).size());
        });
    return m_state->frames;
}

std::optional<Image> ContainerReader::presentedImage(std::size_t frame) const {
    const std::optional<std::size_t> picture = pictureOfFrame(frames(), frame);
    if (!picture)
        return std::nullopt;
    const std::size_t index = m_state->blocksOf(BlockType::Presented)[*picture];
    Image image = m_state->decoding("picture", [&] { return decode<Image>(readBlock(index)); });
    if (!image.consistent())
        m_state->damaged("its picture does not have the size that it claims");
    return image;
}

std::vector<Checkpoint> ContainerReader::checkpoints() const {
    std::vector<Checkpoint> all;
    for (const std::size_t index : m_state->blocksOf(BlockType::Checkpoint)) {
        Checkpoint one = m_state->readCheckpoint(index);
        all.push_back({one.firstFrame, one.lastFrame});
    }
    return all;
}

} // namespace stillframe::protocol
