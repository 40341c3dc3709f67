#include "base/format.h"
#include "protocol/data/image_decoding.h"

#include <bit>
#include <cmath>
#include <gmock/gmock.h>
#include <random>

namespace stillframe::base {
namespace {

using enum Encoding;
using protocol::ImageAspect;
using protocol::PixelFormat;
using testing::DoubleNear;
using testing::ElementsAre;
using testing::Pointwise;

using Stored = std::array<std::uint8_t, 16>;

Stored stored(std::uint64_t low, std::uint64_t high = 0) {
    return std::bit_cast<Stored>(std::array{low, high});
}

double number(Encoding encoding, std::uint32_t bits, std::uint64_t word) {
    return valueOf({'R', 0, bits, encoding}, stored(word).data());
}

Vector4 texel(const Format& format, std::uint64_t word) {
    return decodeTexel(format, stored(word).data());
}

Vector4 compressed(int kind, const Stored& block, std::uint32_t at, bool isSigned = false) {
    return decodeTexel({.compression = kind, .signedBlocks = isSigned}, block.data(), at);
}

auto near(const Vector4& expected) {
    return Pointwise(DoubleNear(1e-12), expected);
}

TEST(Channel, HasTheKnownValues) {
    EXPECT_EQ(number(Unorm, 8, 51), 0.2);
    EXPECT_EQ(number(Unorm, 32, 0xFFFFFFFF), 1);
    EXPECT_EQ(number(Snorm, 8, 0x7F), 1);
    EXPECT_EQ(number(Snorm, 8, 0x81), -1);
    EXPECT_EQ(number(Snorm, 8, 0x80), -1);
    EXPECT_EQ(number(Snorm, 2, 1), 1);
    EXPECT_EQ(number(Uint, 32, 0xFFFFFFFF), 4294967295);
    EXPECT_EQ(number(Sint, 10, 0x200), -512);
    EXPECT_EQ(number(Fixed, 32, 0xFFFE8000), -1.5);
    EXPECT_EQ(number(Float, 32, 0xC0490000), -3.140625);
    EXPECT_EQ(number(Float, 64, 0x3FB999999999999A), 0.1);
    EXPECT_EQ(number(Typeless, 32, 0x3F800000), 1);
    EXPECT_EQ(number(Typeless, 8, 0xFF), 1);
}

TEST(Channel, SmallFloatsReachTheirLimits) {
    EXPECT_EQ(number(Float, 16, 0xC100), -2.5);
    EXPECT_EQ(number(Float, 16, 0x7BFF), 65504);
    EXPECT_EQ(number(Float, 16, 0x0001), 0x1p-24);
    EXPECT_EQ(number(Float, 16, 0xFC00), -INFINITY);
    EXPECT_TRUE(std::isnan(number(Float, 16, 0x7E00)));
    EXPECT_TRUE(std::signbit(number(Float, 16, 0x8000)));
    EXPECT_EQ(number(Float, 11, 0x7BF), 65024);
    EXPECT_EQ(number(Float, 10, 0x3DF), 64512);
}

TEST(Channel, AnIntegerComesBackFromAnyPlaceAmongNoise) {
    std::mt19937_64 random(1); // NOLINT(cert-*): the same cases each time
    for (int trial = 0; trial < 10'000; ++trial) {
        const auto bits = std::uint32_t(1 + random() % 32);
        const auto shift = std::uint32_t(random() % (129 - bits));
        const std::int64_t range = std::int64_t(1) << bits;
        const auto value = std::int64_t(random() % range);
        Stored bytes = stored(random(), random());
        for (std::uint32_t bit = 0; bit < bits; ++bit) {
            std::uint8_t& byte = bytes[(shift + bit) / 8];
            const std::uint32_t place = (shift + bit) % 8;
            byte = (byte & ~(1 << place)) | (value >> bit & 1) << place;
        }
        SCOPED_TRACE(testing::Message() << bits << " bits at " << shift);
        ASSERT_EQ(valueOf({'R', shift, bits, Uint}, bytes.data()), value);
        ASSERT_EQ(valueOf({'R', shift, bits, Sint}, bytes.data()),
                  value < range / 2 ? value : value - range);
        ASSERT_EQ(valueOf({'R', shift, bits, Unorm}, bytes.data()), double(value) / (range - 1));
    }
}

TEST(Channel, AHalfIsTheFloatWithTheSameFields) {
    for (std::uint32_t half = 0; half < 0x7C00; ++half) // the exponents' biases are 112 apart
        ASSERT_EQ(number(Float, 16, half), std::bit_cast<float>(half << 13) * 0x1p112) << half;
}

TEST(Texel, ChannelsGoToTheirPlacesAndTheRestIsFilledUp) {
    EXPECT_THAT(texel(packedFormat("BGR", Unorm, {5, 6, 5}), 0xF800), ElementsAre(1, 0, 0, 1));
    EXPECT_THAT(texel(packedFormat("BGRX", Uint, {8}), 0x04030201), ElementsAre(3, 2, 1, 1));
    EXPECT_THAT(texel(packedFormat("LA", Uint, {4}), 0x97), ElementsAre(7, 7, 7, 9));
    EXPECT_THAT(texel(packedFormat("RGBA", Sint, {10, 10, 10, 2}), 0x802003FF),
                ElementsAre(-1, 0, 2, -2));
    EXPECT_THAT(texel(packedFormat("RGB", Float, {11, 11, 10}), 0x702003C0),
                ElementsAre(1, 2, 0.5, 1));
    EXPECT_THAT(texel(packedFormat("RGBE", Uint, {9, 9, 9, 5}), 256 | 128 << 9 | 16U << 27),
                ElementsAre(1, 0.5, 0, 1));
}

// Each block's texels have the indices 0, 1, 2 and so on.
TEST(Blocks, MixTheirColours) {
    constexpr std::uint64_t redToBlue = 0xE4'001F'F800;
    constexpr std::uint64_t blueToRed = 0xE4'F800'001F;
    EXPECT_THAT(compressed(1, stored(redToBlue), 1), near({0, 0, 1, 1}));
    EXPECT_THAT(compressed(1, stored(redToBlue), 2), near({2 / 3.0, 0, 1 / 3.0, 1}));
    EXPECT_THAT(compressed(1, stored(blueToRed), 2), near({0.5, 0, 0.5, 1}));
    EXPECT_THAT(compressed(1, stored(blueToRed), 3), near({0, 0, 0, 0}));
    EXPECT_THAT(compressed(2, stored(0x3000, blueToRed), 3), near({2 / 3.0, 0, 1 / 3.0, 0.2}));
    EXPECT_THAT(compressed(3, stored(0x33, redToBlue), 0), near({1, 0, 0, 0.2}));
}

TEST(Blocks, MixTheirSingleChannels) {
    constexpr std::uint64_t indices = 076543210ULL << 16;
    const Stored fallingAndRising = stored(indices | 0x00FF, indices | 0xFF00);
    EXPECT_THAT(compressed(4, fallingAndRising, 2), near({6 / 7.0, 0, 0, 1}));
    EXPECT_THAT(compressed(5, fallingAndRising, 5), near({3 / 7.0, 0.8, 0, 1}));
    EXPECT_THAT(compressed(5, fallingAndRising, 6), near({2 / 7.0, 0, 0, 1}));
    EXPECT_THAT(compressed(5, fallingAndRising, 7), near({1 / 7.0, 1, 0, 1}));
    EXPECT_THAT(compressed(4, stored(indices | 0x7F00), 6, true), near({-1, 0, 0, 1}));
}

TEST(Format, CountsWholeBlocksAndKnowsWhatItCannotDecode) {
    const Format blocks{.blockBytes = 8, .blockWidth = 4, .blockHeight = 4, .compression = 1};
    EXPECT_EQ(blocks.extent(5, 9, 2).bytes(), 2 * 3 * 2 * 8);
    EXPECT_EQ(packedFormat("RGB", Float, {32}).extent(UINT32_MAX, 1, 1).rowBytes,
              12ULL * UINT32_MAX);
    EXPECT_TRUE(blocks.decodable());
    EXPECT_FALSE(Format().decodable());
    EXPECT_FALSE(packedFormat("P", Uint, {8}).decodable());
    EXPECT_THROW(protocol::decodeImage({}, nullptr, 1, 1, ImageAspect::Color), std::runtime_error);
}

TEST(Image, HoldsWhatItsTexelsDecodeTo) {
    std::mt19937_64 random(2); // NOLINT(cert-*): the same cases each time
    for (const auto& [format, kept] :
         {std::pair(packedFormat("BGRX", Unorm, {8}), PixelFormat::Rgba8),
          {packedFormat("LA", Unorm, {8}), PixelFormat::Rgba8},
          {packedFormat("BGR", Unorm, {5, 6, 5}), PixelFormat::RgbaFloat},
          {packedFormat("RG", Sint, {16}), PixelFormat::RgbaInt},
          {packedFormat("R", Uint, {32}), PixelFormat::RgbaUint}}) {
        const Stored bytes = stored(random(), random());
        const auto image = protocol::decodeImage(format, bytes.data(), 2, 2, ImageAspect::Color);
        EXPECT_EQ(image.format, kept);
        for (std::size_t at = 0; at < 16; ++at)
            EXPECT_NEAR(channelValue(image, at / 4, at % 4),
                        decodeTexel(format, &bytes[at / 4 * format.blockBytes])[at % 4], 1e-7);
    }
}

TEST(Image, ALargeOneHoldsWhatItsTexelsDecodeTo) {
    constexpr std::uint32_t side = 256;
    std::mt19937 random(3); // NOLINT(cert-*): the same cases each time
    Bytes bytes(16UL * side * side);
    std::ranges::generate(bytes, [&] { return std::uint8_t(random()); });
    for (const Format& format :
         {packedFormat("RGBA", Float, {16}), packedFormat("GR", Snorm, {16}),
          packedFormat("RGB", Float, {32}), packedFormat("D", Unorm, {16})}) {
        const bool isDepth = format.find('D') != nullptr;
        const auto image = protocol::decodeImage(format, bytes.data(), side, side,
                                                 isDepth ? ImageAspect::Depth : ImageAspect::Color);
        for (std::size_t pixel = 0; pixel < image.pixelCount(); pixel += 97) {
            const std::uint8_t* texel = &bytes[pixel * format.blockBytes];
            const double depth = valueOf(format.channels[0], texel);
            const Vector4 wanted =
                isDepth ? Vector4{depth, depth, depth, 1} : decodeTexel(format, texel);
            for (std::size_t at = 0; at < 4; ++at) {
                const double value = channelValue(image, pixel, at);
                ASSERT_TRUE(std::isnan(wanted[at]) ? std::isnan(value) : value == float(wanted[at]))
                    << pixel;
            }
        }
    }
}

TEST(Image, TakesDepthAndStencilApart) {
    const Format format{.blockBytes = 4, .channels = {{'D', 0, 24, Unorm}, {'S', 24, 8, Uint}}};
    const auto read = [&](ImageAspect aspect) {
        return channelValue(protocol::decodeImage(format, stored(0x2AFFFFFF).data(), 1, 1, aspect),
                            0, 0);
    };
    EXPECT_EQ(read(ImageAspect::Depth), 1);
    EXPECT_EQ(read(ImageAspect::Stencil), 42);
}

} // namespace
} // namespace stillframe::base
