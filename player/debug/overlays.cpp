// The picture after a draw, with marks on it.
#include "base/scope_exit.h"
#include "player/debug/clip_space.h"
#include "player/debug/questions.h"
#include "player/inspect/questions.h"
#include "player/player_loop.h"

#include <fmt/format.h>

namespace stillframe::player {
namespace {

using protocol::Image;
using protocol::Overlay;
using Marks = base::Bytes; // one for each pixel
using Wanted = Variant::Wanted;
using Rgb = std::array<std::uint8_t, 3>;

constexpr Rgb red{255, 0, 0};
constexpr Rgb green{0, 255, 0};
constexpr Rgb blue{0, 0, 255};
constexpr Rgb magenta{255, 0, 255};
constexpr Rgb yellow{255, 255, 0};
// By the number of fragments; the last stands for any more.
constexpr std::array<Rgb, 9> heat{
    {{0, 0, 0}, blue, {0, 255, 255}, green, yellow, {255, 128, 0}, red, magenta, {255, 255, 255}}};

// So that no colour of the picture can be taken for a mark.
Rgb dimmed(Rgb color) {
    return {std::uint8_t(color[0] / 2), std::uint8_t(color[1] / 2), std::uint8_t(color[2] / 2)};
}

// For a pixel of that colour, whose values add up to `total`.
Rgb markIfNotFinite(Rgb color, double total) {
    if (std::isnan(total))
        return red;
    if (std::isinf(total))
        return total > 0 ? green : blue;
    const auto grey = std::uint8_t((color[0] + color[1] + color[2]) / 6);
    return {grey, grey, grey};
}

Image pictureOfOutput(Backend& backend, DrawId draw, std::uint32_t output) {
    return output == 0 ? pictureAfter(backend, draw)
                       : readTexels(backend, {{}, draw, fmt::format("color{}", output)}).image;
}

bool isBlack(const ImageContents& contents) {
    for (const Image& image : contents.samples)
        for (std::size_t at = 0; at < image.pixelCount() * 3; ++at)
            if (channelValue(image, at / 3, at % 3) != 0)
                return false;
    return !contents.samples.empty();
}

// As it would be if the target had been black before the pass.
Image pictureOfPassAlone(Backend& backend, const protocol::GetOverlay& request) {
    const DrawList& draws = backend.draws();
    const std::array moments{draws.before(request.firstOfPass), draws.after(request.draw)};
    const base::ScopeExit restore([&] { backend.invalidate(); });
    Subresource target;
    ImageContents contents;
    backend.visit(moments, [&](const Moment& moment, View& view) {
        if (moment.position == moments[1].position) {
            contents = view.read(target, ImageAspect::Color, Reading::Resolved);
            return;
        }
        const Target chosen = view.target(
            {chooseOutput(view.attachments(), request.draw, request.output.value_or(0))});
        target = chosen.image;
        if (chosen.hasColor)
            contents = view.read(target, ImageAspect::Color, Reading::EachSample);
        std::ranges::fill(contents.stored, 0);
        for (Image& sample : contents.samples)
            std::ranges::fill(sample.pixels, 0);
        if (!contents.samples.empty())
            view.write(target, ImageAspect::Color, contents);
        if (contents.samples.empty() ||
            !isBlack(view.read(target, ImageAspect::Color, Reading::Resolved)))
            throw BadRequest(fmt::format("the target of draw {} cannot be cleared beforehand. "
                                         "Ask for overlay=only-draw.",
                                         numberOf(request.draw)));
    });
    return std::move(contents.samples.at(0));
}

class Painter {
public:
    Painter(Backend& backend, const protocol::GetOverlay& request)
        : m_backend(backend), m_request(request), m_draw(backend.draws()[request.draw]),
          m_picture(toRgba8(pictureOfOutput(backend, request.draw, request.output.value_or(0)))),
          m_target(backend.at(before(), [&](View& view) { return chooseTarget(view); })) {}

    Image paint() {
        if (m_request.overlay == Overlay::NotFinite) {
            const std::vector<double> totals = sumOutputs();
            paintEach(
                [&](std::size_t at, Rgb color) { return markIfNotFinite(color, totals[at]); });
        } else if (m_request.overlay == Overlay::Overdraw) {
            const Marks counts = overdraw();
            paintEach([&](std::size_t at, Rgb) {
                return heat.at(std::min<std::size_t>(counts[at], heat.size() - 1));
            });
        } else if (m_request.overlay == Overlay::OnlyDraw) {
            paintAlone();
        } else if (m_request.overlay == Overlay::Draw || m_request.overlay == Overlay::Wireframe) {
            const bool edges = m_request.overlay == Overlay::Wireframe;
            const Marks marks = coverage(edges);
            const Rgb mark = edges ? yellow : magenta;
            paintEach(
                [&](std::size_t at, Rgb color) { return marks[at] == 0 ? dimmed(color) : mark; });
        } else {
            paintTest(m_request.overlay == Overlay::Depth ? Test::Stencil : Test::Depth);
        }
        return std::move(m_picture);
    }

private:
    Moment before() const { return m_backend.draws().before(m_request.draw); }

    Target chooseTarget(View& view) {
        m_attachments = view.attachments();
        Target target;
        if (!imagesOf(m_attachments).empty() && view.standing() != Standing::Opaque)
            target = view.target(
                {chooseOutput(m_attachments, m_request.draw, m_request.output.value_or(0))});
        if (target.size != Size{int(m_picture.width), int(m_picture.height)})
            throw BadRequest(fmt::format(
                "draw {} cannot have an overlay: it writes no such picture, or runs while a "
                "display list is compiled. Choose another draw.",
                numberOf(m_request.draw)));
        return target;
    }

    // From the API's row to the picture's, or back.
    std::size_t turned(std::size_t row, std::size_t height) const {
        return m_backend.rowsFromBottom() ? height - 1 - row : row;
    }

    void paintEach(const std::function<Rgb(std::size_t, Rgb)>& colorOf) {
        for (std::size_t y = 0; y < m_picture.height; ++y) {
            std::uint8_t* pixel =
                &m_picture.pixels[turned(y, m_picture.height) * m_picture.width * 4];
            for (std::size_t x = 0; x < m_picture.width; ++x, pixel += 4) {
                std::ranges::copy(colorOf(y * m_picture.width + x, {pixel[0], pixel[1], pixel[2]}),
                                  pixel);
                pixel[3] = 255;
            }
        }
    }

    Variant variant(Wanted wanted, TestSet without) const {
        return {.draw = m_request.draw,
                .wanted = wanted,
                .without = without,
                .target = {m_target.output},
                .size = m_target.size};
    }

    Marks marksOf(const Variant& variant) const {
        Result result = m_draw.rasterizes() ? m_backend.runOne(variant) : Result();
        if (!result.whyNot.empty() && variant.wireframe)
            return traceEdges(m_backend, variant.draw, m_target.size);
        if (!result.whyNot.empty())
            throw BadRequest(result.whyNot);
        result.marks.resize(m_target.size.area());
        return std::move(result.marks);
    }

    // Even where it is culled, scissored or discarded.
    Marks coverage(bool edges) const {
        Variant all =
            variant(Wanted::FragmentCounts, targetTests | TestSet{Test::Culling, Test::Scissor,
                                                                  Test::Discard, Test::Alpha});
        all.wireframe = edges;
        Marks marks = marksOf(all);
        if (m_draw.rasterizes() || m_request.draw == 0 || edges)
            return marks;
        const Fill fill = m_backend.at(before(), [&](View& view) { return view.fill(all.target); });
        for (const Box& area : fill.areas) {
            const Box box = area.within(fill.scissor).within(Box::of(m_target.size));
            for (int y = box.first.y; y < box.end.y; ++y)
                for (int x = box.first.x; x < box.end.x; ++x)
                    marks[std::size_t(y) * m_target.size.width + x] = 1;
        }
        return marks;
    }

    // Squares stand for what it left alone, so that a black draw shows too.
    void paintAlone() {
        constexpr std::size_t side = 8;
        const Marks marks =
            m_draw.rasterizes() ? marksOf(variant(Wanted::PassingPixels, {})) : coverage(false);
        paintEach([&](std::size_t at, Rgb color) {
            const std::uint8_t grey =
                (at % m_picture.width / side + at / m_picture.width / side) % 2 == 0 ? 40 : 56;
            return marks[at] != 0 ? color : Rgb{grey, grey, grey};
        });
    }

    void paintTest(Test other) {
        const Marks tested = marksOf(variant(Wanted::FragmentCounts, targetTests));
        const Marks passed = m_target.depthBits + m_target.stencilBits == 0
                                 ? tested
                                 : marksOf(variant(Wanted::PassingPixels, {other}));
        paintEach([&](std::size_t at, Rgb color) {
            if (passed[at] != 0)
                return green;
            return tested[at] != 0 ? red : dimmed(color);
        });
    }

    // Of the fragments that come as far as the stencil and depth tests.
    Marks overdraw() const {
        const DrawList& draws = m_backend.draws();
        const auto count = [&](const Moment& moment, View& view) {
            reportProgress("Counting fragments", moment.draw, m_request.draw);
            if (!draws[moment.draw].rasterizes())
                return;
            const std::vector<Attachment> images = imagesOf(view.attachments());
            const auto found = std::ranges::find(images, m_target.image, &Attachment::image);
            if (found == images.end())
                return;
            Variant one = variant(Wanted::FragmentCounts, targetTests);
            one.draw = moment.draw;
            one.target.output = found->output;
            view.ask(one);
        };
        Marks total(m_target.size.area());
        for (const Result& result : m_backend.visit(draws.beforeEach(1, m_request.draw), count)) {
            if (!result.whyNot.empty())
                throw BadRequest(result.whyNot);
            std::ranges::transform(result.marks, total, total.begin(),
                                   [](int a, int b) { return std::min(a + b, 255); });
        }
        return total;
    }

    // A fixed-point target hides such values, so the draw's own output counts too.
    void addOutput(std::uint32_t output, std::vector<double>& totals) const {
        const Image stored = pictureOfOutput(m_backend, m_request.draw, output);
        Variant written = variant(Wanted::OutputValues, {});
        written.target.output = output;
        const auto values =
            m_draw.rasterizes() ? m_backend.runOne(written).values : std::vector<float>();
        const bool shaded = values.size() == stored.pixelCount() * 4;
        for (std::size_t y = 0; y < std::min(m_picture.height, stored.height); ++y)
            for (std::size_t x = 0; x < std::min(m_picture.width, stored.width); ++x)
                for (std::size_t channel = 0; channel < 4; ++channel)
                    totals[y * m_picture.width + x] +=
                        (shaded ? values[(y * stored.width + x) * 4 + channel] : 0) +
                        channelValue(stored, turned(y, stored.height) * stored.width + x, channel);
    }

    std::vector<double> sumOutputs() const {
        std::vector<double> totals(m_target.size.area());
        for (const Attachment& one : imagesOf(m_attachments))
            if (!m_request.output || one.output == m_target.output)
                addOutput(one.output, totals);
        return totals;
    }

    Backend& m_backend;
    const protocol::GetOverlay& m_request;
    const Draw& m_draw;
    Image m_picture;
    Attachments m_attachments;
    Target m_target;
};

} // namespace

Image overlayPicture(Backend& backend, const protocol::GetOverlay& request) {
    if (request.overlay == Overlay::OnlyPass)
        return pictureOfPassAlone(backend, request);
    return Painter(backend, request).paint();
}

} // namespace stillframe::player
