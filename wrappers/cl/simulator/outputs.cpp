#include "wrappers/cl/simulator/outputs.h"

#include "player/player_loop.h"
#include "wrappers/cl/simulator/oclgrind.h"

#include <cmath>
#include <fmt/core.h>

namespace stillframe::cl {
namespace {

// The numbers within a type, which leaves out its padding.
void listNumbers(const Type& type, std::size_t offset, std::vector<Type::Member>& numbers) {
    if (type.isNumber())
        numbers.push_back({"", &type, offset});
    for (std::size_t at = 0; at < type.partCount(); ++at)
        listNumbers(*type.part(at).type, offset + type.part(at).offset, numbers);
}

Value valueAt(const Type& type, const std::uint8_t* bytes) {
    return {&type, {bytes, bytes + type.size}};
}

// `counts` says whether the number at that offset of the allocation is to be compared.
protocol::OutputComparison compareRegion(const Region& region, std::size_t start,
                                         const std::uint8_t* simulated, const std::uint8_t* device,
                                         const auto& counts) {
    const Type& element = *region.element;
    std::vector<Type::Member> numbers;
    listNumbers(element, 0, numbers);
    protocol::OutputComparison result{region.name};
    double largestDifference = 0;
    double largestValue = 0;
    for (std::uint64_t index = 0; index < region.size / element.size; ++index) {
        const std::size_t base = start + index * element.size;
        bool compared = false;
        bool differs = false;
        for (const Type::Member& number : numbers) {
            const std::size_t at = base + number.offset;
            if (!counts(at))
                continue;
            compared = true;
            if (std::memcmp(simulated + at, device + at, number.type->size) == 0)
                continue;
            const double ours = valueAt(*number.type, simulated + at).real();
            const double theirs = valueAt(*number.type, device + at).real();
            if (number.type->kind == Type::Kind::Float &&
                (ours == theirs || (std::isnan(ours) && std::isnan(theirs))))
                continue;
            differs = true;
            if (!(std::abs(ours - theirs) <= largestDifference) && !std::isnan(largestDifference))
                std::tie(largestDifference, largestValue) =
                    std::pair(std::abs(ours - theirs), theirs);
        }
        result.compared += compared;
        if (differs && result.differing++ == 0)
            result.detail =
                fmt::format("The first is {}[{}]: {} here, {} there.", region.name, index,
                            valueText(valueAt(element, simulated + base), nullptr),
                            valueText(valueAt(element, device + base), nullptr));
    }
    if (result.differing > 0)
        result.detail += fmt::format(" The largest difference is {:.3g}, from {:.6g}.",
                                     largestDifference, largestValue);
    return result;
}

} // namespace

void Outputs::written(const Access& access) {
    std::vector<Touch>& touches = m_touches[access.buffer()];
    touches.resize(access.memory.getBuffer(access.address)->size);
    std::fill_n(touches.begin() + access.offset(), access.size,
                access.atomic ? Touch::Atomic : Touch::Plain);
}

void Outputs::compare(bool allGroups, protocol::KernelReport& report) const {
    const SavedDispatch& saved = m_machine.saved();
    if (!saved.hasOutputs)
        report.notes.emplace_back("there is no output of the device's to compare with: the program "
                                  "died, or the kernel failed or did not end in time.");
    for (const Region& region : m_machine.regions()) {
        if (!region.allocation || saved.outputs[*region.allocation].empty())
            continue;
        player::reportActivity("comparing the output");
        const std::uint64_t address = m_machine.addressOf(*region.allocation);
        const auto found = m_touches.find(address >> offsetBits(Space::Global));
        const std::uint8_t* device = saved.outputs[*region.allocation].data();
        const std::uint8_t* before = saved.inputs[*region.allocation].data();
        const bool deviceWrote =
            saved.outputs[*region.allocation] != saved.inputs[*region.allocation];
        if (found == m_touches.end() && !(allGroups && deviceWrote))
            continue;
        bool skippedAtomics = false;
        const auto counts = [&](std::size_t at) {
            const Touch touch = found == m_touches.end() ? Touch::None : found->second[at];
            skippedAtomics = skippedAtomics || (touch == Touch::Atomic && !allGroups);
            return allGroups ? touch != Touch::None || device[at] != before[at]
                             : touch == Touch::Plain;
        };
        const auto result =
            compareRegion(region, region.address - address,
                          m_machine.globalMemory().getBuffer(address)->data, device, counts);
        if (result.compared > 0)
            report.outputs.push_back(result);
        if (skippedAtomics)
            report.notes.push_back("what atomics wrote to " + region.name +
                                   " is not compared, as other groups add to it.");
    }
}

} // namespace stillframe::cl
