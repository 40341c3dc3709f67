// Looks into each call that may reach the pixel, and holds what it works out against the replay.
#include "player/debug/fragments.h"
#include "player/debug/pixel_writers.h"
#include "player/debug/questions.h"

#include <fmt/format.h>

namespace stillframe::player {
namespace {

using protocol::Fate;
using protocol::PixelEvent;
using protocol::PixelValue;

Target clearedImage(View& view) {
    const Destination to = view.destination().value_or(Destination());
    Target target{.image = {to.resource, to.mip}};
    for (const ImageLevel& level : view.shapeOf(to.resource).levels)
        if (level.mip == to.mip)
            target = {
                .image = target.image, .size = level.size, .layers = int(level.layers.size())};
    return target;
}

Target chooseTarget(Backend& backend, const protocol::GetPixelHistory& request) {
    if (const auto window = backend.window(backend.draws().findFrame(0));
        window && request.draw == 0 && request.output == 0)
        return *window;
    const DrawId draw = request.draw != 0 ? request.draw : backend.draws().count();
    return backend.at(backend.draws().before(draw), [&](View& view) {
        return backend.draws()[draw].kind == DrawKind::ClearTexture
                   ? clearedImage(view)
                   : view.target({chooseOutput(view.attachments(), draw, request.output)});
    });
}

bool sameValue(const PixelValue& a, const PixelValue& b) {
    return sameColor(a, b) && a.depth == b.depth && a.stencil == b.stencil;
}

// In the image that is followed, which has either a colour or not.
bool continues(const PixelValue& earlier, const PixelValue& later) {
    return earlier.color.empty() && later.color.empty()
               ? !earlier.depth || !later.depth || earlier.depth == later.depth
               : earlier.color.empty() || later.color.empty() || sameColor(earlier, later);
}

// The fragments' results are worked out, so the real draw must bear them out.
void checkAgainstDraw(PixelEvent& event, const TracedFragments& traced,
                      const FragmentQuestion& question) {
    const Target& target = question.target;
    const Blending& blending = question.rules.blending;
    const double step = std::exp2(-std::min(target.depthBits, 22));
    const PixelValue& expected = traced.expected;
    const bool agrees =
        std::abs(expected.depth.value_or(0) - event.after.depth.value_or(0)) <= step &&
        expected.stencil == event.after.stencil &&
        (event.fate == Fate::Passed || sameColor(event.before, event.after));
    if (target.multisampled) {
        event.warnings.emplace_back("The target is multisampled: these are the fragments at the "
                                    "pixel's centre, tested against one sample.");
    } else if (!agrees) {
        event.fragments.clear();
        event.warnings.emplace_back(
            "Taken one by one, the draw's fragments do not explain what it left, so they are not "
            "listed. A draw that changes the tests as it goes does that, as does a shader that "
            "sets the stencil reference.");
    } else if (blending.known && (traced.complete || !blending.enabled) &&
               !blending.explains(event)) {
        for (protocol::Fragment& fragment : event.fragments) {
            fragment.output.color.clear();
            fragment.secondOutput.clear();
        }
        event.warnings.emplace_back(
            "Run for this pixel alone, the shader gives colours that do not explain what the draw "
            "left, so they are not shown. It may leave this output unset, or depend on what other "
            "pixels store.");
    }
    if (!agrees &&
        (!sameColor(event.before, event.after) || event.before.depth != event.after.depth))
        event.fate = Fate::Passed;
}

// Of a clear or a copy.
Fate fateOf(const Fill& fill, Point at) {
    if (fill.discarded)
        return Fate::Discarded;
    return fill.scissor.holds(at) ? Fate::Passed : Fate::Scissor;
}

class PixelHistory {
public:
    PixelHistory(Backend& backend, const Subresource& image, Point at)
        : m_backend(backend), m_draws(backend.draws()), m_image(image), m_at(at) {}

    std::vector<PixelEvent> follow() {
        const std::vector<PixelWriter> writers = findPixelWriters(m_backend, m_image, m_at);
        for (const PixelWriter& writer : writers) {
            reportProgress("Following the fragments", &writer - writers.data(), writers.size());
            const bool draws = writer.way == PixelWriter::Way::Target;
            if (auto event = draws ? examineDraw(writer) : examineWrite(writer)) {
                addUnexplained(event->before, writer.calls.begin);
                m_events.push_back(std::move(*event));
            }
        }
        addUnexplained(valueAt(m_draws.calls), m_draws.calls);
        return std::move(m_events);
    }

private:
    // What a draw finds.
    struct Start {
        Standing standing = Standing::Runs;
        FragmentQuestion question;
        bool inside = true;    // of all its targets
        bool indirect = false; // a view may have another format, and a depth pass has no colour
        Color color;           // of the image that is followed, if it is reached indirectly
    };

    PixelValue valueAt(std::size_t position) {
        return m_backend.at({position}, [&](View& view) { return view.pixel(m_image, m_at); });
    }

    PixelEvent eventBefore(std::size_t position) const {
        return {.draw = m_draws.leadUpTo(position),
                .when = position < m_draws[m_draws.count()].end ? PixelEvent::When::Before
                                                                : PixelEvent::When::After};
    }

    void addUnexplained(const PixelValue& found, std::size_t position) {
        if (m_events.empty() || continues(m_events.back().after, found))
            return;
        PixelEvent event = eventBefore(position);
        event.before = m_events.back().after;
        event.after = found;
        event.warnings.emplace_back(
            "The pixel has changed since the event before, by no call that names its image. A "
            "display list, shared memory or an invalidation does that.");
        m_events.push_back(std::move(event));
    }

    std::optional<PixelEvent> examineWrite(const PixelWriter& writer) {
        PixelEvent event =
            writer.draw == 0 ? eventBefore(writer.calls.begin) : PixelEvent{writer.draw};
        event.call = writer.calls.name;
        event.before = valueAt(writer.calls.begin);
        event.after = valueAt(writer.calls.end);
        return writer.certain || !sameValue(event.before, event.after) ? std::optional(event)
                                                                       : std::nullopt;
    }

    Start startOf(View& view, const PixelWriter& writer, PixelEvent& event) {
        Start start{view.standing(), {m_at, writer.choice}};
        if (start.standing == Standing::Opaque)
            return start;
        const Target& target = start.question.target = view.target(writer.choice);
        for (const Size size : {target.size, target.depthSize})
            start.inside = start.inside && (size.area() == 0 || Box::of(size).holds(m_at));
        if (!start.inside || writer.choice.layer.value_or(0) >= std::max(target.layers, 1))
            return start;
        start.indirect = writer.choice.depthOnly || target.image.resource != m_image.resource;
        if (start.indirect)
            start.color = view.pixel(m_image, m_at).color;
        event.before = view.pixel(writer.choice, m_at);
        if (writer.calls.rasterizes())
            start.question.rules = view.fragmentRules(writer.choice);
        else
            event.fate = fateOf(view.fill(writer.choice), m_at);
        return start;
    }

    std::optional<PixelEvent> examineDraw(const PixelWriter& writer) {
        PixelEvent event{writer.draw, std::string(writer.calls.name)};
        const Start start = m_backend.at(m_draws.before(writer.draw),
                                         [&](View& view) { return startOf(view, writer, event); });
        if (start.standing == Standing::Opaque) {
            event.warnings.emplace_back("It runs while a display list is being compiled, so it is "
                                        "not known whether it covers the pixel.");
            return event;
        }
        const FragmentQuestion& question = start.question;
        if (writer.choice.layer.value_or(0) >= std::max(question.target.layers, 1))
            return std::nullopt; // a view that ends before that layer
        // Draws end at the smaller image, and what a clear does beyond it is the driver's choice.
        if (!start.inside)
            return examineWrite(writer);
        std::optional<TracedFragments> traced;
        if (!question.rules.whyNoFragments.empty())
            event.warnings.push_back(question.rules.whyNoFragments);
        else if (writer.calls.rasterizes())
            traced = traceFragments(m_backend, question, event);
        const Color colorAfter = m_backend.at(m_draws.after(writer.draw), [&](View& view) {
            event.after = view.pixel(writer.choice, m_at);
            return start.indirect ? view.pixel(m_image, m_at).color : event.after.color;
        });
        if (writer.calls.rasterizes() && event.fragments.empty() &&
            sameValue(event.before, event.after))
            return std::nullopt;
        if (!event.fragments.empty())
            event.fate = std::ranges::max(event.fragments, {}, &protocol::Fragment::fate).fate;
        if (traced)
            checkAgainstDraw(event, *traced, question);
        if (start.indirect)
            event.before.color = start.color;
        event.after.color = colorAfter;
        return event;
    }

    Backend& m_backend;
    const DrawList& m_draws;
    Subresource m_image;
    Point m_at;
    std::vector<PixelEvent> m_events;
};

} // namespace

protocol::PixelHistory pixelHistory(Backend& backend, const protocol::GetPixelHistory& request) {
    Target target = chooseTarget(backend, request);
    const Point at = choosePixel(backend, target.size, request.x, request.y);
    if (request.layer && target.layers == 0)
        throw BadRequest("the draw's target is not layered. Leave out the layer.");
    if (request.layer >= std::uint32_t(target.layers))
        throw BadRequest(fmt::format("the target has no layer {}. Give a number from 0 to {}.",
                                     request.layer.value_or(0), target.layers - 1));
    target.image.layer += int(request.layer.value_or(0));
    return {backend.nameOf(target.image.resource),
            PixelHistory(backend, target.image, at).follow()};
}

} // namespace stillframe::player
