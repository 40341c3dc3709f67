#include "server/analysis/flicker.h"

#include <algorithm>
#include <cstdlib>
#include <functional>

namespace stillframe::server::analysis {
namespace {

using Difference = FlickerWatch::Difference;
using protocol::Image;

constexpr std::size_t tiles = FlickerWatch::tilesAcross;
constexpr std::size_t fewestUsual = 16;

// What a screen shows.
Image opaqueColors(Image picture) {
    if (picture.format != protocol::PixelFormat::Rgba8)
        picture = protocol::toRgba8(picture);
    for (std::size_t alpha = 3; alpha < picture.pixels.size(); alpha += 4)
        picture.pixels[alpha] = 0;
    return picture;
}

Difference differenceOf(const Image& a, const Image& b) {
    Difference difference{};
    for (std::size_t y = 0; y < a.height; ++y) {
        const std::uint8_t* inA = &a.pixels[y * a.width * 4];
        const std::uint8_t* inB = &b.pixels[y * a.width * 4];
        for (std::size_t tile = 0; tile < tiles; ++tile) {
            const std::size_t end = (tile + 1) * a.width / tiles * 4;
            int sum = 0;
            for (std::size_t at = tile * a.width / tiles * 4; at < end; ++at)
                sum += std::abs(inA[at] - inB[at]);
            difference[y * tiles / a.height * tiles + tile] += sum;
        }
    }
    return difference;
}

// A square of tiles.
struct Part {
    std::size_t x = 0;
    std::size_t y = 0;
    std::size_t side = tiles;

    std::int64_t sumOf(const Difference& difference) const {
        std::int64_t sum = 0;
        for (std::size_t row = y; row < y + side; ++row)
            for (std::size_t column = x; column < x + side; ++column)
                sum += difference[row * tiles + column];
        return sum;
    }

    std::int64_t sumAround(const Difference& difference) const {
        const std::size_t reach = std::max<std::size_t>(side, 2);
        std::int64_t sum = 0;
        for (std::size_t row = y - std::min(y, reach); row < std::min(y + side + reach, tiles);
             ++row)
            for (std::size_t column = x - std::min(x, reach);
                 column < std::min(x + side + reach, tiles); ++column)
                sum += difference[row * tiles + column];
        return sum;
    }
};

} // namespace

bool FlickerWatch::add(Image picture) {
    if (!m_pictures.empty() &&
        (picture.width != m_pictures.back().width || picture.height != m_pictures.back().height))
        *this = {};
    if (picture.pixelCount() == 0)
        return false;
    const Image& newest = m_pictures.emplace_back(opaqueColors(std::move(picture)));
    // As much as a patch that the eye would catch.
    constexpr std::int64_t visibleStep = 3 * std::int64_t{24};
    const auto least =
        std::int64_t(std::max<std::size_t>(newest.pixelCount() / 5000, 16)) * visibleStep;
    if (m_pictures.size() > 1)
        m_steps.push_back({differenceOf(newest, m_pictures[m_pictures.size() - 2]),
                           differenceOf(newest, m_pictures.front())});
    if (m_pictures.size() > 2)
        m_pictures.pop_front();
    if (m_steps.size() < 3)
        return false;
    const bool flickers = judge(least);
    m_steps.pop_front();
    return flickers;
}

// A quick thing is in each part for one picture only. But it does that all the time, and is still
// somewhere in the next picture, whereas what flickers has `vanished` from the whole.
bool FlickerWatch::hasUnusualPart(const Excess& excess, std::int64_t least,
                                  std::int64_t vanished) const {
    if (m_usual.size() < fewestUsual)
        return false;
    const auto usual = [&](const auto& measure) {
        return std::invoke(measure, *std::ranges::max_element(m_usual, {}, measure));
    };
    const std::int64_t inOddestPart = usual(&Excess::most);
    const std::int64_t added = excess.inAllTiles - usual(&Excess::inAllTiles);
    for (std::size_t part = 0; part < excess.inParts.size(); ++part) {
        const std::int64_t here = excess.inParts[part];
        if (here > std::max({least, excess.most / 4, excess.motionAround[part] / 2}) &&
            vanished > here / 2 && (here > 4 * inOddestPart || added > here / 2) &&
            here > 4 * usual([part](const Excess& one) { return one.inParts[part]; }))
            return true;
    }
    return false;
}

bool FlickerWatch::judge(std::int64_t least) {
    constexpr std::size_t mostUsual = 120;
    const Steps& before = m_steps[0];
    const Steps& suspect = m_steps[1];
    const Steps& after = m_steps[2];
    // Where a motion turns back, the neighbours are alike too; but its step is only the usual one.
    const auto excessIn = [&](const Part& part) {
        const std::int64_t usualStep = std::min(part.sumOf(before.one), part.sumOf(suspect.two));
        return std::min(part.sumOf(suspect.one), part.sumOf(after.one)) -
               std::max(2 * part.sumOf(after.two), 3 * usualStep);
    };

    // Motion elsewhere hides a small fault from the sums of the whole picture.
    Excess excess;
    for (const std::size_t side : {1, 2, 4, 8})
        for (std::size_t y = 0; y + side <= tiles; y += (side + 1) / 2)
            for (std::size_t x = 0; x + side <= tiles; x += (side + 1) / 2) {
                const std::int64_t here = std::max<std::int64_t>(excessIn({x, y, side}), 0);
                excess.inParts.push_back(here);
                excess.motionAround.push_back(here > least ? Part{x, y, side}.sumAround(after.two)
                                                           : 0);
                excess.most = std::max(excess.most, here);
                excess.inAllTiles += side == 1 ? here : 0;
            }
    const bool inPart =
        hasUnusualPart(excess, least, Part().sumOf(suspect.two) - Part().sumOf(after.two));
    m_usual.push_back(std::move(excess));
    // The first could not be judged. A flicker among them would make each later one seem usual.
    if (m_usual.size() == 2 * fewestUsual)
        std::copy(m_usual.begin() + fewestUsual, m_usual.end(), m_usual.begin());
    if (m_usual.size() > mostUsual)
        m_usual.pop_front();
    return inPart || excessIn({}) > least;
}

} // namespace stillframe::server::analysis
