#include "player/shaders/glsl/watch.h"

#include "player/shaders/glsl/es_upgrade.h"
#include "player/shaders/glsl/probes.h"

#include <algorithm>
#include <fmt/format.h>

namespace stillframe::glsl {
namespace {

using Kind = Statement::Kind;

// Where a line's variables are looked at: after what it sets, before it decides or jumps, and
// inside a loop or a function that it opens.
struct Stop {
    const Statement* statement;
    std::size_t token;
    bool after;
    Access access;
};

std::optional<Stop> stopOf(const Unit& unit, const Statement& statement) {
    switch (statement.kind) {
    case Kind::Global:
    case Kind::Branch:
        return std::nullopt;
    case Kind::Simple:
        return Stop{&statement, statement.all.end - 1, true};
    case Kind::Function:
        return Stop{&statement, statement.body, true};
    case Kind::For:
    case Kind::While:
    case Kind::Do:
        return Stop{&statement, statement.body, unit.tokens[statement.body].text == "{"};
    default:
        return Stop{&statement, statement.all.first, false};
    }
}

bool isOnLine(const Unit& unit, const Statement& statement, std::uint32_t line) {
    const std::size_t last = statement.kind == Kind::Simple ? statement.all.end - 1
                             : statement.test.empty()       ? statement.all.first
                                                            : statement.test.end;
    const std::size_t first =
        statement.kind == Kind::Do ? statement.test.first : statement.all.first;
    return unit.tokens[first].line <= line && line <= unit.tokens[last].line;
}

// The innermost of that name.
std::optional<std::size_t> findVariable(const Shader& shader, std::size_t unit, std::size_t token,
                                        const std::string& name) {
    const Tokens& tokens = shader.units[unit].tokens;
    std::optional<std::size_t> found;
    for (std::size_t at = 0; at < shader.variables.size(); ++at) {
        const Variable& one = shader.variables[at];
        if (originalName(one.name) != name)
            continue;
        const bool known =
            one.storage == Variable::Storage::Local
                ? one.unit == unit && one.scope.holds(token)
                : one.name.starts_with("gl_") ||
                      std::any_of(tokens.begin(), tokens.begin() + std::ptrdiff_t(token),
                                  [&](const Token& word) { return word.text == one.name; });
        if (known && (!found || one.scope.first > shader.variables[*found].scope.first))
            found = at;
    }
    return found;
}

Stop findStop(const Shader& shader, const Watch& watch) {
    const Unit& unit = shader.units[watch.unit];
    const std::size_t rootEnd = std::min(watch.name.find_first_of(".["), watch.name.size());
    const std::string root = watch.name.substr(0, rootEnd);
    std::vector<Stop> stops;
    bool hasCode = false;
    for (const Statement& statement : unit.statements) {
        std::optional<Stop> stop = stopOf(unit, statement);
        if (!stop || !isOnLine(unit, statement, watch.line))
            continue;
        hasCode = true;
        const auto variable = findVariable(shader, watch.unit, stop->token, root);
        if (!variable)
            continue;
        const Type& type = shader.variables[*variable].type;
        const std::string rest = watch.name.substr(rootEnd);
        auto selectors = readSelectors(type, rest);
        if (!selectors && shader.es)
            selectors = readSelectors(type, upgradedName(rest, 100));
        if (!selectors)
            throw BadWatch(fmt::format("{} is a {}, which has no part {}. Give a member, an index "
                                       "within its bounds, or components such as .xy.",
                                       root, originalName(type.name()), rest));
        stop->access = {*variable, *selectors};
        stops.push_back(std::move(*stop));
    }
    if (!hasCode)
        throw BadWatch(fmt::format("line {} has no statement. Give a line from a step of "
                                   "FD/ShaderTrace.xml.",
                                   watch.line));
    if (stops.empty())
        throw BadWatch(fmt::format("no variable '{}' is in use at line {}. Give a name that "
                                   "FD/ShaderTrace.xml shows there.",
                                   root, watch.line));
    // Of several on the line, the last that sets it counts, or else the first.
    const auto sets = [&](const Stop& stop) {
        return stop.statement->kind == Kind::Simple &&
               std::ranges::any_of(unit.writes, [&](const Access& write) {
                   return write.variable == stop.access.variable &&
                          stop.statement->all.holds(write.token);
               });
    };
    const auto last = std::find_if(stops.rbegin(), stops.rend(), sets);
    return last == stops.rend() ? stops.front() : *last;
}

void demoteOutputs(const Unit& unit, Edits& edits) {
    const Tokens& tokens = unit.tokens;
    for (std::size_t at = 0; at < tokens.size(); ++at)
        if (demotedName(tokens[at].text) != tokens[at].text)
            edits.replace(at, demotedName(tokens[at].text));
    for (const Statement& one : unit.statements) {
        if (one.kind != Kind::Global || findOutsideBrackets(tokens, one.all, "out") == one.all.end)
            continue;
        if (findOutsideBrackets(tokens, one.all, "gl_FragDepth") != one.all.end)
            continue;
        for (std::size_t at = one.all.first; at < one.all.end; ++at) {
            const std::string& word = tokens[at].text;
            if (word == "layout")
                for (const std::size_t last = tokens[at + 1].partner; at <= last; ++at)
                    edits.replace(at, "");
            if (const std::string& next = tokens[at].text;
                next == "out" || next == "invariant" || next == "varying")
                edits.replace(at, "");
        }
    }
}

std::string libraryFor(const Type& type, const std::string& carrier, const Watch& watch, bool es) {
    return fmt::format("layout(location = 0) out {0}uvec4 sfOutput; {0}uvec4 sfBits = uvec4({1}u); "
                       "{0}uint sfTurn = 0u; "
                       "void sfWatch({0}{2} value) {{ sfTurn++; if ({3}) sfBits = {4}(value); }} "
                       "void sfEnd() {{ sfOutput = sfBits; }} ",
                       es ? "highp " : "", notReached, carrier,
                       watch.turn == 0 ? "true" : fmt::format("sfTurn == {}u", watch.turn),
                       type.kind == Type::Kind::Float || type.kind == Type::Kind::Double
                           ? "floatBitsToUint"
                           : "uvec4");
}

} // namespace

std::string demotedName(const std::string& path) {
    const std::string_view root = std::string_view(path).substr(0, path.find_first_of(".["));
    return root == "gl_FragColor" || root == "gl_FragData" ? "sf" + path.substr(3) : path;
}

WatchedShader addWatch(const Shader& shader, const Watch& watch) {
    const Stop stop = findStop(shader, watch);
    WatchedShader watched{shader.typeOf(stop.access)};
    const Type& type = watched.type;
    if (type.kind > Type::Kind::Double || type.columns > 1)
        throw BadWatch(fmt::format("{} is a {}, and a picture shows only a scalar or a vector of "
                                   "floats or 32-bit integers. Give a part of it, if it has one.",
                                   watch.name, originalName(type.name())));
    const std::string carrier = type.kind == Type::Kind::Uint  ? "uvec4"
                                : type.kind < Type::Kind::Uint ? "ivec4"
                                                               : "vec4";
    std::string value = demotedName(shader.pathOf(stop.access));
    for (std::size_t at = type.rows; at < 4; ++at)
        value += ", 0";
    const std::string library = libraryFor(type, carrier, watch, shader.es);
    watched.library = shader.es ? "" : library;
    for (std::size_t index = 0; index < shader.units.size(); ++index) {
        const Unit& unit = shader.units[index];
        Edits edits = makeRoom(unit);
        demoteOutputs(unit, edits);
        if (const std::size_t first = firstAfterDirectives(unit.tokens); first < unit.tokens.size())
            edits.before(first, shader.es ? library
                                          : fmt::format("vec4 sfFragColor; vec4 "
                                                        "sfFragData[gl_MaxDrawBuffers]; void "
                                                        "sfWatch({}); void sfEnd();",
                                                        carrier));
        for (const Statement& statement : unit.statements)
            if (statement.kind == Kind::Branch)
                edits.enclose(statement.all, "{", "}");
        const std::string call = fmt::format("sfWatch({0}({1}));", carrier, value);
        if (index == watch.unit)
            stop.after ? edits.after(stop.token, call) : edits.before(stop.token, call);
        watched.sources.push_back(edits.source());
        if (hasMain(unit))
            watched.sources.back() +=
                fmt::format("void main() {{ sfMain(); if ({}) discard; sfEnd(); }}\n",
                            watch.rejection.empty() ? "false" : watch.rejection);
    }
    return watched;
}

} // namespace stillframe::glsl
