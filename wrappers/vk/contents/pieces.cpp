#include "wrappers/vk/contents/pieces.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace stillframe::vk {

void addPieces(std::vector<Piece>& into, const ImageForm& form, std::uint32_t aspect,
               std::uint32_t mip, std::uint32_t layer) {
    const base::Extent extent = form.level(aspect, mip).extent();
    const auto most = std::uint32_t(std::clamp<std::uint64_t>(
        stagingBytes / std::max<std::uint64_t>(extent.rowBytes, 1), 1, extent.rows));
    for (std::uint32_t slice = 0; slice < extent.slices; ++slice)
        for (std::uint32_t row = 0; row < extent.rows; row += most)
            into.push_back({aspect, mip, layer, slice, row, std::min(most, extent.rows - row)});
}

std::uint64_t bytesOf(const ImageForm& form, const Piece& piece) {
    return form.level(piece.aspect, piece.mip).extent().rowBytes * piece.rows;
}

std::uint32_t alignedOffset(std::uint64_t offset) {
    // A multiple of 4, and of every block's size.
    constexpr std::uint64_t step = 96;
    return std::uint32_t((offset + step - 1) / step * step);
}

VkBufferImageCopy copyOf(const ImageForm& form, const Piece& piece, std::size_t bytes) {
    const Level level = form.level(piece.aspect, piece.mip);
    const base::Extent extent = level.extent();
    if (std::ranges::count(aspectsOf(form.format), piece.aspect) == 0 || extent.rowBytes == 0 ||
        piece.mip >= form.mips || piece.layer >= form.layers || piece.slice >= extent.slices ||
        piece.rows == 0 || std::uint64_t(piece.row) + piece.rows > extent.rows ||
        piece.offset != alignedOffset(piece.offset) ||
        piece.offset + extent.rowBytes * piece.rows > bytes)
        throw protocol::WireError("some texels do not fit their image");
    const std::uint32_t y = piece.row * level.format.blockHeight;
    const bool isSample = form.samples != 1;
    return {piece.offset,
            0,
            0,
            {piece.aspect, piece.mip, isSample ? 0 : piece.layer, 1},
            {0, std::int32_t(y), isSample ? 0 : std::int32_t(piece.slice)},
            {level.size.width,
             std::min(piece.rows * level.format.blockHeight, level.size.height - y), 1}};
}

std::uint32_t usedBitsOf(VkFormat format, std::uint32_t aspect) {
    const bool has24 =
        format == VK_FORMAT_D24_UNORM_S8_UINT || format == VK_FORMAT_X8_D24_UNORM_PACK32;
    return has24 && aspect == VK_IMAGE_ASPECT_DEPTH_BIT ? 0xFFFFFF : UINT32_MAX;
}

void clearUnusedBits(VkFormat format, std::uint32_t aspect, std::span<std::uint8_t> texels) {
    if (usedBitsOf(format, aspect) != UINT32_MAX)
        for (std::size_t at = 3; at < texels.size(); at += 4)
            texels[at] = 0;
}

std::uint64_t digestOf(ByteView bytes, std::uint64_t before) {
    return XXH3_64bits(bytes.data(), bytes.size()) + before * 0x100000001B3;
}

void ChunkHashes::append(ByteView bytes) {
    for (std::size_t at = 0; at < bytes.size(); at += chunkBytes)
        all.push_back(
            digestOf(bytes.subspan(at, std::min<std::size_t>(chunkBytes, bytes.size() - at))));
}

std::uint64_t ChunkHashes::digest() const {
    return digestOf({reinterpret_cast<const std::uint8_t*>(all.data()), all.size() * 8});
}

} // namespace stillframe::vk
