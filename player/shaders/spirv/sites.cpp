#include "player/shaders/spirv/sites.h"

#include <algorithm>
#include <array>
#include <spirv/unified1/GLSL.std.450.h>

namespace stillframe::spirv {
namespace {

using namespace spv;
using Kind = Site::Kind;

// Each probe takes time to compile.
bool onlyMoves(const Module& module, const Instruction& one) {
    constexpr std::array all{
        OpCompositeExtract, OpCompositeConstruct, OpCompositeInsert, OpVectorShuffle,
        OpBitcast,          OpCopyObject,         OpUndef,           OpVariable,
        OpFunction,         OpFunctionParameter};
    if (one.op != OpLoad)
        return std::ranges::count(all, one.op) != 0 || isAccessChain(one.op);
    const StorageClass storage = module.storageOf(one[0]);
    return storage == StorageClassFunction || storage == StorageClassPrivate ||
           storage == StorageClassInput;
}

class Finder {
public:
    Finder(const Module& module, const Listing& listing) : m_module(module), m_listing(listing) {}

    void add(std::size_t at) {
        const Instruction& one = m_module.instructions[at];
        m_at = at;
        // A step of the source takes in the instructions that have no line of their own.
        if (m_listing.places[at].line != 0 || one.op == OpFunction)
            m_place = m_listing.places[at];
        if (one.op == OpFunction)
            enter(one);
        else if (one.op == OpStore)
            addStore(one[0], put(Kind::Sets, at, one[1]));
        else if (one.op == OpCopyMemory)
            addCopy(one[0], one[1]);
        else if (setsItsLastOperand(one))
            addStore(one[3], putLoaded(Kind::Sets, at + 1, one[3]));
        else if (one.op == OpLoad && takesPrimitives(m_module) &&
                 m_module.storageOf(one[0]) == StorageClassInput)
            follow(one[0], put(Kind::Input, at + 1, one.result));
        else if (one.op == OpBranchConditional || one.op == OpSwitch)
            put(Kind::Tests, beforeMerge(), one[0]);
        else if (one.op == OpFunctionCall || one.op == OpEmitVertex || one.op == OpEndPrimitive)
            put(Kind::Calls, at);
        else if (one.op == OpReturn || one.op == OpReturnValue)
            put(Kind::Returns, at, one.op == OpReturnValue ? one[0] : 0).path = {"return"};
        else if (discards(one.op))
            put(Kind::Discards, at);
        else if (const auto given = m_listing.assignments.find(at);
                 given != m_listing.assignments.end() && m_listing.isSource)
            put(Kind::Sets, pastPhis(at), given->second.first).path = {given->second.second};
        if (!m_listing.isSource && one.type != 0 && !onlyMoves(m_module, one) &&
            typeOf(m_module, one.type).isNumeric())
            put(Kind::Sets, pastPhis(at + 1), one.result).path = {nameOf(one.result)};
    }

    std::vector<Site> sites;

private:
    std::string nameOf(Id id) const {
        const std::string name = m_module.nameOf(id);
        return m_listing.isSource && !name.empty() ? name : m_listing.labels.at(id);
    }

    Site& put(Kind kind, std::size_t position, Id value = 0) {
        Site& site = sites.emplace_back(Site{kind, position, m_place, m_function});
        site.value = value;
        if (value != 0)
            site.type = typeOf(m_module, m_module[value].type);
        return site;
    }

    std::size_t pastPhis(std::size_t at) const {
        const auto leads = [&](Op op) {
            return op == OpPhi || op == OpVariable || op == OpLine || op == OpNoLine ||
                   op == OpLabel || op == OpFunctionParameter || op == OpFunction;
        };
        // Debug instructions may lie among those.
        std::size_t first = at;
        for (; leads(m_module.instructions.at(at).op) || isDebugInfo(m_module.instructions[at]);
             ++at)
            if (const Op op = m_module.instructions[at].op; op != OpLine && op != OpExtInst)
                first = at + 1;
        return first;
    }
    bool isDebugInfo(const Instruction& one) const {
        return one.op == OpExtInst && m_module[one[0]].text(0).starts_with("NonSemantic.");
    }
    std::size_t beforeMerge() const {
        std::size_t at = m_at - 1;
        while (m_module.instructions[at].op == OpLine || m_module.instructions[at].op == OpNoLine)
            --at;
        const Op op = m_module.instructions[at].op;
        return op == OpSelectionMerge || op == OpLoopMerge ? at : m_at;
    }

    void enter(const Instruction& function) {
        m_function = nameOf(function.result);
        m_function.resize(std::min(m_function.find('('), m_function.size()));
        const std::size_t start = pastPhis(m_at);
        for (std::size_t at = m_at; m_place.line == 0 && at + 1 < m_listing.places.size(); ++at)
            m_place = m_listing.places[at];
        put(Kind::Enters, start);
        for (std::size_t at = m_at + 1; at < start; ++at) {
            const Instruction& one = m_module.instructions[at];
            if (one.op != OpFunctionParameter)
                continue;
            Site& site = put(Kind::Sets, start, one.result);
            site.path = {nameOf(one.result)};
            site.local = one.result;
            site.loads = m_module[one.type].op == OpTypePointer &&
                         m_module[one.type][0] == StorageClassFunction;
            if (site.loads)
                site.type = typeOf(m_module, m_module.pointee(one.result));
            if (!site.hasValue())
                sites.pop_back();
        }
    }

    // Returns the type that the pointer leads to.
    tracing::Type follow(Id pointer, Site& site) const {
        const Instruction& one = m_module[pointer];
        if (!isAccessChain(one.op)) {
            tracing::Type type = typeOf(m_module, m_module.pointee(pointer));
            // The members of a block with no name stand for themselves.
            const bool isBare = m_listing.isSource && m_module.nameOf(pointer).empty() &&
                                type.kind == tracing::Type::Kind::Struct;
            site.path = {isBare ? "" : nameOf(pointer)};
            site.local = m_module.storageOf(pointer) == StorageClassFunction ? pointer : 0;
            return type;
        }
        tracing::Type type = follow(one[0], site);
        for (const Id index : std::span(one.operands).subspan(1)) {
            const std::optional<std::uint32_t> known = m_module.constant(index);
            tracing::Selector selector{tracing::Selector::Kind::Index, known.value_or(0)};
            if (type.kind == tracing::Type::Kind::Struct)
                selector.kind = tracing::Selector::Kind::Member;
            else if (known && type.isNumeric() && type.columns == 1)
                selector = {tracing::Selector::Kind::Swizzle, 0, {std::min(*known, 3U)}};
            if (known) {
                site.path.back() += textOf(type, selector).substr(site.path[0].empty() ? 1 : 0);
            } else {
                site.path.back() += '[';
                site.path.emplace_back("]");
                site.indices.push_back(index);
            }
            type = select(type, selector);
        }
        return type;
    }

    Site& putLoaded(Kind kind, std::size_t position, Id pointer) {
        Site& site = put(kind, position, pointer);
        site.loads = true;
        site.type = typeOf(m_module, m_module.pointee(pointer));
        return site;
    }

    bool setsItsLastOperand(const Instruction& one) const {
        return one.op == OpExtInst && m_module[one[0]].text(0) == "GLSL.std.450" &&
               (one[1] == GLSLstd450Modf || one[1] == GLSLstd450Frexp);
    }

    void addCopy(Id target, Id source) {
        if (m_module.rootOf(source) != 0 && takesPrimitives(m_module) &&
            m_module.storageOf(source) == StorageClassInput)
            follow(source, putLoaded(Kind::Input, m_at, source));
        addStore(target, putLoaded(Kind::Sets, m_at, source));
    }

    void addStore(Id target, Site& site) {
        m_module.rootOf(target); // which finds a chain that has no end
        follow(target, site);
        site.setsOutput = m_module.storageOf(target) == StorageClassOutput;
        // glslang copies each argument to a variable of this name.
        if (m_listing.isSource && site.local != 0 && site.path[0] == "param")
            sites.pop_back();
    }

    const Module& m_module;
    const Listing& m_listing;
    std::size_t m_at = 0;
    Listing::Place m_place;
    std::string m_function;
};

} // namespace

bool takesPrimitives(const Module& module) {
    constexpr std::array all{ExecutionModelGeometry, ExecutionModelTessellationControl,
                             ExecutionModelTessellationEvaluation, ExecutionModelMeshEXT};
    return std::ranges::count(all, module.model()) != 0;
}

std::vector<Site> findSites(const Module& module, const Listing& listing) {
    Finder finder(module, listing);
    for (const std::size_t at : module.body())
        finder.add(at);
    return std::move(finder.sites);
}

Words wordsOfSite(Editor& editor, const Site& site) {
    if (!site.hasValue())
        return {};
    return site.loads ? editor.wordsOfVariable(site.value)
                      : editor.wordsOf(site.value, editor.module[site.value].type);
}

} // namespace stillframe::spirv
