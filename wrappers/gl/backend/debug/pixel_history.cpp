// Looks into each call that may reach the pixel, and holds what it works out against the replay.
#include "wrappers/gl/backend/debug/pixel_history.h"

#include "player/player_loop.h"
#include "wrappers/gl/backend/debug/fragments.h"
#include "wrappers/gl/backend/debug/pixel_writers.h"
#include "wrappers/gl/backend/inspect/draw_kind.h"
#include "wrappers/gl/backend/inspect/resource_ids.h"

#include <fmt/ranges.h>

namespace stillframe::gl {
namespace {

using player::BadRequest;
using protocol::Fate;
using protocol::PixelEvent;
using protocol::PixelValue;
using Way = PixelWriter::Way;

DrawTarget chooseTarget(Replayer& replayer, const protocol::GetPixelHistory& request) {
    const std::uint32_t surface = replayer.file().layout().picture.surface;
    if (request.draw == 0 && surface != 0 && request.output == 0)
        return {.image = {keyOfWindow(surface)}, .size = replayer.device().surfaceSize(surface)};
    const std::uint32_t draw = request.draw != 0 ? request.draw : replayer.file().drawCount();
    replayer.seekBefore(draw);
    return requireTarget(replayer, draw, request.output);
}

bool sameColor(const PixelValue& a, const PixelValue& b) {
    return std::ranges::equal(bytesOf(a.color), bytesOf(b.color));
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
void checkAgainstDraw(PixelEvent& event, const TracedFragments& traced, const Blending& blending,
                      const DrawTarget& target) {
    const double step = std::exp2(-std::min(target.depthBits, 22));
    const PixelValue& expected = traced.expected;
    const bool agrees =
        std::abs(expected.depth.value_or(0) - event.after.depth.value_or(0)) <= step &&
        expected.stencil == event.after.stencil &&
        (event.fate == Fate::Passed || sameColor(event.before, event.after));
    if (target.samples > 0) {
        event.warnings.emplace_back("The target is multisampled: these are the fragments at the "
                                    "pixel's centre, tested against one sample.");
    } else if (!agrees) {
        event.fragments.clear();
        event.warnings.emplace_back(
            "Taken one by one, the draw's fragments do not explain what it left, so they are not "
            "listed. A display list that changes the tests does that, as does a shader that sets "
            "the stencil reference.");
    } else if (blending.known() && (traced.complete || !blending.enabled()) &&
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

class PixelHistory {
public:
    PixelHistory(Replayer& replayer, const TargetImage& image, Point at)
        : m_replayer(replayer), m_file(replayer.file()), m_image(image), m_at(at) {}

    std::vector<PixelEvent> follow() {
        const std::vector<PixelWriter> writers = findPixelWriters(m_replayer, m_image, m_at);
        for (const PixelWriter& writer : writers) {
            player::reportProgress("Following the fragments", &writer - writers.data(),
                                   writers.size());
            const bool draws = writer.way == Way::Target || writer.way == Way::Depth;
            if (auto event = draws ? examineDraw(writer) : examineWrite(writer)) {
                addUnexplained(event->before, writer.calls.begin);
                m_events.push_back(std::move(*event));
            }
        }
        addUnexplained(valueAt(m_file.calls().size()), m_file.calls().size());
        return std::move(m_events);
    }

private:
    PixelValue valueAt(std::size_t position) {
        m_replayer.seek(position);
        return readPixel(m_replayer, m_image, m_at);
    }

    PixelEvent eventBefore(std::size_t position) const {
        return {.draw = m_file.drawAt(position),
                .when = position < m_file.draw(m_file.drawCount()).end ? PixelEvent::When::Before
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
            "display list, an EGL image or an invalidation does that.");
        m_events.push_back(std::move(event));
    }

    std::optional<PixelEvent> examineWrite(const PixelWriter& writer) {
        PixelEvent event =
            writer.draw == 0 ? eventBefore(writer.calls.begin) : PixelEvent{writer.draw};
        event.call = m_file.calls()[writer.calls.begin].command().name;
        event.before = valueAt(writer.calls.begin);
        event.after = valueAt(writer.calls.end);
        return writer.certain || !sameValue(event.before, event.after) ? std::optional(event)
                                                                       : std::nullopt;
    }

    // A replay that starts afresh may make the framebuffer anew.
    DrawTarget targetOf(const PixelWriter& writer) {
        m_replayer.seekBefore(writer.draw);
        const GLuint framebuffer = framebufferOf(m_replayer, writer.draw);
        const auto images = imagesOf(m_replayer, framebuffer);
        DrawTarget target =
            describeTarget(m_replayer, framebuffer,
                           writer.way == Way::Depth && !images.empty() ? images[0].first
                                                                       : writer.output)
                .value_or(DrawTarget());
        target.layer = writer.layer;
        if (writer.way == Way::Depth) {
            target.buffer = GL_NONE;
            target.colorFormat = 0;
        }
        return target;
    }

    // Of a clear or a copy.
    Fate fateOfFill(std::uint32_t draw) const {
        if (kindOf(callOf(m_file, draw)) == DrawKind::Clear &&
            m_replayer.device().features().since(30, 30) && glIsEnabled(GL_RASTERIZER_DISCARD))
            return Fate::Discarded;
        return scissorBox().holds(m_at) ? Fate::Passed : Fate::Scissor;
    }

    std::optional<PixelEvent> examineDraw(const PixelWriter& writer) {
        DrawTarget target = targetOf(writer);
        PixelEvent event{writer.draw, std::string(callOf(m_file, writer.draw).command().name)};
        if (m_replayer.inList()) {
            event.warnings.emplace_back("It runs while a display list is being compiled, so it is "
                                        "not known whether it covers the pixel.");
            return event;
        }
        if (target.layer.value_or(0) >= std::max(target.layers, 1))
            return std::nullopt; // a view that ends before that layer
        // Draws end at the smaller image, and what a clear does beyond it is the driver's choice.
        for (const Size size : {target.size, target.depthSize})
            if (size.area() != 0 && !Box{0, 0, size.width, size.height}.holds(m_at))
                return examineWrite(writer);
        // A view may have another format, and a depth pass has no colour or some other.
        const bool indirect = writer.way == Way::Depth || target.image.key != m_image.key;
        const Color colorBefore = indirect ? readPixel(m_replayer, m_image, m_at).color : Color();
        event.before = readPixel(m_replayer, target, m_at);
        const bool geometry = rasterizes(m_file, writer.draw);
        std::optional<Blending> blending;
        TracedFragments traced;
        if (!geometry) {
            event.fate = fateOfFill(writer.draw);
        } else if (canProbe(m_replayer.device().features())) {
            blending.emplace(m_replayer, target);
            traced = traceFragments(m_replayer, target, m_at, event);
            target = targetOf(writer);
        }
        m_replayer.seekAfter(writer.draw);
        event.after = readPixel(m_replayer, target, m_at);
        if (geometry && event.fragments.empty() && sameValue(event.before, event.after))
            return std::nullopt;
        if (!event.fragments.empty())
            event.fate = std::ranges::max(event.fragments, {}, &protocol::Fragment::fate).fate;
        if (blending)
            checkAgainstDraw(event, traced, *blending, target);
        else if (geometry)
            event.warnings.emplace_back("In this version of OpenGL ES, only the draws that change "
                                        "the pixel can be listed, without their fragments.");
        if (indirect) {
            event.before.color = colorBefore;
            event.after.color = readPixel(m_replayer, m_image, m_at).color;
        }
        return event;
    }

    Replayer& m_replayer;
    const CaptureFile& m_file;
    TargetImage m_image;
    Point m_at;
    std::vector<PixelEvent> m_events;
};

} // namespace

protocol::PixelHistory pixelHistory(Replayer& replayer, const protocol::GetPixelHistory& request) {
    DrawTarget target = chooseTarget(replayer, request);
    if (request.x >= GLuint(target.size.width) || request.y >= GLuint(target.size.height))
        throw BadRequest(
            fmt::format("there is no pixel {},{}. Give x from 0 to {}, and y from 0 to {}.",
                        request.x, request.y, target.size.width - 1, target.size.height - 1));
    if (request.layer && target.layers == 0)
        throw BadRequest("the draw's target is not layered. Leave out the layer.");
    if (request.layer >= GLuint(target.layers))
        throw BadRequest(fmt::format("the target has no layer {}. Give a number from 0 to {}.",
                                     request.layer.value_or(0), target.layers - 1));
    target.image.layer += GLint(request.layer.value_or(0));
    const Point at{GLint(request.x), target.size.height - 1 - GLint(request.y)};
    return {resourceId(replayer.file(), target.image.key),
            PixelHistory(replayer, target.image, at).follow()};
}

} // namespace stillframe::gl
