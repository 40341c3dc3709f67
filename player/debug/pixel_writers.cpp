// One replay finds the draws that cover the pixel. A second is needed if other draws write the
// depth that those are tested against.
#include "player/debug/pixel_writers.h"
#include <utility>

namespace stillframe::player {
namespace {

using Way = PixelWriter::Way;

// If that attachment is or holds the image, fills in the choice's layer.
bool reaches(View& view, const Attachment& attached, const Subresource& image,
             TargetChoice& choice) {
    const auto seen = view.seenThrough(image, attached.image.resource);
    if (!seen || seen->mip != attached.image.mip || seen->layer < attached.image.layer)
        return false;
    choice.layer =
        attached.layered ? std::optional(seen->layer - attached.image.layer) : std::nullopt;
    return attached.layered || seen->layer == attached.image.layer;
}

class Finder {
public:
    Finder(Backend& backend, const Subresource& image, Point at)
        : m_backend(backend), m_draws(backend.draws()), m_image(image), m_at(at) {}

    std::vector<PixelWriter> find() {
        std::map<std::size_t, std::string_view> transfers;
        std::vector<Moment> moments = m_draws.beforeEach(1, m_draws.count());
        for (const Transfer& transfer : m_backend.recording().transfers()) {
            transfers[transfer.position] = transfer.name;
            moments.push_back({transfer.position});
        }
        std::ranges::stable_sort(moments, {}, &Moment::position);
        keepCovering(m_backend.visit(moments, [&](const Moment& moment, View& view) {
            const std::size_t at = moment.position;
            if (moment.draw != 0)
                look(view, moment.draw);
            else
                addTransfer(view, 0, {.begin = at, .end = at + 1, .name = transfers[at]});
        }));
        findDepthWriters();
        std::ranges::stable_sort(m_writers, {}, [](const auto& one) { return one.calls.begin; });
        return std::move(m_writers);
    }

private:
    struct Candidate {
        PixelWriter writer;
        std::optional<std::size_t> coverage; // the place of that result
        std::optional<Subresource> depth;    // that it is tested against
    };

    void addTransfer(View& view, DrawId draw, const Draw& calls) {
        const std::optional<Destination> to = view.destination();
        const auto image = to ? view.seenThrough(m_image, to->resource) : std::nullopt;
        if (to && image)
            m_writers.push_back({.way = Way::Transfer,
                                 .draw = draw,
                                 .calls = calls,
                                 .certain = to->mip == image->mip && to->box.holds(m_at) &&
                                            image->layer >= to->firstLayer &&
                                            image->layer < to->endLayer});
    }

    void add(View& view, DrawId draw, const TargetChoice& choice,
             std::optional<Subresource> depth = {}) {
        constexpr TestSet allTests =
            targetTests | TestSet{Test::ViewClipping, Test::UserClipping, Test::Culling,
                                  Test::Discard, Test::Alpha};
        const PixelWriter writer{Way::Target, draw, m_draws[draw], choice};
        if (writer.calls.rasterizes())
            m_candidates.push_back(
                {writer, view.ask({.draw = draw, .without = allTests, .pixel = m_at}), depth});
        else if (std::ranges::any_of(view.fill(choice).areas,
                                     [&](const Box& area) { return area.holds(m_at); }))
            m_candidates.push_back({writer});
    }

    // False if the image is none of its targets.
    bool lookAtTargets(View& view, DrawId draw) {
        const auto [colors, depth] = view.attachments();
        for (const Attachment& color : colors) {
            TargetChoice choice{color.output};
            if (!reaches(view, color, m_image, choice))
                continue;
            std::optional<Subresource> tested;
            if (depth) {
                tested = depth->image;
                tested->layer += choice.layer.value_or(0);
            }
            add(view, draw, choice, tested);
            return true;
        }
        if (!depth)
            return false;
        TargetChoice choice{.depthOnly = true};
        if (!reaches(view, *depth, m_image, choice)) {
            m_otherDepths.emplace_back(draw, depth->image.resource);
            return false;
        }
        if (m_draws[draw].rasterizes() || view.writesDepthOrStencil())
            add(view, draw, choice);
        return true;
    }

    void look(View& view, DrawId draw) {
        reportProgress("Finding the draws that cover the pixel", draw, m_draws.count());
        const Standing standing = view.standing();
        if (standing == Standing::Skipped || standing == Standing::HeldBack)
            return;
        if (m_draws[draw].kind == DrawKind::ClearTexture)
            return addTransfer(view, draw, m_draws[draw]);
        if ((m_draws[draw].kind != DrawKind::Dispatch && lookAtTargets(view, draw)) ||
            standing == Standing::Opaque)
            return;
        if (std::ranges::any_of(view.storedImages(), [&](ResourceId stored) {
                return view.seenThrough(m_image, stored).has_value();
            }))
            m_writers.push_back({Way::Store, draw, m_draws[draw]});
    }

    void keepCovering(const std::vector<Result>& results) {
        for (const Candidate& one : std::exchange(m_candidates, {})) {
            if (one.coverage && results[*one.coverage].samples == 0)
                continue;
            m_writers.push_back(one.writer);
            if (!one.depth)
                continue;
            std::erase_if(m_tested, [&](const auto& known) { return known.first == *one.depth; });
            m_tested.emplace_back(*one.depth, one.writer.draw);
        }
    }

    void findDepthWriters() {
        std::vector<Moment> moments;
        m_backend.at(m_draws.end(), [&](View& view) {
            for (const auto& other : m_otherDepths)
                if (std::ranges::any_of(m_tested, [&](const auto& one) {
                        return other.first < one.second &&
                               view.seenThrough(one.first, other.second);
                    }))
                    moments.push_back(m_draws.before(other.first));
            return true;
        });
        keepCovering(m_backend.visit(moments, [&](const Moment& moment, View& view) {
            const std::optional<Attachment> depth = view.attachments().depth;
            TargetChoice choice{.depthOnly = true};
            if (depth && view.writesDepthOrStencil() &&
                std::ranges::any_of(m_tested, [&](const auto& one) {
                    return moment.draw < one.second && reaches(view, *depth, one.first, choice);
                }))
                add(view, moment.draw, choice);
        }));
    }

    Backend& m_backend;
    const DrawList& m_draws;
    Subresource m_image;
    Point m_at;
    std::vector<Candidate> m_candidates;
    std::vector<PixelWriter> m_writers;
    std::vector<std::pair<Subresource, DrawId>> m_tested; // with the last draw that is
    std::vector<std::pair<DrawId, ResourceId>> m_otherDepths;
};

} // namespace

std::vector<PixelWriter> findPixelWriters(Backend& backend, const Subresource& image, Point at) {
    return Finder(backend, image, at).find();
}

} // namespace stillframe::player
