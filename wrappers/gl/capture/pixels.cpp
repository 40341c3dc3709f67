// Gathers an image from where the unpack state says that its rows lie.
#include "base/os/safe_memory.h"
#include "wrappers/gl/calls/sizes.h"
#include "wrappers/gl/capture/encoder.h"
#include "wrappers/gl/state/pixel_store.h"

#include <algorithm>

namespace stillframe::gl {
namespace {

struct Layout {
    std::size_t rowSize; // what is read of each row
    std::size_t rows;
    std::size_t images;
    std::size_t rowStep;
    std::size_t imageStep;
    std::size_t start;
};

std::size_t divideUp(std::size_t value, std::size_t divisor) {
    return (value + divisor - 1) / divisor;
}

void gather(const Features& features, std::uintptr_t pointer, const Layout& layout,
            std::span<std::uint8_t> into) {
    const GLuint buffer = features.since(21, 30) ? boundBuffer(GL_PIXEL_UNPACK_BUFFER) : 0;
    const auto read = [&](std::size_t offset, std::span<std::uint8_t> part) {
        if (buffer != 0)
            readBuffer(features, buffer, static_cast<GLint64>(pointer + offset), part);
        else
            os::readMemory(fromWord<const void*>(pointer + offset), part);
    };
    if (layout.rowStep == layout.rowSize &&
        (layout.images == 1 || layout.imageStep == layout.rows * layout.rowSize))
        return read(layout.start, into);
    for (std::size_t row = 0; row < layout.rows * layout.images; ++row)
        read(layout.start + row / layout.rows * layout.imageStep +
                 row % layout.rows * layout.rowStep,
             into.subspan(row * layout.rowSize, layout.rowSize));
}

// `unit` is the size of a compressed block in pixels; ones for a plain image.
Layout layoutOf(const Features& features, Arguments call, const ImageShape& shape,
                const ImageShape& unit, std::size_t alignment) {
    const auto store = [&](GLenum pname) { return std::size_t(pixelStore(features, pname)); };
    const bool solid = call.command().find(Role::Depth).has_value();
    const std::size_t length = store(GL_UNPACK_ROW_LENGTH);
    const std::size_t height = solid ? store(GL_UNPACK_IMAGE_HEIGHT) : 0;
    const std::size_t rowBits =
        divideUp(length != 0 ? length : shape.width, unit.width) * unit.pixelBits;
    Layout layout{divideUp(divideUp(shape.width, unit.width) * unit.pixelBits, 8),
                  divideUp(shape.height, unit.height), divideUp(shape.depth, unit.depth),
                  divideUp(rowBits, 8 * alignment) * alignment};
    layout.imageStep = layout.rowStep * (height != 0 ? divideUp(height, unit.height) : layout.rows);
    layout.start = store(GL_UNPACK_SKIP_PIXELS) / unit.width * unit.pixelBits / 8 +
                   store(GL_UNPACK_SKIP_ROWS) / unit.height * layout.rowStep +
                   (solid ? store(GL_UNPACK_SKIP_IMAGES) / unit.depth * layout.imageStep : 0);
    return layout;
}

// Stored with the first pixel in the top bit of a row's first byte.
void gatherBits(const Features& features, std::uintptr_t pointer, const ImageShape& shape,
                Layout layout, std::span<std::uint8_t> into) {
    const std::size_t skipped = pixelStore(features, GL_UNPACK_SKIP_PIXELS) % 8;
    const bool lowFirst = pixelStore(features, GL_UNPACK_LSB_FIRST) != 0;
    layout.rowSize = divideUp(skipped + shape.width, 8);
    Bytes raw(layout.rowSize * layout.rows * layout.images);
    gather(features, pointer, layout, raw);
    for (std::size_t row = 0; row < layout.rows * layout.images; ++row) {
        for (std::size_t x = 0; x < shape.width; ++x) {
            const std::size_t bit = skipped + x;
            if ((raw[row * layout.rowSize + bit / 8] >> (lowFirst ? bit % 8 : 7 - bit % 8) & 1) !=
                0)
                into[row * shape.rowSize() + x / 8] |= 0x80 >> x % 8;
        }
    }
}

void encodeCompressed(CallBuffer& out, const Features& features, Arguments call,
                      std::size_t index) {
    const std::span into = out.addBlock(index, inputSize(call, index).value_or(0));
    Layout layout{into.size(), 1, 1, into.size(), into.size(), 0};
    if (const std::size_t blockSize = pixelStore(features, GL_UNPACK_COMPRESSED_BLOCK_SIZE)) {
        const auto extent = [](GLenum pname) {
            return std::size_t(std::max(getInteger(pname), 1));
        };
        const ImageShape block{extent(GL_UNPACK_COMPRESSED_BLOCK_WIDTH),
                               extent(GL_UNPACK_COMPRESSED_BLOCK_HEIGHT),
                               extent(GL_UNPACK_COMPRESSED_BLOCK_DEPTH), 8 * blockSize};
        const Layout spread = layoutOf(features, call, imageShape(call), block, 1);
        if (spread.rowSize * spread.rows * spread.images == into.size())
            layout = spread;
    }
    gather(features, call.words[index], layout, into);
}

} // namespace

void encodePixels(CallBuffer& out, const Features& features, Arguments call, std::size_t index) {
    if (call.command().parameters()[index].data == Data::Compressed)
        return encodeCompressed(out, features, call, index);
    const ImageShape shape = imageShape(call);
    const std::span into = out.addBlock(index, shape.size());
    if (into.empty())
        return;
    const Layout layout = layoutOf(features, call, shape, {1, 1, 1, shape.pixelBits},
                                   std::max(pixelStore(features, GL_UNPACK_ALIGNMENT), 1));
    if (shape.pixelBits == 1)
        return gatherBits(features, call.words[index], shape, layout, into);
    gather(features, call.words[index], layout, into);
    // The one 64-bit type is two 32-bit values.
    const std::size_t valueSize = std::min<std::size_t>(typeSize(call.get(Role::Type)), 4);
    if (pixelStore(features, GL_UNPACK_SWAP_BYTES) != 0)
        for (std::size_t at = 0; at < into.size(); at += valueSize)
            std::ranges::reverse(into.subspan(at, valueSize));
}

} // namespace stillframe::gl
