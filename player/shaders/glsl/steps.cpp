#include "player/shaders/glsl/steps.h"

#include "player/shaders/glsl/es_upgrade.h"
#include "player/shaders/glsl/place.h"

#include <algorithm>
#include <fmt/format.h>
#include <utility>

namespace stillframe::glsl {
namespace {

using protocol::ShaderStep;
using protocol::ShaderTrace;
using protocol::ShaderVariable;
using Moment = Probe::Moment;
using Role = Probe::Role;
using Storage = Variable::Storage;
using Words = std::span<const std::uint32_t>;

class StepReader {
public:
    StepReader(const Shader& shader, const std::vector<Probe>& probes)
        : m_shader(shader), m_probes(probes), m_passed(probes.size()) {}

    Steps read(const Recording& recording) {
        const RecordHeader& header = recording.header;
        const bool overflowed = header.length >= header.room;
        m_words = Words(recording.words).first(header.length).subspan(firstStepWord);
        while (!m_words.empty() && m_trace.steps.size() <= mostSteps && canRead())
            follow(nextProbe());
        const bool cut = overflowed || m_trace.steps.size() > mostSteps;
        if (!cut && !m_words.empty())
            throw std::runtime_error("the driver wrote a trace that makes no sense. Open the "
                                     "capture on another driver.");
        if (cut)
            cutShort();
        else if (header.end == RecordHeader::End::Discarded)
            m_trace.ending = ShaderTrace::Ending::Discarded;
        m_words = Words(recording.words).first(firstStepWord);
        for (std::size_t left = m_shader.units.size();
             left > 0 && header.end == RecordHeader::End::Finished && canRead(); --left)
            takeOutputs(nextProbe(), cut);
        noteReads();
        return std::move(m_result);
    }

    std::vector<Output> readStores(const Recording& recording) {
        std::vector<Output> stores;
        m_words = Words(recording.words).first(recording.header.length).subspan(firstStepWord);
        while (!m_words.empty() && canRead()) {
            const Probe& probe = nextProbe();
            take(probe.result.value_or(Type()));
            for (const Access& access : probe.values) {
                const Place place = placeOf(m_shader, access, m_words);
                const Scalars stored = take(m_shader.typeOf(access));
                if (m_shader.variables[access.variable].storage != Storage::Output ||
                    statementOf(probe).kind != Statement::Kind::Simple || !place.inRange ||
                    stored.empty())
                    continue;
                Scalars scalars(place.type.scalars());
                for (std::size_t at = 0; at < stored.size(); ++at)
                    scalars.at(place.touched[at]) = stored[at];
                auto next = scalars.begin();
                for (const Leaf& leaf : leavesOf(place.path, place.type)) {
                    const auto end = next + std::ptrdiff_t(leaf.type.scalars());
                    stores.push_back({access.variable, leaf, {std::exchange(next, end), end}});
                }
            }
        }
        return stores;
    }

private:
    struct Frame {
        std::string function;
        std::optional<std::uint32_t> caller;
        std::uint32_t open = 0;      // its step whose calls are running
        const Probe* last = nullptr; // that ended a step in it
        std::set<std::size_t> locals;
    };

    static std::size_t wordsOf(const Type& type) { return isRecorded(type) ? type.words() : 0; }

    bool canRead() {
        if (m_words[0] >= m_probes.size())
            return false;
        const Probe& probe = m_probes[m_words[0]];
        std::size_t& size = m_passed[m_words[0]];
        if (size == 0) {
            size = 1 + wordsOf(probe.result.value_or(Type()));
            for (const Access& value : probe.values)
                size += wordsOf(m_shader.typeOf(value)) +
                        std::ranges::count(value.selectors, Selector::Kind::ComputedIndex,
                                           &Selector::kind);
        }
        return size <= m_words.size();
    }

    std::uint32_t nextWord() { return std::exchange(m_words, m_words.subspan(1))[0]; }
    const Probe& nextProbe() { return m_probes[nextWord()]; }
    Scalars take(const Type& type) {
        return isRecorded(type) ? takeScalars(type, m_words) : Scalars();
    }

    void warn(const std::string& warning) {
        if (std::ranges::count(m_trace.warnings, warning) == 0)
            m_trace.warnings.push_back(warning);
    }

    void cutShort() {
        m_trace.ending = ShaderTrace::Ending::Cut;
        m_trace.steps.resize(std::min(m_trace.steps.size(), mostSteps));
        if (m_trace.notFinite && m_trace.notFinite->step >= m_trace.steps.size())
            m_trace.notFinite.reset();
        warn(fmt::format("The trace is cut after {} steps, but the shader ran on. The outputs are "
                         "those of its end.",
                         m_trace.steps.size()));
    }

    void noteIfNotFinite(std::uint32_t step, const std::string& name, const Type& type,
                         const Scalars& scalars) {
        if (!m_trace.notFinite && !scalars.empty() && !allFinite(type, scalars))
            m_trace.notFinite = {step, name};
    }

    ShaderVariable takeWrite(const Probe& probe, const Access& access) {
        const Place place = placeOf(m_shader, access, m_words);
        const Type type = m_shader.typeOf(access);
        Scalars scalars = take(type);
        const Storage storage = m_shader.variables[access.variable].storage;
        if (!place.inRange) {
            warn(fmt::format("Line {} writes {} out of its bounds, so what follows is undefined.",
                             probe.line, originalName(m_shader.variables[access.variable].name)));
            return describe(place.path, place.type, {});
        }
        if (type.words() > mostWordsOfValue)
            warn(fmt::format("Line {} sets more than {} numbers at once, which are left out.",
                             probe.line, mostWordsOfValue));
        noteIfNotFinite(m_ended, originalName(place.path), type, scalars);
        if (storage != Storage::Memory) {
            auto& known = m_known[access.variable];
            for (std::size_t at = 0; at < scalars.size(); ++at)
                known[place.offset + place.touched[at]] = scalars[at];
            scalars.resize(scalars.empty() ? 0 : place.type.scalars());
            for (std::size_t at = 0; at < scalars.size(); ++at)
                scalars[at] = known[place.offset + at];
        }
        ShaderVariable variable = describe(place.path, place.type, scalars);
        if (storage == Storage::Local) {
            variable.local = access.variable + 1;
            m_frames.back().locals.insert(access.variable);
        }
        return variable;
    }

    void takeOutputs(const Probe& probe, bool cut) {
        for (const Access& access : probe.values) {
            const Place place = placeOf(m_shader, access, m_words);
            Scalars scalars = take(place.type);
            const auto& known = m_known[access.variable];
            for (std::size_t at = 0; at < scalars.size() && !cut; ++at)
                if (const auto found = known.find(place.offset + at);
                    found == known.end() || !found->second)
                    scalars[at].reset();
            const auto same = [&](const auto& one) { return one.name == originalName(place.path); };
            if (scalars.empty() || std::ranges::any_of(m_trace.outputs, same))
                continue;
            m_trace.outputs.push_back(describe(place.path, place.type, scalars));
            auto next = scalars.begin();
            for (const Leaf& leaf : leavesOf(place.path, place.type)) {
                const auto first = std::exchange(next, next + std::ptrdiff_t(leaf.type.scalars()));
                if (std::any_of(first, next, [](const auto& one) { return one.has_value(); }))
                    m_result.outputs.push_back({access.variable, leaf, {first, next}});
            }
        }
    }

    void takeInputs(const Probe& probe) {
        for (const Access& access : probe.values) {
            const Type type = m_shader.typeOf(access);
            ShaderVariable input = describe(m_shader.pathOf(access), type, take(type));
            auto& list = m_shader.variables[access.variable].storage == Storage::Uniform
                             ? m_trace.uniforms
                             : m_trace.inputs;
            if (std::ranges::count(list, input.name, &ShaderVariable::name) == 0)
                list.push_back(std::move(input));
        }
    }

    void noteReads() {
        for (std::size_t at = 0; at < m_probes.size(); ++at)
            for (const Access& read : m_shader.units[m_probes[at].unit].reads)
                if (m_passed[at] != 0 && m_probes[at].span.holds(read.token))
                    m_result.variablesRead.insert(read.variable);
    }

    const Statement& statementOf(const Probe& probe) const {
        return m_shader.units[probe.unit].statements[probe.statement];
    }

    // A turn of a loop that is written on one line is one step.
    bool continuesLastStep(const Probe& probe) const {
        const Probe* last = m_frames.back().last;
        if (last == nullptr || m_ended + 1 != m_trace.steps.size() || last->line != probe.line)
            return false;
        if (last->role == Role::LoopStep)
            return probe.role == Role::LoopTest && last->statement == probe.statement;
        return last->role == Role::LoopTest && probe.role == Role::Statement &&
               probe.moment == Moment::Whole && m_trace.steps.back().condition == "true" &&
               statementOf(*last).all.holds(probe.span.first);
    }

    std::uint32_t beginStep(const Probe& probe, ShaderStep::Kind kind) {
        Frame& frame = m_frames.back();
        if (!continuesLastStep(probe) || kind == ShaderStep::Kind::LoopCut)
            m_trace.steps.push_back({kind, std::uint32_t(probe.unit), probe.line, frame.function,
                                     std::uint32_t(std::max<std::size_t>(m_frames.size(), 2) - 2),
                                     frame.caller});
        const std::size_t token =
            probe.span.empty() ? statementOf(probe).all.first + 2 : probe.span.end - 1;
        std::erase_if(frame.locals, [&](std::size_t local) {
            return !m_shader.variables[local].scope.holds(token) && forget(local);
        });
        std::ranges::copy(std::exchange(m_forgotten, {}),
                          std::back_inserter(m_trace.steps.back().forgotten));
        return m_trace.steps.size() - 1;
    }

    bool forget(std::size_t local) {
        m_known.erase(local);
        m_forgotten.push_back(local + 1);
        return true;
    }

    void leaveFunction() {
        for (const std::size_t local : m_frames.back().locals)
            forget(local);
        if (m_frames.size() > 1)
            m_frames.pop_back();
    }

    // A loop ends by its test or by a break, unless the driver has ended it.
    void leaveLoop(const Probe& probe) {
        const Probe* last = std::exchange(m_frames.back().last, nullptr);
        if (last != nullptr &&
            (last->role == Role::Break ||
             (last->role == Role::LoopTest && last->statement == probe.statement &&
              m_trace.steps[m_ended].condition == "false")))
            return;
        beginStep(probe, ShaderStep::Kind::LoopCut);
        warn(fmt::format("The driver ended the loop at line {} before its test did. llvmpipe does "
                         "so after 65,535 turns of all loops together.",
                         probe.line));
    }

    static ShaderStep::Kind kindOf(Role role) {
        using enum ShaderStep::Kind;
        constexpr std::array kinds{Statement, Call, Return, Statement, Discard, Test, Test, Test};
        return kinds.at(std::size_t(role));
    }

    void endStep(const Probe& probe) {
        if (probe.moment != Moment::Extra) {
            m_ended = probe.moment == Moment::End ? m_frames.back().open
                                                  : beginStep(probe, kindOf(probe.role));
            m_frames.back().last = &probe;
        }
        ShaderStep& step = m_trace.steps.at(m_ended);
        const Type resultType = probe.result.value_or(Type());
        const Scalars result = take(resultType);
        for (const Access& access : probe.values) {
            ShaderVariable variable = takeWrite(probe, access);
            std::erase_if(step.set, [&](const ShaderVariable& one) {
                return one.name == variable.name && one.local == variable.local;
            });
            step.set.push_back(std::move(variable));
        }
        if (probe.result && probe.role == Role::Return) {
            noteIfNotFinite(m_ended, "return", resultType, result);
            step.set.push_back(describe("return", resultType, result));
        } else if (probe.result) {
            step.condition = describe("", resultType, result).value;
        }
    }

    void follow(const Probe& probe) {
        // A return's step may set more after its own probe.
        if (probe.moment != Moment::Extra && std::exchange(m_returning, false))
            leaveFunction();
        switch (probe.moment) {
        case Moment::Inputs:
            return takeInputs(probe);
        case Moment::Begin:
            m_frames.back().open = beginStep(probe, kindOf(probe.role));
            return;
        case Moment::LoopExit:
            return leaveLoop(probe);
        case Moment::Leave:
            return leaveFunction();
        default:
            break;
        }
        if (probe.role == Role::Call)
            m_frames.push_back(
                {originalName(m_shader.units[probe.unit].tokens[statementOf(probe).function].text),
                 m_frames.size() > 1 ? std::optional(m_frames.back().open) : std::nullopt});
        // Nothing is gained by a stop at the head of main.
        if (probe.role != Role::Call || m_frames.size() > 2)
            endStep(probe);
        m_returning = probe.role == Role::Return;
    }

    const Shader& m_shader;
    const std::vector<Probe>& m_probes;
    std::vector<std::size_t> m_passed; // for each probe, its words; 0 until it is met
    Words m_words;
    Steps m_result;
    ShaderTrace& m_trace = m_result.trace;
    std::vector<Frame> m_frames{1}; // the first is for what is declared outside any function
    std::uint32_t m_ended = 0;      // the step that ended last
    bool m_returning = false;
    std::vector<std::uint32_t> m_forgotten; // since the last step began
    // The scalars that have been set, by variable and offset.
    std::map<std::size_t, std::map<std::size_t, std::optional<std::uint64_t>>> m_known;
};

} // namespace

Recording recordingOf(RecordHeader header, const std::vector<Probe>& probes,
                      const std::vector<tracing::PassedProbe>& passed) {
    std::vector<std::uint32_t> outputs;
    std::vector<std::uint32_t> steps;
    for (const auto& [probe, words] : passed) {
        auto& into = probes[probe].moment == Moment::Outputs ? outputs : steps;
        into.push_back(probe);
        into.insert(into.end(), words.begin(), words.end());
    }
    outputs.resize(firstStepWord);
    outputs.insert(outputs.end(), steps.begin(), steps.end());
    header.length = outputs.size();
    header.room = header.length + 1;
    outputs.resize(header.room + 1);
    return {header, std::move(outputs)};
}

Steps readSteps(const Shader& shader, const std::vector<Probe>& probes,
                const Recording& recording) {
    return StepReader(shader, probes).read(recording);
}

std::vector<Output> readStores(const Shader& shader, const std::vector<Probe>& probes,
                               const Recording& recording) {
    const RecordHeader& header = recording.header;
    if (header.length >= header.room || header.length < firstStepWord)
        return {};
    return StepReader(shader, probes).readStores(recording);
}

} // namespace stillframe::glsl
