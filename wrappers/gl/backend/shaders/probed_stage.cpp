#include "wrappers/gl/backend/shaders/probed_stage.h"

#include "player/long_work.h"
#include "player/shaders/glsl/es_upgrade.h"
#include "wrappers/gl/backend/inspect/resource_ids.h"
#include "wrappers/gl/backend/inspect/scoped_storage.h"
#include "wrappers/gl/backend/shaders/questions.h"
#include "wrappers/gl/state/context_state.h"
#include "wrappers/gl/state/uniforms.h"

#include <fmt/ranges.h>

namespace stillframe::gl {
namespace {

using glsl::RecordHeader;
using player::BadRequest;
using protocol::Match;
using Storage = glsl::Variable::Storage;

// Most traces fit the first, which is quick to make.
constexpr std::uint32_t usualWords = 1U << 18;
constexpr std::uint32_t mostWords = 1U << 23;
// Of source with probes, and seconds.
constexpr std::size_t largeSource = 30'000;
constexpr std::size_t lettersASecond = 1000;
constexpr std::size_t longestCompile = 600;

GLuint unusedBinding(const Features& features) {
    std::set<GLuint> used;
    for (const ShaderStage& stage : shaderStages())
        if (const GLuint program = programOfStage(features, stage.type))
            for (const InterfaceBlock& block : readBlocks(features, program))
                if (block.kind == GL_SHADER_STORAGE_BLOCK)
                    used.insert(block.binding);
    clearErrors();
    GLuint binding = getInteger(GL_MAX_SHADER_STORAGE_BUFFER_BINDINGS) - 1;
    while (binding > 0 && used.contains(binding))
        --binding;
    return binding;
}

std::string rootOf(const std::string& path) {
    return path.substr(0, path.find_first_of(".["));
}

// The type of a uniform that the API has named, such as lights[0].color.
std::optional<glsl::Type> typeOfUniform(const glsl::Variable& variable, const Uniform& uniform) {
    const std::string rest = uniform.name.substr(rootOf(uniform.name).size());
    auto selectors = glsl::readSelectors(variable.type, rest);
    if (!selectors)
        selectors = glsl::readSelectors(variable.type, glsl::upgradedName(rest, 100));
    if (!selectors)
        return std::nullopt;
    glsl::Type type = variable.type;
    for (const glsl::Selector& selector : *selectors)
        type = glsl::select(type, selector);
    // The linker drops the unused end of an array.
    type.length = uniform.locations.size();
    return type;
}

protocol::ShaderTrace traceWith(Backend& backend, const protocol::TraceShader& request,
                                Calls calls) {
    using Kind = protocol::ShaderInvocation::Kind;
    switch (request.invocation.kind) {
    case Kind::Fragment:
        return traceFragment(backend, request, calls);
    case Kind::Vertex:
        return traceVertex(backend.replayer(), request, calls);
    case Kind::Compute:
        return traceInvocation(backend.replayer(), request, calls);
    default:
        return tracePrimitive(backend.replayer(), request);
    }
}

} // namespace

ProbedStage::ProbedStage(Replayer& replayer, const DebuggedStage& stage, Options options)
    : m_replayer(replayer), m_stage(stage), m_options(options),
      m_first(probe(options.repeats && !mayWriteStorage(replayer, true) &&
                            !mayWriteStorage(replayer, false)
                        ? rowWidthFor(stage.shader())
                        : 0)) {}

ProbedStage::Probing ProbedStage::probe(std::uint32_t rowWidth) const {
    const glsl::Shader& shader = m_stage.shader();
    const glsl::Recorder recorder{
        m_options.task,      shader.stage, shader.es, unusedBinding(m_replayer.device().features()),
        m_options.knowsDraw, rowWidth};
    glsl::ProbedShader probed = addProbes(shader, recorder, m_options.probed);
    if (m_options.calls == Calls::Kept &&
        std::ranges::any_of(shader.units,
                            [](const glsl::Unit& unit) { return !unit.calls.empty(); }))
        probed.sources.back() += "\n#pragma optionNV(inline none)\n";
    ProgramVariant variant = m_stage.variant(
        probed.sources,
        shader.es ? "" : recorder.extensions(probed.takers) + recorder.definitions(probed.takers),
        m_options.alone);
    return {recorder, std::move(probed), std::move(variant)};
}

glsl::Recording ProbedStage::record(Wanted wanted, std::uint32_t words,
                                    const std::function<void()>& draw,
                                    std::uint32_t skipped) const {
    const RecordHeader header{wanted, words - 1, 0 - skipped};
    if (m_first.recorder.rowWidth == 0)
        return run(m_first, header, draw);
    if (skipped == 0 && !m_storing)
        if (auto recording = recordRows(wanted, header.room <= glsl::firstStepWord, draw))
            return std::move(*recording);
    return run(m_storing ? *m_storing : m_storing.emplace(probe(0)), header, draw);
}

std::optional<glsl::Recording> ProbedStage::recordRows(Wanted wanted, bool onlyHeader,
                                                       const std::function<void()>& draw) const
    try {
    const std::uint32_t width = m_first.recorder.rowWidth;
    RecordHeader header;
    const auto runRows = [&](std::uint32_t runs) {
        // One more row takes what does not fit.
        glsl::Recording recording = run(m_first, {wanted, (runs + 1) * (width + 1)}, draw, runs);
        header = recording.header;
        return header.claimed == runs ? std::move(recording.words) : std::vector<std::uint32_t>();
    };
    if (onlyHeader)
        runRows(1);
    else if (const auto passed = takeRows(width, m_first.shader.shapes, runRows))
        return recordingOf(header, probes(), *passed);
    return onlyHeader || header.claimed == 0 ? std::optional(glsl::Recording{header})
                                             : std::nullopt;
} catch (const glsl::Untraceable&) {
    return std::nullopt; // the driver may lack mix() for integers
}

glsl::Recording ProbedStage::run(const Probing& probing, const RecordHeader& initial,
                                 const std::function<void()>& draw, std::uint32_t times) const {
    const std::uint32_t words = initial.room + 1;
    constexpr GLenum target = GL_SHADER_STORAGE_BUFFER;
    const Features& features = m_replayer.device().features();
    GLuint buffer = 0;
    glGenBuffers(1, &buffer);
    const ScopeExit cleanUp([&] { glDeleteBuffers(1, &buffer); });
    const ScopedStorage bound(probing.recorder.binding, buffer);
    glsl::Recording recording{initial, std::vector<std::uint32_t>(words)};
    RecordHeader& header = recording.header;
    glBufferData(target, GLsizeiptr(sizeof header + words * 4), nullptr, GL_DYNAMIC_READ);
    glBufferSubData(target, 0, sizeof header, &header);
    glBufferSubData(target, sizeof header, GLsizeiptr(words) * 4, recording.words.data());

    // A software driver compiles the probes of a large shader for minutes, partly within the draw.
    std::size_t letters = 0;
    for (const std::string& source : probing.shader.sources)
        letters += source.size();
    const player::LongWork compiling(std::chrono::seconds(
        letters < largeSource ? 0 : std::min(letters / lettersASecond, longestCompile)));
    std::optional<ScopedVariant> scoped;
    m_stage.use(scoped, probing.variant);
    for (; times > 0; --times) {
        draw();
        player::reportActivity("running a shader with probes");
    }
    if (const GLenum error = glGetError(); error != GL_NO_ERROR)
        throw glsl::Untraceable(
            0, fmt::format("with probes added, the draw raises {}", enumName(error)));
    awaitStores(features);
    if (!readBuffer(features, buffer, 0,
                    {reinterpret_cast<std::uint8_t*>(&header), sizeof header}) ||
        !readBuffer(features, buffer, sizeof header,
                    {reinterpret_cast<std::uint8_t*>(recording.words.data()), words * 4}))
        throw std::runtime_error(
            "this driver cannot read a trace back. Open the capture on another.");
    return recording;
}

std::optional<glsl::Steps>
ProbedStage::trace(const std::function<glsl::Recording(std::uint32_t words)>& run) const {
    glsl::Recording recording = run(usualWords);
    if (recording.header.length >= recording.header.room)
        recording = run(mostWords);
    const RecordHeader& header = recording.header;
    if (header.claimed == 0)
        return std::nullopt;
    if (header.end == RecordHeader::End::None || header.length < glsl::firstStepWord ||
        header.length >= recording.words.size())
        throw std::runtime_error("the driver stopped the shader before its end, so there is no "
                                 "trace. Look for an endless loop, or try another driver.");
    glsl::Steps steps = glsl::readSteps(m_stage.shader(), probes(), recording);
    steps.trace.stage = m_stage.name();
    steps.trace.sources = m_stage.sources();
    addUniforms(steps);
    warnOfInactive(steps);
    return steps;
}

void ProbedStage::addUniforms(glsl::Steps& steps) const {
    for (const Uniform& uniform : readUniforms(m_replayer.device().features(), m_stage.program())) {
        const auto& variables = m_stage.shader().variables;
        const auto variable = std::ranges::find_if(variables, [&](const glsl::Variable& one) {
            return one.storage == Storage::Uniform &&
                   glsl::originalName(one.name) == rootOf(uniform.name);
        });
        if (uniform.locations.empty() || variable == variables.end())
            continue;
        const std::optional<glsl::Type> type = typeOfUniform(*variable, uniform);
        const Bytes value = readUniformValue(m_stage.program(), uniform);
        std::vector<std::uint32_t> words(value.size() / 4);
        std::memcpy(words.data(), value.data(), words.size() * 4);
        std::span<const std::uint32_t> rest(words);
        if (type && type->words() == words.size())
            steps.trace.uniforms.push_back(
                glsl::describe(uniform.name, *type, glsl::takeScalars(*type, rest)));
        else if (!words.empty())
            steps.trace.uniforms.push_back(
                {uniform.name, uniformType(uniform.type).name, fmt::format("unit {}", words[0])});
    }
}

// What the linker has optimised away gets no value from the program, yet the probes bring it back.
void ProbedStage::warnOfInactive(glsl::Steps& steps) const {
    const glsl::Shader& shader = m_stage.shader();
    std::vector<std::string> inactive;
    for (std::size_t index = 0; index < shader.variables.size(); ++index) {
        const glsl::Variable& variable = shader.variables[index];
        const std::string name = glsl::originalName(variable.name);
        const auto isPart = [&](const auto& one) { return rootOf(one.name) == name; };
        if (variable.inBlock || name.starts_with("gl_"))
            continue;
        bool active = true;
        if (variable.storage == Storage::Uniform) {
            active = std::ranges::any_of(steps.trace.uniforms, isPart) ||
                     variable.type.name().starts_with("atomic_uint");
        } else if (variable.storage == Storage::Input && shader.stage == glsl::Stage::Vertex) {
            active = glGetAttribLocation(m_stage.program(), name.c_str()) >= 0;
            if (!active)
                std::erase_if(steps.trace.inputs, isPart);
        }
        if (!active && steps.variablesRead.contains(index))
            inactive.push_back(name);
    }
    if (!inactive.empty())
        steps.trace.warnings.push_back(
            fmt::format("No output depends on {}, so the driver takes no value for that from the "
                        "program. What the steps work out from it means nothing.",
                        fmt::join(inactive, ", ")));
}

double toleranceOf(const DebuggedStage& stage) {
    const auto isCoarse = [](const glsl::Token& token) {
        return token.text == "mediump" || token.text == "lowp";
    };
    const glsl::Shader& shader = stage.shader();
    return shader.es && std::ranges::any_of(shader.units[0].tokens, isCoarse) ? 0x1p-8 : 0x1p-16;
}

protocol::ShaderTrace traceShader(Backend& backend, const protocol::TraceShader& request) try {
    backend.checkedReplayer();
    // The real draw's calls were inlined, which may round in another way.
    if (backend.driver().find("NVIDIA") != std::string::npos) {
        try {
            if (protocol::ShaderTrace trace = traceWith(backend, request, Calls::Kept);
                trace.match == Match::Equal || trace.match == Match::Close)
                return trace;
        } catch (const std::runtime_error&) { // NOLINT(bugprone-empty-catch): the other way tells
        }
    }
    return traceWith(backend, request, Calls::Inlined);
} catch (const glsl::Untraceable& obstacle) {
    throw BadRequest(obstacle.what());
}

} // namespace stillframe::gl
