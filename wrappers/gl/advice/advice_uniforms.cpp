// Uniforms that are set at location -1, which GL ignores in silence. Correct programs do that for
// every uniform that the compiler has dropped, so it is a warning only if another goes without.
#include "wrappers/gl/advice/advice.h"

#include "wrappers/gl/advice/storage_use.h"
#include "wrappers/gl/state/uniforms.h"

#include <fmt/format.h>
#include <numeric>

namespace stillframe::gl {
namespace {

struct Stray {
    std::size_t position;
    GLuint program;   // the program's name for it; 0 under a pipeline
    std::string name; // empty unless it was looked up just before
};

struct UniformCalls {
    std::vector<Stray> strays;
    std::map<std::pair<GLuint, GLint>, std::set<std::uint32_t>> draws; // that each is set for
};

UniformCalls findUniformCalls(const CaptureFile& file) {
    struct Context {
        GLuint program = 0;
        std::string_view failedName;
    };
    UniformCalls found;
    std::map<GLuint, Context> contexts;
    Context* context = &contexts[0];
    for (std::size_t at = 0; at < file.calls().size(); ++at) {
        const Call call = file.calls()[at];
        const Arguments arguments = call.arguments();
        if (call.error() != GL_NO_ERROR)
            continue;
        if (call.id() == Id::sfUseContext) {
            context = &contexts[arguments.at(0)];
        } else if (call.command().purpose == Purpose::UseProgram) {
            context->program = arguments.at(0);
        } else if (call.id() == Id::glGetUniformLocation ||
                   call.id() == Id::glGetUniformLocationARB) {
            context->failedName = fromWord<GLint>(arguments.result()) == -1 ? call.text(1) : "";
        } else if (call.command().find(Role::Location) &&
                   !call.is(CallFlag::Hidden | CallFlag::Skipped)) {
            const GLuint program = arguments.get(NameClass::Program, context->program);
            const std::string_view name = std::exchange(context->failedName, {});
            if (const auto location = arguments.get<GLint>(Role::Location); location == -1)
                found.strays.push_back({at, program, std::string(name)});
            else
                found.draws[{program, location}].insert(file.draws().leadUpTo(at));
        }
    }
    return found;
}

// Whether they differ in letter case, and in at most one letter of five. Digits must be the same,
// since light1 is no slip for light0.
bool looksLike(std::string_view one, std::string_view other) {
    const auto digitsOf = [](std::string_view name) {
        std::string digits(name);
        std::erase_if(digits, [](unsigned char letter) { return std::isdigit(letter) == 0; });
        return digits;
    };
    std::vector<std::size_t> edits(other.size() + 1);
    std::iota(edits.begin(), edits.end(), 0);
    for (const unsigned char letter : one) {
        std::size_t diagonal = edits[0]++;
        for (std::size_t at = 1; at < edits.size(); ++at) {
            const bool same =
                std::tolower(letter) == std::tolower(static_cast<unsigned char>(other[at - 1]));
            diagonal = std::exchange(
                edits[at], std::min({edits[at] + 1, edits[at - 1] + 1, diagonal + (same ? 0 : 1)}));
        }
    }
    return edits.back() <= std::max(one.size(), other.size()) / 5 &&
           digitsOf(one) == digitsOf(other);
}

bool takes(const Uniform& uniform, const Command& setter) {
    const UniformType& type = uniformType(uniform.type);
    const Parameter& last = setter.parameters().back();
    const std::size_t values =
        last.data == Data::Counted
            ? last.multiplier
            : setter.parameterCount - 1 - setter.find(Role::Location).value_or(0);
    return type.type == uniform.type && type.scalar == last.scalar &&
           values == std::size_t(type.columns) * type.rows;
}

bool declares(const LinkedProgram& program, const std::string& name) {
    const std::string root = name.substr(0, name.find_first_of(".["));
    return std::ranges::any_of(program.shaders, [&](const LinkedShader& shader) {
        return std::ranges::count(wordsOfSource(shader.source), root) != 0;
    });
}

Finding judge(Replayer& replayer, const UniformCalls& calls, const Stray& stray) {
    const Features& features = replayer.device().features();
    const Call call = replayer.file().calls()[stray.position];
    const GLuint program = call.command().find(NameClass::Program)
                               ? replayer.names().find(NameClass::Program, stray.program)
                               : programTakingUniforms(features);
    const std::string id =
        resourceId(replayer.file(), keyOfOurs(replayer, NameClass::Program, program));
    const auto finding = [&](Finding::Severity severity, const char* cause, const std::string& why,
                             std::vector<protocol::FaultedValue> values = {}) {
        return Finding{0,
                       severity,
                       "ignored-uniform",
                       cause,
                       fmt::format("{} sets {}location -1 of {}, which does nothing. {}",
                                   call.command().name,
                                   stray.name.empty() ? "" : '"' + stray.name + "\" at ", id, why),
                       severity == Finding::Severity::Note ? "" : id + stray.name,
                       false,
                       std::move(values)};
    };
    if (!stray.name.empty() && declares(replayer.executor().programs().linked(program), stray.name))
        return finding(Finding::Severity::Note, "unused",
                       "The shaders have that name, but as no uniform that they use.");
    std::optional<std::string> unset;
    for (const Uniform& uniform : readUniforms(features, program)) {
        if (uniform.locations.empty())
            continue;
        const auto set = calls.draws.find({stray.program, uniform.locations[0]});
        const bool neverSet = set == calls.draws.end();
        if (!stray.name.empty() && looksLike(stray.name, uniform.name) &&
            (neverSet || !set->second.contains(replayer.file().draws().leadUpTo(stray.position))))
            return finding(Finding::Severity::Warning, "misspelt",
                           fmt::format("It has \"{}\", which is not set for this draw. Check the "
                                       "spelling.",
                                       uniform.name),
                           {{"", uniform.name}});
        if (neverSet && !unset && takes(uniform, call.command()) &&
            std::ranges::all_of(readUniformValue(program, uniform), std::logical_not()))
            unset = fmt::format("{} {}", uniformType(uniform.type).name, uniform.name);
    }
    if (unset)
        return finding(Finding::Severity::Warning, "unset",
                       fmt::format("Its {} is 0, and the frame never sets that. Check the name "
                                   "given to glGetUniformLocation.",
                                   *unset));
    return finding(
        Finding::Severity::Note, "unused",
        "glGetUniformLocation gives that for a name that the shaders lack or do not use.");
}

} // namespace

void adviseOnUniforms(Findings& out, Replayer& replayer) {
    const CaptureFile& file = replayer.file();
    const UniformCalls calls = findUniformCalls(file);
    std::map<std::tuple<GLuint, std::string, Id>, Finding> verdicts;
    std::set<std::pair<std::uint32_t, const Finding*>> told;
    for (const Stray& stray : calls.strays) {
        const std::tuple key(stray.program, stray.name, file.calls()[stray.position].id());
        if (!verdicts.contains(key)) {
            replayer.seek(stray.position);
            if (replayer.inList())
                continue;
            verdicts[key] = judge(replayer, calls, stray);
            clearErrors();
        }
        const Finding& verdict = verdicts[key];
        if (const std::uint32_t draw = file.draws().leadUpTo(stray.position);
            told.emplace(draw, &verdict).second)
            out.emplace_back(verdict).draw = draw;
    }
}

} // namespace stillframe::gl
