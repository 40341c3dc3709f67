// Scenes that a program for each API draws alike, for tests/e2e/test_known_answers.py. Places are
// pixels from the top left of 128 by 128, depths run from 0 to 1, and clockwise triangles face
// front.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <utility>
#include <vector>

namespace portable {

struct Vertex {
    float x, y, depth; // x and y in clip space
    std::array<std::uint8_t, 4> shade;
};

// Its first triangle is the top left half.
struct Quad {
    float left, top, right, bottom, depth;
    std::array<std::uint8_t, 4> shade{255, 255, 255, 255};
};

// A draw's colour is its shade times the constant `tint`, and is discarded if its alpha is 0. It
// culls what faces back, and tests depth by "less".
struct Step {
    enum Kind { Draw, ClearColor, ClearDepth }; // to black; to depth 1 and stencil 0

    std::vector<Quad> quads;
    std::array<float, 4> tint{1, 1, 1, 1};
    Kind kind = Draw;
    bool scissored = false;  // to 8 by 8 at 16, 16
    bool stencilled = false; // passes where the stencil is 1
    bool adds = false;
    bool masked = false;
    std::vector<float> lifts{0}; // each instance's, which is added to the depth
    unsigned stride = sizeof(Vertex);
    std::uint16_t lastIndex = 0; // in place of its own

    std::vector<Vertex> vertices() const {
        std::vector<Vertex> all;
        for (const Quad& quad : quads)
            for (const float y : {quad.top, quad.bottom})
                for (const float x : {quad.left, quad.right})
                    all.push_back({x / 64 - 1, 1 - y / 64, quad.depth, quad.shade});
        return all;
    }

    std::vector<std::uint16_t> indices() const {
        std::vector<std::uint16_t> all;
        for (std::size_t quad = 0; quad < quads.size(); ++quad)
            for (const int corner : {0, 1, 2, 2, 1, 3})
                all.push_back(std::uint16_t(quad * 4 + corner));
        if (lastIndex != 0)
            all.back() = lastIndex;
        return all;
    }
};

inline std::vector<Step> fates() {
    const Quad nearer{16, 16, 80, 80, 0.25};
    return {{{{16, 16, 80, 80, 0.5}}, {1, 0, 0, 1}},  // 3
            {{{16, 16, 80, 80, 0.75}}, {0, 1, 0, 1}}, // 4 lies behind it
            {{{80, 16, 16, 80, 0.25}}},               // 5 faces back
            {.quads = {nearer}, .scissored = true},   // 6
            {.quads = {nearer}, .stencilled = true},  // 7
            {{nearer}, {1, 1, 1, 0}},                 // 8 is discarded
            {.quads = {{32, 32, 48, 48, 0.25, {0, 51, 0, 255}},
                       {28, 28, 44, 44, 0.75, {0, 0, 255, 255}},
                       {32, 32, 48, 48, 0.125, {0, 51, 102, 255}}},
             .adds = true},                                       // 9
            {{{-64, 16, -8, 80, 0.25}}},                          // 10 lies left of the view
            {.quads = {{96, 96, 104, 104, 0.5}}, .masked = true}, // 11
            {{{96, 16, 112, 32, 1.5}}},                           // 12 lies beyond the far plane
            {{{96, 0, 112, 8, 0.5}}, {NAN, 1, 1, 1}}};            // 13
}

inline std::vector<Step> layers() {
    Step pile;
    for (int layer = 0; layer < 300; ++layer)
        pile.quads.push_back({96, 96, 104, 104, 1 - float(layer + 1) / 512});
    return {{.quads = {{16, 16, 48, 48, 0.5}, {0, 0, 32, 32, 0.625}}, .lifts = {0, -0.25}}, // 3
            {{{64, 0, 128, 64, 0.125}}, {0, 0, 1, 1}},                                      // 4
            {.kind = Step::ClearDepth},                                                     // 5
            {{{64, 0, 128, 64, 0.875}}, {0, 1, 0, 1}},                                      // 6
            pile};                                                                          // 7
}

inline std::vector<Step> misuses() {
    const Quad quad{16, 16, 80, 80, 0.5};
    return {{{quad}}, {.quads = {quad}, .stride = 12}, {.quads = {quad}, .lastIndex = 4}};
}

// Draws 1 and 2 of each are the clears.
inline std::vector<Step> stepsOf(const auto& hasOption) {
    const std::pair<const char*, std::vector<Step>> scenes[] = {
        {"--fates", fates()}, {"--layers", layers()}, {"--misuses", misuses()}};
    std::vector<Step> steps{{.kind = Step::ClearColor}, {.kind = Step::ClearDepth}};
    for (const auto& [option, more] : scenes)
        if (hasOption(option))
            steps.insert(steps.end(), more.begin(), more.end());
    return steps;
}

} // namespace portable
