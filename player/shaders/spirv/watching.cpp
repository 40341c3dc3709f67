#include "player/shaders/spirv/watching.h"

#include <fmt/format.h>
#include <utility>

namespace stillframe::spirv {
namespace {

using namespace spv;
using Kind = Site::Kind;

Words floatsAmong(const tracing::Type& type, const Words& words) {
    Words floats;
    std::size_t at = 0;
    for (const tracing::Leaf& leaf : leavesOf("", type))
        for (std::size_t left = leaf.type.words(); left > 0 && at < words.size(); --left, ++at)
            if (leaf.type.kind == tracing::Type::Kind::Float)
                floats.push_back(words[at]);
    return floats;
}

// The variable or the result of that name that is in reach there, and the rest of the name.
std::pair<Id, std::string_view> findWatched(const Module& module, const Listing& listing,
                                            std::string_view name, std::size_t position) {
    const std::string_view stem = name.substr(0, name.find_first_of(".["));
    Id found = 0;
    Id outside = 0;
    bool inFunction = false;
    for (const Instruction& one : std::span(module.instructions).first(position)) {
        if (one.op == OpFunction) {
            outside = std::exchange(inFunction, true) ? outside : found;
            found = outside;
        }
        const bool isVariable = one.op == OpVariable || one.op == OpFunctionParameter;
        const bool isHere =
            !listing.isSource && one.type != 0 && &one + 1 == &module.instructions[position];
        if ((isVariable && module.nameOf(one.result) == stem) ||
            ((isVariable || isHere) && listing.labels.at(one.result) == stem))
            found = one.result;
    }
    return {found, name.substr(stem.size())};
}

} // namespace

std::vector<Site> findNotFinite(Editor& editor, const Listing& listing, const Identify& identify) {
    std::vector<Site> sites = findSites(editor.module, listing);
    const Id uint = editor.uintType();
    const Id first = editor.variable(StorageClassPrivate, uint);
    const Id report = editor.function({}, [&](const Words&) {
        const Id row = editor.load(first, uint);
        const Words numbers = identify();
        editor.when(editor.truth(OpINotEqual, {row, editor.word(0)}), [&] {
            const Id start = editor.number(OpIMul, row, editor.word(4));
            editor.when(editor.truth(OpIEqual, {editor.countUp(start), editor.word(0)}), [&] {
                for (std::uint32_t at = 0; at < numbers.size(); ++at)
                    editor.storeWord(editor.number(OpIAdd, start, editor.word(at + 1)),
                                     numbers[at]);
            });
        });
    });
    for (std::uint32_t at = 0; at < sites.size(); ++at) {
        const Site& site = sites[at];
        editor.before(site.position, [&] {
            if (site.kind == Kind::Discards)
                editor.call(report);
            if (site.loads || (site.kind != Kind::Sets && site.kind != Kind::Returns))
                return;
            const Id known = editor.load(first, uint);
            const Id isFirst = editor.truth(
                OpLogicalAnd,
                {editor.anyNotFinite(floatsAmong(site.type, wordsOfSite(editor, site))),
                 editor.truth(OpIEqual, {known, editor.word(0)})});
            editor.statement(OpStore, {first, editor.choose(isFirst, editor.word(at + 1), known)});
        });
    }
    editor.atEnd([&] { editor.call(report); });
    return sites;
}

tracing::Type addWatch(Editor& editor, const Listing& listing, const Watch& watch, Grid grid) {
    const Module& module = editor.module;
    std::optional<std::size_t> position;
    for (const Site& site : findSites(module, listing))
        if (site.place.source == watch.place.source && site.place.line == watch.place.line &&
            (site.kind == Kind::Sets || !position))
            position = site.position +
                       (module.instructions[site.position].op == OpStore && listing.isSource);
    if (!position)
        throw BadWatch(
            fmt::format("line {} sets and tests nothing. Choose a line that a trace stops at.",
                        watch.place.line));
    const auto [watched, rest] = findWatched(module, listing, watch.name, *position);
    const bool loads = watched != 0 && module[module[watched].type].op == OpTypePointer;
    tracing::Type type;
    if (watched != 0)
        type = typeOf(module, loads ? module.pointee(watched) : module[watched].type);
    const std::size_t all = type.scalars();
    const auto selectors = readSelectors(type, rest);
    std::size_t start = 0;
    std::vector<std::size_t> components{0, 1, 2, 3};
    for (const tracing::Selector& one : selectors.value_or(std::vector<tracing::Selector>())) {
        if (one.kind == tracing::Selector::Kind::Swizzle)
            components = one.components;
        for (std::size_t at = 0; at < one.index; ++at)
            start += select(type, {one.kind, at}).words();
        type = select(type, one);
    }
    if (!selectors || all > mostScalars || !type.isNumeric() || type.columns > 1 ||
        type.wordsPerScalar() > 1)
        throw BadWatch(fmt::format(
            "'{}' is no scalar or vector of 32 bits at line {}. Give a name as a trace shows it.",
            watch.name, watch.place.line));
    components.resize(type.rows);
    const Id uint = editor.uintType();
    const Id turns = editor.variable(StorageClassPrivate, uint);
    Words kept;
    for (std::size_t left = type.rows; left > 0; --left)
        kept.push_back(editor.variable(StorageClassPrivate, uint));
    editor.before(*position, [&, watched = watched] {
        const Words words =
            loads ? editor.wordsOfVariable(watched) : editor.wordsOf(watched, module[watched].type);
        const Id turn = editor.number(OpIAdd, editor.load(turns, uint), editor.word(1));
        editor.statement(OpStore, {turns, turn});
        const Id isWanted =
            editor.truth(OpIEqual, {turn, watch.turn != 0 ? editor.word(watch.turn) : turn});
        for (std::size_t at = 0; at < kept.size(); ++at)
            editor.statement(OpStore,
                             {kept[at], editor.choose(isWanted, words.at(start + components[at]),
                                                      editor.load(kept[at], uint))});
    });
    editor.atEnd([&] {
        atPixel(editor, grid, [&](Id pixel) {
            for (Id& one : kept)
                one = editor.load(one, uint);
            editor.storeRow(pixel, kept);
            const Id reached =
                editor.truth(OpUGreaterThanEqual,
                             {editor.load(turns, uint), editor.word(std::max(watch.turn, 1U))});
            editor.storeWord(
                editor.number(OpIAdd, pixel, editor.word(4 * grid.width * grid.height)),
                editor.choose(reached, editor.word(1), editor.word(0)));
        });
    });
    return type;
}

} // namespace stillframe::spirv
