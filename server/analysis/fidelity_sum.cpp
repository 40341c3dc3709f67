#include "server/analysis/fidelity_sum.h"

#include <algorithm>

namespace stillframe::server::analysis {

using protocol::Fidelity;

void takeWorse(Fidelity& into, const Fidelity& other) {
    if (into.differingPixels)
        into.differingPixels = std::max(into.differingPixels, other.differingPixels);
    for (const auto list :
         {&Fidelity::warnings, &Fidelity::differingResources, &Fidelity::missingResources})
        for (const std::string& text : other.*list)
            if (std::ranges::count(into.*list, text) == 0)
                (into.*list).push_back(text);
}

Fidelity sumOf(std::span<const Fidelity> frames) {
    Fidelity sum = frames.front();
    for (const Fidelity& frame : frames.subspan(1)) {
        std::optional<std::uint64_t> differing = sum.differingPixels;
        if (frame.differingPixels)
            differing = differing.value_or(0) + *frame.differingPixels;
        takeWorse(sum, frame);
        sum.differingPixels = differing;
        sum.totalPixels += frame.totalPixels;
        sum.checkedResources += frame.checkedResources;
        sum.frame = 0;
        sum.withoutColor |= frame.withoutColor;
    }
    return sum;
}

} // namespace stillframe::server::analysis
