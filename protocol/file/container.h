// The .sfc file: a versioned series of compressed, checksummed blocks (docs/capture-format.md).
// Each object is used by one thread at a time.
#pragma once

#include "protocol/data/capture_info.h"
#include "protocol/data/image.h"

#include <filesystem>
#include <memory>

namespace stillframe::protocol {

// Its message names the file, the cause and the remedy.
class ContainerError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

// Writes under a temporary name; only `finish` touches `path`.
class ContainerWriter {
public:
    // A `scratch` file is private, and is not flushed to the disk.
    explicit ContainerWriter(const std::filesystem::path& path, bool scratch = false);
    ~ContainerWriter();

    void append(BlockType type, ByteView bytes);
    void finish();

private:
    struct State;
    std::unique_ptr<State> m_state;
};

// Opening checks the version and that the file is whole; reading a block checks its checksum.
class ContainerReader {
public:
    explicit ContainerReader(const std::filesystem::path& path);
    ~ContainerReader();

    std::size_t blockCount() const;
    BlockType blockType(std::size_t index) const;
    // Reads the block as it is stored, to see that it is whole.
    void checkBlock(std::size_t index) const;
    Bytes readBlock(std::size_t index) const;

    CaptureInfo info() const;
    std::optional<Image> presentedImage() const;

private:
    struct State;
    std::unique_ptr<State> m_state;
};

} // namespace stillframe::protocol
