#include "player/fragment_rules.h"

#include <cmath>

namespace stillframe::player {
namespace {

using protocol::Fate;

bool passes(Comparison comparison, double incoming, double stored, double tolerance = 0) {
    Comparison outcome = incoming < stored ? Comparison::Less : Comparison::Greater;
    if (std::abs(incoming - stored) <= tolerance)
        outcome = Comparison::Equal;
    return (int(comparison) & int(outcome)) != 0;
}

int operate(StencilOperation operation, int stored, int reference) {
    switch (operation) {
    case StencilOperation::Zero:
        return 0;
    case StencilOperation::Replace:
        return reference;
    case StencilOperation::Increment:
        return std::min(stored + 1, 255);
    case StencilOperation::Decrement:
        return std::max(stored - 1, 0);
    case StencilOperation::IncrementAndWrap:
        return stored + 1;
    case StencilOperation::DecrementAndWrap:
        return stored - 1;
    case StencilOperation::Invert:
        return ~stored;
    default:
        return stored;
    }
}

} // namespace

Fate DepthStencilRules::run(const protocol::Fragment& fragment, protocol::PixelValue& stored,
                            std::optional<bool> passesDepth) const {
    const StencilFace& face = faces.at(fragment.frontFacing.value_or(true) ? 0 : 1);
    const auto stencil = int(stored.stencil.value_or(0));
    double depth = fragment.output.depth.value_or(0);
    if (depthSteps != 0)
        depth = std::round(depth * depthSteps) / depthSteps;
    // A 32-bit integer depth reads back as a float, which cannot tell its last steps apart.
    const double tolerance = depthSteps == 0 ? 0 : std::max(0.5 / depthSteps, 1.5e-7);
    std::pair outcome{Fate::Passed, face.onPass};
    if (testsStencil &&
        !passes(face.comparison, face.reference & face.readMask, stencil & face.readMask))
        outcome = {Fate::Stencil, face.onFail};
    else if (testsDepth &&
             !passesDepth.value_or(passes(comparison, depth, stored.depth.value_or(1), tolerance)))
        outcome = {Fate::Depth, face.onDepthFail};
    if (testsStencil)
        stored.stencil = (stencil & ~face.writeMask) |
                         (operate(outcome.second, stencil, face.reference) & face.writeMask & 0xFF);
    if (outcome.first == Fate::Passed && testsDepth && writesDepth)
        stored.depth = depth;
    return outcome.first;
}

bool DepthStencilRules::marksStencilOnFailure() const {
    return testsStencil && std::ranges::any_of(faces, [](const StencilFace& face) {
               return face.writeMask != 0 && (face.onFail != StencilOperation::Keep ||
                                              face.onDepthFail != StencilOperation::Keep);
           });
}

} // namespace stillframe::player
