// A frame of flat rectangles on a small window, and the little that it takes to draw them.
#pragma once

#include "player/backend.h"

namespace stillframe::player {

constexpr Size fakeSize{4, 4};

struct Rectangle {
    Box box = Box::of(fakeSize);
    double depth = 0.5;
    Color color{1, 1, 1, 1};
    bool frontFacing = true;
    bool discarded = false; // by its shader
};

// With no rectangles, it clears to black and to depth 1.
struct FakeDraw {
    std::vector<Rectangle> rectangles;
    bool testsDepth = true;
    bool culls = false;
    bool adds = false; // blends by adding
    Box scissor;
    bool hidesBlending = false; // it adds, although its rules do not say so
    double milliseconds = 1;
};

struct FakeWindow {
    std::vector<protocol::PixelValue> pixels{fakeSize.area(), {{0, 0, 0, 0}, 1}};

    protocol::PixelValue& operator[](Point at) { return pixels.at(at.y * fakeSize.width + at.x); }

    // Calls `use` for each fragment that comes as far as the depth test.
    static void forEachFragment(const FakeDraw& draw, const Variant& variant,
                                const std::function<void(const Rectangle&, Point)>& use) {
        const bool discards =
            !variant.without.has(Test::Discard) && variant.shader == Variant::Shader::Own;
        for (const Rectangle& one : draw.rectangles) {
            if ((one.discarded && discards) ||
                (draw.culls && !one.frontFacing && !variant.without.has(Test::Culling)))
                continue;
            const bool scissors = !variant.pixel && !variant.without.has(Test::Scissor);
            const Box box =
                one.box.within(scissors ? draw.scissor : Box()).within(Box::of(fakeSize));
            for (int y = box.first.y; y < box.end.y; ++y)
                for (int x = box.first.x; x < box.end.x; ++x)
                    if (variant.pixel.value_or(Point{x, y}) == Point{x, y})
                        use(one, {x, y});
        }
    }

    bool passes(const FakeDraw& draw, const Rectangle& one, Point at) {
        return !draw.testsDepth || one.depth < (*this)[at].depth;
    }

    void run(const FakeDraw& draw) {
        if (draw.rectangles.empty())
            std::ranges::fill(pixels, protocol::PixelValue{{0, 0, 0, 1}, 1});
        forEachFragment(draw, {}, [&](const Rectangle& one, Point at) {
            if (!passes(draw, one, at))
                return;
            protocol::PixelValue& pixel = (*this)[at];
            for (std::size_t channel = 0; channel < 4; ++channel) {
                const double under = draw.adds || draw.hidesBlending ? pixel.color[channel] : 0;
                pixel.color[channel] = std::fmin(one.color[channel] + under, 1);
            }
            pixel.depth = draw.testsDepth ? one.depth : pixel.depth;
        });
    }

    protocol::Image picture(bool rowsFromBottom) {
        protocol::Image image{fakeSize.width, fakeSize.height};
        for (int row = 0; row < fakeSize.height; ++row)
            for (int x = 0; x < fakeSize.width; ++x)
                for (const double value :
                     (*this)[{x, rowsFromBottom ? fakeSize.height - 1 - row : row}].color)
                    image.pixels.push_back(std::uint8_t(std::lround(value * 255)));
        return image;
    }
};

} // namespace stillframe::player
