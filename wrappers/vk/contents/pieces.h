// An image's contents in pieces that fit a staging buffer, and the hashes of contents. Any thread.
#pragma once

#include "wrappers/vk/calls/formats.h"

namespace stillframe::vk {

constexpr std::uint32_t stagingBytes = 8 << 20;

// Stored in captures: never reorder. Rows of blocks, of one slice or one sample.
struct Piece {
    std::uint32_t aspect = 0;
    std::uint32_t mip = 0;
    std::uint32_t layer = 0;
    std::uint32_t slice = 0;
    std::uint32_t row = 0;
    std::uint32_t rows = 0;
    std::uint32_t offset = 0; // among the bytes that it comes with
};

// Stored in captures: never reorder. Of a buffer, or of an image.
struct Contents {
    std::uint64_t offset = 0;
    std::vector<Piece> pieces;
    Bytes bytes;
};

// Adds those of one aspect of one layer, with no offsets yet.
void addPieces(std::vector<Piece>& into, const ImageForm& form, std::uint32_t aspect,
               std::uint32_t mip, std::uint32_t layer);
std::uint64_t bytesOf(const ImageForm& form, const Piece& piece);
// The first at or after that one where a piece may start.
std::uint32_t alignedOffset(std::uint64_t offset);
// Throws WireError unless the piece lies within the image, and within that many bytes. A sample is
// copied by way of an image that has only it.
VkBufferImageCopy copyOf(const ImageForm& form, const Piece& piece, std::size_t bytes);

// Of each word of copied texels. The top byte of 24 bits of depth may hold anything.
std::uint32_t usedBitsOf(VkFormat format, std::uint32_t aspect);
void clearUnusedBits(VkFormat format, std::uint32_t aspect, std::span<std::uint8_t> texels);

// These are stored in captures.
std::uint64_t digestOf(ByteView bytes, std::uint64_t before = 0);

// A hash for each stretch of a buffer, which tells a change as well as a copy would.
struct ChunkHashes {
    static constexpr std::uint64_t chunkBytes = 256;

    // From the start of a chunk on.
    void append(ByteView bytes);
    std::uint64_t digest() const;

    std::vector<std::uint64_t> all;
};

} // namespace stillframe::vk
