#include "protocol/data/steps.h"

#include <algorithm>
#include <utility>

namespace stillframe::protocol {
namespace {

void forEachRunLeft(const StepData& data, const Flattening& how, const auto& visit) {
    for (Interval part : how.parts) {
        part.end = std::min(part.end, data.size);
        if (how.columns.empty() || data.rowBytes == 0) {
            if (part.begin < part.end)
                visit(part);
            continue;
        }
        for (std::uint64_t row = part.begin; row + data.rowBytes <= part.end; row += data.rowBytes)
            for (const Interval& column : how.columns)
                if (const std::uint64_t end = std::min(column.end, data.rowBytes);
                    column.begin < end)
                    visit(Interval{row + column.begin, row + end});
    }
}

} // namespace

void checkSteps(const StepList& list) {
    const auto check = [&](StepId step) {
        if (step >= list.steps.size())
            throw WireError("a step names one that is not there");
    };
    for (const Step& step : list.steps) {
        if (step.owner != noStep)
            check(step.owner);
        std::ranges::for_each(step.needs, check);
        std::ranges::for_each(step.selectors, check);
    }
    std::ranges::for_each(list.sizes, check, &DrawSize::step);
    std::ranges::for_each(list.data, check, &StepData::step);
    std::ranges::for_each(list.shaders, check, &StepShader::step);
}

Cut withoutIdleSteps(const StepList& list) {
    Cut cut;
    for (const Step& step : list.steps)
        cut.removed.push_back(step.idle ? 1 : 0);
    return cut;
}

std::vector<bool> keptSteps(const StepList& list, const Cut& cut) {
    const auto count = StepId(list.steps.size());
    std::vector<bool> kept(count);
    std::vector<StepId> open;
    const auto keep = [&](StepId step) {
        if (!kept[step]) {
            kept[step] = true;
            open.push_back(step);
        }
    };
    // For each owner, a chain through the steps that stay with it.
    std::vector<StepId> firstOwned(count, noStep);
    std::vector<StepId> nextOwned(count, noStep);
    for (StepId at = 0; at < count; ++at) {
        const Step& step = list.steps[at];
        if (step.kind == Step::Kind::Needed || (at < cut.removed.size() && cut.removed[at] != 0))
            continue;
        if (step.owner == noStep)
            keep(at);
        else
            nextOwned[at] = std::exchange(firstOwned[step.owner], at);
    }
    while (!open.empty()) {
        const StepId at = open.back();
        open.pop_back();
        std::ranges::for_each(list.steps[at].needs, keep);
        for (StepId owned = firstOwned[at]; owned != noStep; owned = nextOwned[owned])
            keep(owned);
    }
    return kept;
}

void flatten(std::span<std::uint8_t> bytes, const StepData& data, const Flattening& how) {
    if (bytes.size() != data.size)
        throw WireError("some data has not the size that its step says");
    Bytes flat(bytes.size(), how.byte);
    if (how.texel && data.texelBytes != 0 && *how.texel + data.texelBytes <= bytes.size()) {
        std::copy_n(&bytes[*how.texel], data.texelBytes, flat.begin());
        for (std::size_t done = data.texelBytes; done < flat.size(); done *= 2)
            std::copy_n(flat.data(), std::min(done, flat.size() - done), &flat[done]);
    }
    forEachRunLeft(data, how, [&](Interval run) {
        std::copy_n(&bytes[run.begin], run.size(), &flat[run.begin]);
    });
    std::ranges::copy(flat, bytes.begin());
}

std::uint64_t bytesLeftBy(const StepData& data, const Flattening& how) {
    std::uint64_t left = 0;
    forEachRunLeft(data, how, [&](Interval run) { left += run.size(); });
    return left;
}

} // namespace stillframe::protocol
