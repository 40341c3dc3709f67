// The half of Debugger that looks.
#include "player/player_loop.h"
#include "wrappers/cl/simulator/debugger.h"
#include "wrappers/cl/simulator/operators.h"

#include <fmt/core.h>

namespace stillframe::cl {
namespace {

using player::BadRequest;

constexpr std::uint64_t mostStepsBeyond = 30'000'000;

PointerNamer namerFor(const Group& group, const Item& item) {
    return [&](const Type& pointer, std::uint64_t address) {
        const std::string place =
            group.placeText(item, pointer.space, address, pointer.element->size);
        return group.regionNear(item, pointer.space, address) ? '&' + place : place;
    };
}

} // namespace

const std::vector<Declared>& Debugger::variablesAt(const Site& site) {
    const auto [entry, fresh] = m_variables.try_emplace(site.id);
    if (fresh)
        entry->second = m_machine.code().variablesAt(site);
    return entry->second;
}

Scope Debugger::scopeOf(Group& group, const Item& item, std::uint32_t frame) {
    if (item.next == nullptr)
        throw BadRequest(
            "the work-item has finished, and its variables are gone. Step back, or restart it.");
    if (frame >= item.frames.size())
        throw BadRequest(fmt::format("the stack has no frame {}. Give a number from 0 to {}.",
                                     frame, item.frames.size() - 1));
    return {group, item,
            variablesAt(frame == 0 ? *item.next : *item.frames[item.frames.size() - frame].call)};
}

std::vector<protocol::Variable> Debugger::variables(const protocol::GetVariables& request) {
    const protocol::Inspection& inspection = request.inspection;
    ItemRun& run = seek(inspection.moment);
    const Scope scope = scopeOf(run.group(), run.item(), inspection.frame);
    const PointerNamer namer = namerFor(scope.group, scope.item);
    std::vector<protocol::Variable> list;
    if (!inspection.expression.empty()) {
        listValue(list, inspection.expression, Expression(inspection.expression).evaluate(scope),
                  namer);
        return list;
    }
    for (const Declared& variable : scope.variables) {
        const Value value = valueOf(scope, variable);
        listValue(list, variable.name, value, namer);
        const Type& type = *value.type;
        if (type.kind != Type::Kind::Pointer || type.element->size == 0 || !value.isSet())
            continue;
        if (const auto first =
                scope.group.read(scope.item, *type.element, type.space, value.integer()))
            listValue(list, "[0]", *first, namer, 1);
    }
    return list;
}

std::vector<protocol::ItemValue> Debugger::acrossGroup(const protocol::GetAcrossGroup& request) {
    const protocol::Inspection& inspection = request.inspection;
    const Expression expression(inspection.expression);
    ItemRun& current = seek(inspection.moment);
    expression.checkNames(scopeOf(current.group(), current.item(), inspection.frame).variables);
    const std::uint64_t place = current.item().whereabouts();
    const std::uint64_t wantedVisit = current.earlierVisits();
    const std::uint64_t mostSteps =
        (current.item().steps + 1000) * current.group().items().size() * 2 + mostStepsBeyond;
    std::vector<protocol::ItemValue> values;
    for (const Item& item : current.group().items())
        values.push_back({item.global});
    std::vector<std::uint64_t> visits(values.size());
    std::size_t left = values.size();

    m_run.reset();
    Definedness definedness(m_machine, nullptr);
    m_machine.reset();
    const auto look = [&](Group& group, const Item& item) {
        if (item.whereabouts() != place || visits[item.position]++ != wantedVisit)
            return;
        --left;
        try {
            values[item.position].value = valueText(
                expression.evaluate(scopeOf(group, item, inspection.frame)), namerFor(group, item));
        } catch (const BadRequest& error) {
            values[item.position].value = fmt::format("<{}>", error.what());
        }
    };
    // In the order of a run of the chosen item, but none goes further than it must.
    Group group(m_machine, definedness, groupOf(m_machine.info(), inspection.moment.item));
    std::vector<Item*> order;
    for (Item& item : group.items())
        order.insert(item.global == inspection.moment.item ? order.begin() : order.end(), &item);
    for (bool stopsThere = true; left > 0 && group.steps() < mostSteps;) {
        for (Item* item : order) {
            while (item->ready() && left > 0 && group.steps() < mostSteps) {
                if (!values[item->position].value)
                    look(group, *item);
                if (stopsThere && values[item->position].value)
                    break;
                group.step(*item);
            }
        }
        // Those that are missing may come there after a barrier, for which all must go on.
        stopsThere = std::ranges::none_of(group.items(), &Item::ready);
        if (stopsThere && !group.passBarrier())
            break;
    }
    return values;
}

protocol::MemoryRows Debugger::memory(const protocol::GetKernelMemory& request) {
    ItemRun& run = seek(request.moment);
    const std::vector<Region>& regions = run.group().regions();
    const auto region = std::ranges::find(regions, request.name, &Region::name);
    if (region == regions.end()) {
        std::string names;
        for (const Region& one : regions)
            names += (names.empty() ? " Name one of: " : ", ") + one.name;
        throw BadRequest(
            fmt::format("the kernel has no memory named '{}'.{}", request.name, names));
    }
    const Type& type = *region->element;
    protocol::MemoryRows table{describe(*region)};
    if (request.first >= std::max<std::uint64_t>(table.memory.count, 1))
        throw BadRequest(fmt::format("{} has {} elements. Start at a lower one.", region->name,
                                     table.memory.count));
    const SavedDispatch& saved = m_machine.saved();
    for (std::uint64_t index = request.first;
         index < table.memory.count && table.rows.size() < request.count; ++index) {
        const std::uint64_t address = region->address + index * type.size;
        protocol::MemoryRow& row = table.rows.emplace_back();
        if (const auto now = run.group().read(run.item(), type, region->space, address))
            row.now = valueText(*now, nullptr);
        if (!region->allocation)
            continue;
        const std::size_t offset = address - m_machine.addressOf(*region->allocation);
        const auto textIn = [&](const protocol::Bytes& bytes) {
            return bytes.empty()
                       ? ""
                       : valueText({&type, {&bytes[offset], &bytes[offset] + type.size}}, nullptr);
        };
        const auto touches = [&](const Range& range) {
            return range.start < offset + type.size && offset < range.end;
        };
        row.before =
            std::ranges::any_of(saved.allocations[*region->allocation].initialised, touches)
                ? textIn(saved.inputs[*region->allocation])
                : "<uninitialised>";
        row.device = textIn(saved.outputs[*region->allocation]);
    }
    return table;
}

} // namespace stillframe::cl
