#include "player/shaders/glsl/probes.h"

#include "player/shaders/glsl/probe_writer.h"

#include <algorithm>
#include <deque>
#include <fmt/ranges.h>

namespace stillframe::glsl {
namespace {

using Kind = Statement::Kind;
using Moment = Probe::Moment;
using Role = Probe::Role;
using Storage = Variable::Storage;

constexpr std::size_t mostWordsOfUniforms = 256;

// The part of a variable that an access stays within: no less than a vector or a matrix.
Access enclosingPart(const Shader& shader, const Access& access) {
    Access part{access.variable};
    for (const Selector& selector : access.selectors) {
        if (selector.kind == Selector::Kind::ComputedIndex || shader.typeOf(part).isNumeric())
            break;
        part.selectors.push_back(selector);
    }
    return part;
}

bool contains(const Access& whole, const Access& part) {
    return whole.variable == part.variable && whole.selectors.size() <= part.selectors.size() &&
           std::equal(whole.selectors.begin(), whole.selectors.end(), part.selectors.begin());
}

bool isMain(const Unit& unit, const Statement& statement) {
    return statement.kind == Kind::Function && unit.tokens[statement.function].text == "main";
}

// Where the vertex is chosen by a variable, the same part of each vertex that the primitive has.
std::vector<Access> forEachVertex(const Shader& shader, const std::vector<Access>& reads) {
    constexpr std::size_t mostOfPatch = 32;
    std::vector<Access> all;
    for (Access read : reads) {
        const Variable& variable = shader.variables[read.variable];
        const std::size_t length = variable.type.length;
        const bool ofPatch = shader.stage != Stage::Geometry && length % mostOfPatch == 0;
        if (variable.storage != Storage::Input || variable.type.kind != Type::Kind::Array ||
            (!read.selectors.empty() && read.selectors[0].kind != Selector::Kind::ComputedIndex)) {
            all.push_back(read);
            continue;
        }
        read.selectors.resize(std::max<std::size_t>(read.selectors.size(), 1));
        for (std::size_t at = 0; at < (ofPatch ? shader.verticesOfPatch : length); ++at) {
            read.selectors[0] = {Selector::Kind::Index, at};
            all.push_back(read);
        }
    }
    return all;
}

class UnitProber {
public:
    UnitProber(const Shader& shader, std::size_t unit, ProbedShader& out)
        : m_shader(shader), m_index(unit), m_unit(shader.units[unit]), m_writer(shader, unit, out),
          m_inRows(out.rowWidth != 0) {}

    void addAll(Probed probed) {
        for (std::size_t at = 0; at < m_unit.statements.size(); ++at) {
            const Statement& statement = m_unit.statements[at];
            m_writer.setStatement(at);
            if (m_shader.stage == Stage::Control && statement.kind == Kind::Function)
                m_inMain = isMain(m_unit, statement);
            if (m_inMain && statement.kind == Kind::Return && probed != Probed::Everything)
                m_edits.enclose(statement.all, "{ sfFinish();", "}");
            if (probed == Probed::Everything || statement.kind == Kind::Branch ||
                (probed == Probed::Outputs && setsOutput(statement)))
                add(statement);
            if (m_inMain && statement.kind == Kind::Function) {
                m_edits.after(statement.body, "sfBegin();");
                m_edits.before(statement.all.end - 1, "sfFinish();");
            }
        }
        // What those stages put out is known only from their steps.
        const bool ofPrimitives = takesPrimitives(m_shader.stage);
        Probe inputs{.moment = Moment::Inputs};
        Probe outputs{.moment = Moment::Outputs};
        if (probed == Probed::Everything)
            inputs.values =
                partsUsed(ofPrimitives ? forEachVertex(m_shader, m_unit.reads) : m_unit.reads);
        if (!ofPrimitives)
            outputs.values = partsUsed(m_unit.writes);
        m_ending =
            fmt::format("void sfInputs{0}() {{ {1}; }} void sfGlobals{0}() {{ {2} }} "
                        "void sfOutputs{0}() {{ {3}; }}\n",
                        m_index, m_writer.record(inputs), m_globals, m_writer.record(outputs));
    }

    std::string source(const std::string& declarations) {
        const std::size_t first = firstAfterDirectives(m_unit.tokens);
        if (first == m_unit.tokens.size())
            return m_edits.source() + declarations + m_ending;
        m_edits.before(first, declarations + "void sfBegin(); void sfFinish(); " +
                                  fmt::to_string(fmt::join(m_writer.declarations(), "")));
        return m_edits.source() + m_ending + (hasMain(m_unit) ? newMain() : "");
    }

private:
    std::string newMain() const {
        std::string prototypes;
        const auto callAll = [&](const char* name) {
            std::string calls;
            for (std::size_t unit = 0; unit < m_shader.units.size(); ++unit) {
                calls += fmt::format("{}{}(); ", name, unit);
                if (unit != m_index)
                    prototypes += fmt::format("void {}{}(); ", name, unit);
            }
            return calls;
        };
        const std::string inputs = callAll("sfInputs");
        const std::string globals = callAll("sfGlobals");
        const std::string outputs = callAll("sfOutputs");
        return fmt::format(
            "{}void sfBegin() {{ sfStart({}); {}sfSteps(); {}}} "
            "void sfFinish() {{ {} }} {}\n",
            prototypes, m_shader.stage == Stage::Fragment ? "gl_FragCoord.xy" : "vec2(0.0)", inputs,
            globals, m_inRows ? outputs + "sfEnd(false);" : "sfEnd(false); " + outputs,
            m_shader.stage == Stage::Control ? ""
                                             : "void main() { sfBegin(); sfMain(); sfFinish(); }");
    }

    bool setsOutput(const Statement& statement) const {
        return statement.kind == Kind::Simple &&
               std::ranges::any_of(m_unit.writes, [&](const Access& write) {
                   return statement.all.holds(write.token) &&
                          m_shader.variables[write.variable].storage == Storage::Output;
               });
    }

    // Inputs among reads, and outputs among writes. Plain uniforms can be had from the API.
    std::vector<Access> partsUsed(const std::vector<Access>& accesses) const {
        std::vector<Access> parts;
        std::size_t uniformWords = 0;
        for (const Access& access : accesses) {
            const Variable& variable = m_shader.variables[access.variable];
            const Access part = enclosingPart(m_shader, access);
            if (std::ranges::any_of(parts, [&](const Access& one) { return contains(one, part); }))
                continue;
            const std::size_t words = m_shader.typeOf(part).words();
            const bool uniform = variable.storage == Storage::Uniform &&
                                 (variable.inBlock || variable.name.starts_with("gl_")) &&
                                 uniformWords + words <= mostWordsOfUniforms;
            if (!uniform && variable.storage != Storage::Input &&
                variable.storage != Storage::Output)
                continue;
            uniformWords += uniform ? words : 0;
            std::erase_if(parts, [&](const Access& one) { return contains(part, one); });
            parts.push_back(part);
        }
        return parts;
    }

    void addSimple(Role role, Span span, std::size_t lineToken) {
        if (!holdsAny(m_unit.evaluated, span))
            return;
        const Around around = m_writer.step(role, span, lineToken);
        m_edits.before(span.first, around.beforeAsStatement());
        m_edits.after(span.end - 1, around.after + ';');
    }

    void addTest(Role role, Span test, std::size_t lineToken, const Type& type) {
        const Tokens& tokens = m_unit.tokens;
        // As in `while (bool more = next())`.
        if (test.end > test.first + 2 && tokens[test.first].isName() &&
            tokens[test.first + 1].isName())
            test.first = findOutsideBrackets(tokens, test, "=") + 1;
        const std::string kept = m_writer.temporary(type.name().c_str(), "Test", test.end);
        const Around around = m_writer.step(role, test, lineToken, type, kept);
        m_edits.before(test.first,
                       fmt::format("({}{} = ({}", around.before, kept, test.empty() ? "true" : ""));
        m_edits.before(test.end, fmt::format("), {}, {})", around.after, kept));
    }

    void addLoop(const Statement& loop) {
        const std::size_t first = loop.all.first;
        const std::size_t keyword = loop.kind == Kind::Do ? loop.test.first - 2 : first;
        m_edits.before(first, "{");
        m_edits.after(loop.all.end - 1, m_writer.record({.moment = Moment::LoopExit,
                                                         .span = loop.test,
                                                         .line = m_unit.tokens[keyword].line}) +
                                            "; }");
        if (loop.kind == Kind::For) {
            // What it declares can be recorded only by a statement, so that moves before the loop.
            m_edits.replace(first, "");
            m_edits.replace(first + 1, "");
            m_edits.after(loop.init.end, "for (;");
            addSimple(Role::LoopStep, {loop.init.first, loop.init.end + 1}, first);
        }
        addTest(Role::LoopTest, loop.test, keyword, {Type::Kind::Bool});
        if (loop.next.empty())
            return;
        const Around around = m_writer.step(Role::LoopStep, loop.next, first);
        m_edits.before(loop.next.first, around.before);
        m_edits.before(loop.next.end, ", " + around.after);
    }

    void addReturn(const Statement& statement) {
        const std::size_t first = statement.all.first;
        const auto type = m_unit.returnedTypes.find(first);
        const bool valued = type != m_unit.returnedTypes.end();
        const Around around =
            m_writer.step(Role::Return, statement.all, first,
                          valued ? std::optional(type->second) : std::nullopt, "sfResult");
        m_edits.replace(first, fmt::format("{{ {} {}", around.beforeAsStatement(),
                                           valued ? m_returnType + "sfResult =" : ""));
        m_edits.after(statement.all.end - 1,
                      fmt::format("{}; {}return {}; }}", around.after,
                                  m_inMain ? "sfFinish(); " : "", valued ? "sfResult" : ""));
    }

    void addFunction(const Statement& function) {
        m_returnType.clear();
        for (std::size_t at = function.all.first; at < function.function; ++at) {
            const std::string& word = m_unit.tokens[at].text;
            if (word == "subroutine" || word == "layout")
                at = m_unit.tokens[at + 1].partner;
            else
                m_returnType += word + ' ';
        }
        Probe call{.role = Role::Call,
                   .span = function.test,
                   .line = m_unit.tokens[function.function].line};
        for (const auto& [token, parameter] : m_unit.parameters)
            if (function.test.holds(token))
                call.values.push_back(parameter);
        m_edits.before(function.all.end - 1, m_writer.record({.moment = Moment::Leave}) + ';');
        m_edits.after(function.body, m_writer.record(call) + ';');
        m_writer.goesOnAt(function.body + 1);
    }

    void add(const Statement& statement) {
        const std::size_t first = statement.all.first;
        switch (statement.kind) {
        case Kind::Global:
            if (holdsAny(m_unit.evaluated, statement.all))
                m_globals += m_writer.step(Role::Statement, statement.all, first).after + "; ";
            return;
        case Kind::Function:
            return addFunction(statement);
        case Kind::Branch:
            return m_edits.enclose(statement.all, "{", "}");
        case Kind::Simple:
            return addSimple(Role::Statement, statement.all, first);
        case Kind::Return:
            return addReturn(statement);
        case Kind::Break:
            return m_edits.before(first,
                                  m_writer.step(Role::Break, statement.all, first).after + ';');
        case Kind::Continue:
            return m_edits.before(first,
                                  m_writer.step(Role::Statement, statement.all, first).after + ';');
        case Kind::Discard:
            return m_edits.before(first, m_writer.step(Role::Discard, statement.all, first).after +
                                             "; sfEnd(true);");
        case Kind::If:
            return addTest(Role::Test, statement.test, first, {Type::Kind::Bool});
        case Kind::Switch:
            // glslang keeps no switch that is empty.
            if (const auto type = m_unit.returnedTypes.find(first);
                type != m_unit.returnedTypes.end())
                addTest(Role::Test, statement.test, first, type->second);
            return;
        default:
            return addLoop(statement);
        }
    }

    const Shader& m_shader;
    std::size_t m_index;
    const Unit& m_unit;
    ProbeWriter m_writer;
    Edits& m_edits = m_writer.edits();
    bool m_inRows;
    bool m_inMain = false; // of a control shader
    std::string m_returnType;
    std::string m_globals; // records what their declarations have set
    std::string m_ending;
};

} // namespace

bool hasMain(const Unit& unit) {
    return std::ranges::any_of(unit.statements,
                               [&](const Statement& one) { return isMain(unit, one); });
}

Edits makeRoom(const Unit& unit, Stage stage) {
    Edits edits(unit.tokens);
    for (const Statement& statement : unit.statements) {
        const Span all = statement.all;
        if (isMain(unit, statement) && stage != Stage::Control) {
            edits.replace(statement.function, "sfMain");
        } else if (statement.kind == Kind::Global &&
                   findOutsideBrackets(unit.tokens, all, "buffer") != all.end) {
            for (std::size_t at = all.first; at < all.end; ++at)
                if (unit.tokens[at].text == "writeonly")
                    edits.replace(at, "");
        }
    }
    return edits;
}

std::uint32_t rowWidthFor(const Shader& shader) {
    std::size_t discards = 0;
    for (const Unit& unit : shader.units)
        discards += std::ranges::count(unit.statements, Kind::Discard, &Statement::kind);
    return tracing::rowWidth(discards);
}

ProbedShader addProbes(const Shader& shader, const Recorder& recorder, Probed probed) {
    ProbedShader out{.rowWidth = recorder.rowWidth};
    std::deque<UnitProber> probers;
    for (std::size_t unit = 0; unit < shader.units.size(); ++unit)
        probers.emplace_back(shader, unit, out).addAll(probed);
    const std::string declarations =
        recorder.es ? recorder.definitions(out.takers) : recorder.prototypes(out.takers);
    for (UnitProber& prober : probers)
        out.sources.push_back(prober.source(declarations));
    return out;
}

} // namespace stillframe::glsl
