// Takes away one cause of rejection after another, from the last to the first, until a sample
// passes.
#include "player/debug/advice.h"
#include "player/debug/clip_space.h"
#include "player/debug/questions.h"

#include <fmt/format.h>

namespace stillframe::player {
namespace {

std::string boxText(const Box& box) {
    return fmt::format("{}x{} at {},{}", box.size().width, box.size().height, box.first.x,
                       box.first.y);
}

struct EmptyDraw {
    Backend& backend;
    DrawId draw;
    bool depthWasCleared;
    Rasterizing state;
    Size size;
    bool marksStencil = false;

    Cause blame(const ActiveTest& one) const {
        switch (one.test) {
        case Test::Depth:
            return {"depth",
                    fmt::format("every fragment fails the depth test ({}).{}", one.setting,
                                depthWasCleared
                                    ? ""
                                    : " Nothing in the frame has cleared that depth buffer."),
                    depthWasCleared};
        case Test::Stencil:
            return {"stencil",
                    fmt::format("every fragment fails the stencil test ({}).", one.setting)};
        case Test::Alpha:
            return {"alpha", fmt::format("every fragment fails the alpha test ({}).", one.setting)};
        case Test::Discard:
            return {"discarded", "its shader discards every fragment."};
        case Test::Scissor:
            return {"scissor", fmt::format("it lies outside the scissor box, {} from the {} left.",
                                           boxText(state.scissor),
                                           backend.rowsFromBottom() ? "bottom" : "top")};
        case Test::Culling:
            return {"culled",
                    fmt::format("every polygon in view is culled ({}). Check the order of the "
                                "vertices, and whether a matrix mirrors them.",
                                one.setting)};
        case Test::UserClipping:
            return {"clipped",
                    fmt::format("clip plane {} cuts it all away.", one.plane.value_or(0))};
        default:
            return {"masked", fmt::format("{} rejects every sample.", one.setting), false};
        }
    }

    Cause findCause() const {
        std::vector<ActiveTest> tests = state.tests;
        tests.push_back({Test::Discard});
        // A stipple is quicker to rule out than a discard, which takes another shader.
        std::ranges::stable_sort(tests, std::greater(), [](const ActiveTest& one) {
            return one.test == Test::Stipple ? Test::Alpha : one.test;
        });
        Variant variant{.draw = draw};
        for (const ActiveTest& one : tests) {
            variant.without.add(one.test);
            variant.plane = one.plane;
            if (backend.runOne(variant).samples.value_or(0) != 0)
                return blame(one);
        }
        if (state.viewport.within(Box::of(size)).empty())
            return {"off-screen",
                    fmt::format("its viewport, {}, holds no pixel of the target.",
                                boxText(state.viewport)),
                    false};
        return explainByPositions(backend, draw, state);
    }
};

} // namespace

Finding explainEmptyDraw(Backend& backend, DrawId draw, bool depthWasCleared) {
    const EmptyDraw empty = backend.at(backend.draws().before(draw), [&](View& view) {
        EmptyDraw found{backend, draw, depthWasCleared, view.rasterizing()};
        if (const auto images = imagesOf(view.attachments()); !images.empty()) {
            found.size = view.target({images[0].output}).size;
            found.marksStencil =
                view.fragmentRules({images[0].output}).tests.marksStencilOnFailure();
        }
        return found;
    });
    const Cause cause = empty.findCause();
    Finding finding{draw, Finding::Severity::Note, "wrote-nothing", std::string(cause.word)};
    if (empty.state.testsEarly && cause.word == "discarded") {
        finding.text = "It writes only what its early tests do: " + cause.text;
    } else if (empty.marksStencil && (cause.word == "depth" || cause.word == "stencil")) {
        finding.text = "It writes only the stencil: " + cause.text;
    } else {
        finding.severity = Finding::Severity::Warning;
        finding.text = "It writes nothing: " + cause.text;
        finding.mayBeOrdinary = cause.mayBeOrdinary;
    }
    return finding;
}

} // namespace stillframe::player
