#include "player/shaders/spirv/tracing.h"
#include "player/shaders/spirv/trace_rows.h"

#include <algorithm>
#include <fmt/format.h>
#include <utility>

namespace stillframe::spirv {
namespace {

using namespace spv;
using protocol::ShaderStep;
using protocol::ShaderTrace;
using Kind = Site::Kind;

class StepReader {
public:
    explicit StepReader(Tracer::Steps& into) : m_into(into), m_trace(into.trace) {}

    void add(const Site& site, std::size_t number, std::span<const std::uint32_t> words) {
        std::string path = site.path[0];
        for (const std::string& rest : std::span(site.path).subspan(1)) {
            path += std::to_string(std::int32_t(words[0])) + rest;
            words = words.subspan(1);
        }
        const std::span<const std::uint32_t> own = words;
        const tracing::Scalars scalars =
            site.hasValue() ? takeScalars(site.type, words) : tracing::Scalars();
        protocol::ShaderVariable variable = describe(path, site.type, scalars);
        variable.local = site.local;
        if (site.kind == Kind::Input &&
            std::ranges::count(m_trace.inputs, variable.name, &protocol::ShaderVariable::name) == 0)
            m_trace.inputs.push_back(variable);
        if (site.kind == Kind::Input)
            return;
        if (site.setsOutput && site.hasValue())
            addLeaves(m_into.stored, site, path, own);
        if (site.kind == Kind::Output)
            return addOutput(site, std::move(variable), own);
        if (site.kind == Kind::Enters)
            return enter(site, number);
        if (m_frames.empty())
            return;
        if (site.kind == Kind::Returns && site.value == 0)
            return leave();
        ShaderStep& step = stepFor(site, number);
        if (site.kind == Kind::Tests) {
            step.condition = variable.value;
            step.kind = step.set.empty() ? ShaderStep::Kind::Test : step.kind;
        } else if (site.kind == Kind::Discards) {
            step.kind = ShaderStep::Kind::Discard;
            m_trace.ending = ShaderTrace::Ending::Discarded;
        } else if (site.kind != Kind::Calls) {
            set(step, site, std::move(variable), scalars);
        }
        if (site.kind == Kind::Returns) {
            step.kind = ShaderStep::Kind::Return;
            leave();
        }
    }

private:
    struct Frame {
        std::optional<std::uint32_t> step; // the last one in it
        std::size_t site = 0;
        std::vector<std::uint32_t> locals;
    };

    static void addLeaves(std::vector<tracing::Output>& into, const Site& site,
                          const std::string& path, std::span<const std::uint32_t> words) {
        for (const tracing::Leaf& leaf : leavesOf(path, site.type))
            into.push_back({site.value, leaf, takeScalars(leaf.type, words)});
    }
    void addOutput(const Site& site, protocol::ShaderVariable variable,
                   std::span<const std::uint32_t> words) {
        addLeaves(m_into.outputs, site, variable.name, words);
        m_trace.outputs.push_back(std::move(variable));
    }

    void enter(const Site& site, std::size_t number) {
        m_frames.emplace_back();
        if (m_frames.size() > 1)
            stepFor(site, number).kind = ShaderStep::Kind::Call;
    }

    void leave() {
        std::ranges::copy(m_frames.back().locals, std::back_inserter(m_forgotten));
        m_frames.pop_back();
    }

    // A step is one line, until a loop goes round.
    ShaderStep& stepFor(const Site& site, std::size_t number) {
        Frame& frame = m_frames.back();
        const bool goesOn = std::exchange(frame.site, number) < number;
        if (ShaderStep* last = frame.step ? &m_trace.steps[*frame.step] : nullptr;
            last != nullptr && goesOn && last->line == site.place.line &&
            last->source == site.place.source)
            return *last;
        frame.step = m_trace.steps.size();
        return m_trace.steps.emplace_back(
            ShaderStep{.source = site.place.source,
                       .line = site.place.line,
                       .function = site.function,
                       .depth = std::uint32_t(m_frames.size() - 1),
                       .caller = m_frames.size() > 1 ? (m_frames.end() - 2)->step : std::nullopt,
                       .forgotten = std::exchange(m_forgotten, {})});
    }

    void set(ShaderStep& step, const Site& site, protocol::ShaderVariable variable,
             const tracing::Scalars& scalars) {
        if (auto& locals = m_frames.back().locals;
            site.local != 0 && std::ranges::count(locals, site.local) == 0)
            locals.push_back(site.local);
        // A parameter may be one that the function is to set.
        if (!m_trace.notFinite && !site.loads && !scalars.empty() && !allFinite(site.type, scalars))
            m_trace.notFinite = {std::uint32_t(&step - m_trace.steps.data()), variable.name};
        if (step.kind == ShaderStep::Kind::Test)
            step.kind = ShaderStep::Kind::Statement;
        std::erase_if(step.set, [&](const auto& one) {
            return one.name == variable.name && one.local == variable.local;
        });
        step.set.push_back(std::move(variable));
    }

    Tracer::Steps& m_into;
    ShaderTrace& m_trace;
    std::vector<Frame> m_frames;
    std::vector<std::uint32_t> m_forgotten;
};

std::size_t wordsIn(const Site& site) {
    return site.indices.size() + (site.hasValue() ? site.type.words() : 0);
}

// A probe has no branch, since some drivers take seconds for a few hundred that have. The other
// invocations all write to one row that is never read.
class WordStorer {
public:
    explicit WordStorer(Editor& editor)
        : m_editor(editor), m_next(editor.variable(StorageClassPrivate, editor.uintType())),
          m_pace(editor.variable(StorageClassPrivate, editor.uintType())) {
        const Id uint = editor.uintType();
        m_record = editor.function({uint, uint, uint, uint}, [&](const Words& four) {
            const Id row = editor.load(m_next, uint);
            editor.storeRow(editor.number(OpIAdd, row, editor.word(Tracer::firstRow - 1)), four);
            const Id next = editor.number(OpIAdd, row, editor.load(m_pace, uint));
            editor.statement(OpStore, {m_next, editor.atMost(next, Tracer::rows + 1)});
        });
    }

    void beginRun(Id run) {
        const Id isNext = m_editor.truth(
            OpIEqual, {run, m_editor.loadWord(m_editor.word(Tracer::wantedWords + 1))});
        for (const Id one : {m_next, m_pace})
            m_editor.statement(OpStore,
                               {one, m_editor.choose(isNext, m_editor.word(1), m_editor.word(0))});
    }

    void store(std::size_t site, Words words) {
        words.insert(words.begin(), m_editor.word(std::uint32_t(site + 1)));
        words.resize((words.size() + 3) / 4 * 4, m_editor.word(0));
        for (auto row = words.begin(); row != words.end(); row += 4)
            m_editor.call(m_record, Words(row, row + 4));
    }

private:
    Editor& m_editor;
    Id m_next;
    Id m_pace;
    Id m_record = 0;
};

} // namespace

// It lies in the same block, and nothing is recorded between them.
bool Tracer::followsLastSite(const Module& module, std::size_t site) const {
    if (site == 0 || m_sites[site - 1].kind == Kind::Discards)
        return false;
    for (std::size_t at = m_sites[site - 1].position; at < m_sites[site].position; ++at)
        if (const Op op = module.instructions[at].op; op == OpLabel || op == OpFunctionCall)
            return false;
    return true;
}

Tracer::Tracer(Editor& editor, const Interface& uses, const Listing& listing,
               const Identify& identify, Way way)
    : m_sites(findSites(editor.module, listing)), m_texts(listing.texts()) {
    const Module& module = editor.module;
    const bool withEnds = way != Way::OnlyOutputs && !takesPrimitives(module);
    std::erase_if(m_sites,
                  [&](const Site& site) { return way == Way::OnlyOutputs && !site.setsOutput; });
    std::optional<RowKeeper> keeper;
    std::optional<WordStorer> storer;
    if (way == Way::InRows) {
        m_rowWidth = tracing::rowWidth(std::ranges::count(m_sites, Kind::Discards, &Site::kind));
        keeper.emplace(editor, m_rowWidth, 4 * firstRow, 4 * rows);
    } else {
        storer.emplace(editor);
    }
    const auto record = [&](std::size_t site, const Words& words, bool implied = false) {
        if (keeper)
            keeper->keep(words, implied);
        else if (storer)
            storer->store(site, words);
    };
    const bool inOrder = std::ranges::is_sorted(m_sites, {}, &Site::position);
    for (std::size_t at = 0; at < m_sites.size(); ++at) {
        const Site& site = m_sites[at];
        editor.before(site.position, [&] {
            Words words;
            for (const Id index : site.indices)
                words.push_back(editor.wordsOf(index, module[index].type).at(0));
            std::ranges::copy(wordsOfSite(editor, site), std::back_inserter(words));
            record(at, words, inOrder && followsLastSite(module, at));
            if (keeper && site.kind == Kind::Discards)
                keeper->storeRow();
        });
    }
    editor.atStart([&] {
        Id wanted = editor.truth(OpLogicalNot, {editor.zero(editor.boolType())});
        std::uint32_t word = 0;
        for (const Id number : identify())
            wanted = editor.truth(
                OpLogicalAnd,
                {wanted, editor.truth(OpIEqual, {number, editor.loadWord(editor.word(word++))})});
        editor.when(wanted, [&] {
            const Id run = editor.countUp(editor.word(wantedWords));
            if (keeper)
                keeper->beginRun(run);
            else if (storer)
                storer->beginRun(run);
        });
        for (const Variable& one : uses.variables) {
            if (one.storage != StorageClassInput || !withEnds)
                continue;
            m_sites.push_back(
                {.kind = Kind::Input, .path = {one.name}, .type = typeOf(module, one.type)});
            record(m_sites.size() - 1, editor.wordsOfVariable(one.id));
        }
    });
    if (withEnds)
        editor.atEnd([&] {
            Words words;
            const std::vector<StageOutput> outputs = readOutputs(editor, uses, words);
            auto first = words.begin();
            for (const StageOutput& one : outputs) {
                m_sites.push_back({.kind = Kind::Output,
                                   .path = {one.name},
                                   .value = one.variable,
                                   .type = one.type});
                const auto end = first + std::ptrdiff_t(one.type.words());
                record(m_sites.size() - 1, Words(first, end));
                first = end;
            }
        });
    if (keeper) {
        editor.atEnd([&] { keeper->storeRow(); });
        m_shapes = std::move(keeper->shapes);
    }
}

std::optional<Tracer::Steps> Tracer::readRows(const tracing::RowRuns& run) const {
    const auto passed = takeRows(m_rowWidth, m_shapes, run);
    if (!passed)
        return std::nullopt;
    Words stored;
    for (const auto& [site, words] : *passed) {
        stored.push_back(site + 1);
        stored.insert(stored.end(), words.begin(), words.end());
        stored.resize((stored.size() + 3) / 4 * 4);
    }
    stored.push_back(0);
    return read(stored);
}

Tracer::Steps Tracer::read(std::span<const std::uint32_t> words) const {
    Steps steps;
    ShaderTrace& trace = steps.trace;
    trace.sources = m_texts;
    StepReader reader(steps);
    // A discarded fragment may run on, for its neighbours' sake.
    while (trace.ending == ShaderTrace::Ending::Finished && (words.empty() || words[0] != 0)) {
        const Site* site =
            !words.empty() && words[0] <= m_sites.size() ? &m_sites[words[0] - 1] : nullptr;
        const std::size_t size = site != nullptr ? (wordsIn(*site) + 4) / 4 * 4 : SIZE_MAX;
        if (size > words.size() || trace.steps.size() == tracing::mostSteps) {
            trace.ending = ShaderTrace::Ending::Cut;
            trace.warnings.push_back(
                fmt::format("The trace is cut after {} steps.", trace.steps.size()));
            break;
        }
        reader.add(*site, words[0], words.subspan(1));
        words = words.subspan(size);
    }
    return steps;
}

} // namespace stillframe::spirv
