// The part of the search that makes smaller what must stay: draws, buffers and textures.
#include "server/reports/search.h"

#include <algorithm>

namespace stillframe::server::reports {
namespace {

using protocol::Flattening;
using protocol::Interval;
using protocol::StepData;

// Data that is needed in more places than this is needed all over.
constexpr std::size_t mostPlaces = 6;
constexpr std::uint64_t smallestWorthCutting = 1024;

// The fewest of `count` items in a row for which `holds`, by two binary searches.
void narrow(std::uint64_t count, bool startsAnywhere, const std::function<bool(Interval)>& holds) {
    Interval best{0, count};
    // Most often any one will do.
    if (count > 1 && holds({0, 1}))
        return;
    for (std::uint64_t tooFew = 1; best.end > tooFew + 1;) {
        const std::uint64_t end = (tooFew + best.end) / 2;
        (holds({0, end}) ? best.end : tooFew) = end;
    }
    if (!startsAnywhere || best.end < 2 || holds({best.end - 1, best.end}))
        return;
    for (std::uint64_t tooLate = best.end - 1; tooLate > best.begin + 1;) {
        const std::uint64_t begin = (best.begin + tooLate) / 2;
        (holds({begin, best.end}) ? best.begin : tooLate) = begin;
    }
}

std::vector<Interval> without(const std::vector<Interval>& all, Interval gone) {
    std::vector<Interval> rest;
    for (const Interval one : all)
        for (const Interval part : {Interval{one.begin, std::min(one.end, gone.begin)},
                                    Interval{std::max(one.begin, gone.end), one.end}})
            if (part.begin < part.end)
                rest.push_back(part);
    return rest;
}

Flattening flatOf(const StepData& data) {
    Flattening flat{data.step};
    if (data.texelBytes != 0)
        flat.texel =
            (data.size / 2 + data.rowBytes / 2) % data.size / data.texelBytes * data.texelBytes;
    return flat;
}

} // namespace

void Search::narrowDraws() {
    for (const protocol::DrawSize& size : m_list.sizes) {
        if (!m_kept[size.step])
            continue;
        protocol::Narrowing best{size.step, {0, size.elements}, {0, size.instances}};
        const auto tryWith = [&](Interval protocol::Narrowing::*part, Interval some) {
            protocol::Narrowing next = best;
            next.*part = some;
            protocol::Cut cut = m_cut;
            std::erase_if(cut.narrowings, [&](const auto& one) { return one.step == size.step; });
            cut.narrowings.push_back(next);
            const bool holds = accept(cut);
            best = holds ? next : best;
            return holds;
        };
        narrow(size.instances, size.instancesStartAnywhere,
               [&](Interval some) { return tryWith(&protocol::Narrowing::instances, some); });
        const std::uint64_t stride = std::max(size.topology.stride, 1U);
        const std::uint64_t extra = std::min(size.topology.extra, size.elements);
        narrow((size.elements - extra + stride - 1) / stride, size.topology.startsAnywhere,
               [&](Interval some) {
                   return tryWith(
                       &protocol::Narrowing::elements,
                       {some.begin * stride,
                        std::min<std::uint64_t>(some.end * stride + extra, size.elements)});
               });
    }
}

bool Search::tryFlattening(const std::vector<Flattening>& changes) {
    std::set<protocol::StepId> changed;
    for (const Flattening& one : changes)
        changed.insert(one.step);
    protocol::Cut cut = m_cut;
    std::erase_if(cut.flattenings, [&](const auto& one) { return changed.contains(one.step); });
    cut.flattenings.insert(cut.flattenings.end(), changes.begin(), changes.end());
    return accept(cut);
}

void Search::flattenTargets() {
    std::vector<Flattening> all;
    for (const StepData& data : m_list.data)
        if (m_kept[data.step] && data.isOfTarget)
            all.push_back({.step = data.step, .byte = m_leads.startByte});
    bisect(all.size(), [&](Interval some) {
        return tryFlattening({all.data() + some.begin, all.data() + some.end});
    });
}

void Search::flattenData() {
    std::vector<const StepData*> all;
    for (const StepData& data : m_list.data)
        if (m_kept[data.step] && data.size != 0 && !data.staysWhole &&
            std::ranges::count(m_cut.flattenings, data.step, &Flattening::step) == 0)
            all.push_back(&data);
    std::ranges::stable_sort(all, {}, &StepData::size);
    std::vector<Interval> needed = bisect(all.size(), [&](Interval some) {
        std::vector<Flattening> flat;
        for (const StepData* data : std::span(all).subspan(some.begin, some.size()))
            flat.push_back(flatOf(*data));
        return tryFlattening(flat);
    });
    std::ranges::reverse(needed);
    for (const Interval one : needed)
        if (all[one.begin]->size > smallestWorthCutting)
            flattenInPart(*all[one.begin]);
}

void Search::flattenInPart(const StepData& data) {
    Flattening best = flatOf(data);
    best.parts = {{0, data.size}};
    const auto cutAlong = [&](std::vector<Interval> Flattening::*axis, std::uint64_t length,
                              std::uint64_t grain) {
        best.*axis = {{0, length}};
        const auto remove = [&](Interval some) {
            Flattening next = best;
            next.*axis = without(best.*axis, {some.begin * grain, some.end * grain});
            // All flat has been tried.
            const bool holds = !(next.*axis).empty() && tryFlattening({next});
            best = holds ? next : best;
            return holds;
        };
        bisect((length + grain - 1) / grain, remove, mostPlaces);
    };
    if (data.rowBytes == 0 || data.texelBytes == 0)
        return cutAlong(&Flattening::parts, data.size, 64);
    cutAlong(&Flattening::parts, data.size, 4 * data.rowBytes);
    cutAlong(&Flattening::columns, data.rowBytes, 4ULL * data.texelBytes);
    // The colour of the place that counts may do for all.
    const Interval rows = best.parts.front();
    const Interval columns = best.columns.front();
    tryFlattening(
        {{.step = data.step,
          .texel = rows.begin + rows.size() / data.rowBytes / 2 * data.rowBytes + columns.begin +
                   columns.size() / data.texelBytes / 2 * data.texelBytes}});
}

} // namespace stillframe::server::reports
