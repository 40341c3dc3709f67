#include "player/shaders/glsl/probe_writer.h"

#include <fmt/format.h>

namespace stillframe::glsl {

using Moment = Probe::Moment;

ProbeWriter::ProbeWriter(const Shader& shader, std::size_t unit, ProbedShader& out)
    : m_shader(shader), m_index(unit), m_unit(shader.units[unit]), m_out(out),
      m_edits(makeRoom(m_unit, shader.stage)) {
    for (std::size_t at = 0; at < m_unit.writes.size(); ++at)
        m_writesByToken.emplace(m_unit.writes[at].token, at);
}

std::string ProbeWriter::temporary(const char* type, const char* stem, std::size_t token) {
    std::string name = fmt::format("sf{}{}_{}", stem, m_index, token);
    const bool precise = m_shader.es && type != std::string_view("bool");
    m_temporaries.insert(fmt::format("{}{} {}; ", precise ? "highp " : "", type, name));
    return name;
}

std::string ProbeWriter::take(const std::string& type, std::uint32_t words,
                              const std::string& value) {
    const Taker& taker = *m_out.takers.insert({type, m_out.nextCell}).first;
    if (m_out.rowWidth != 0)
        m_out.nextCell = (m_out.nextCell + words) % m_out.rowWidth;
    m_out.shapes.back().words += type.empty() ? 0 : words;
    return fmt::format("{}({})", taker.name(), value);
}

std::string ProbeWriter::put(const std::string& path, const Type& type) {
    std::string calls;
    for (const Leaf& leaf : isRecorded(type) ? leavesOf(path, type) : std::vector<Leaf>()) {
        const bool matrix = leaf.type.columns > 1;
        const Type part = matrix ? leaf.type.element() : leaf.type;
        for (std::size_t column = 0; column < leaf.type.columns; ++column)
            calls += ", " + take(part.name(), part.words(),
                                 leaf.path + (matrix ? fmt::format("[{}]", column) : ""));
    }
    return calls;
}

// An index is kept as it is worked out, since doing so again could give another.
std::string ProbeWriter::put(const Access& access) {
    std::string calls;
    std::string path = m_shader.variables[access.variable].name;
    Type type = m_shader.variables[access.variable].type;
    for (const Selector& selector : access.selectors) {
        if (selector.kind == Selector::Kind::ComputedIndex) {
            const std::size_t closing = m_unit.tokens[selector.index].partner;
            std::string index = m_unit.tokens[closing - 1].text;
            // A control shader may choose the vertex that it writes in no other way.
            if (index != "gl_InvocationID" || closing != selector.index + 2) {
                index = temporary("int", "Index", selector.index);
                m_edits.replace(selector.index, fmt::format("[{} = int((", index));
                m_edits.replace(closing, "))]");
            }
            calls += put(index, {Type::Kind::Int});
            path += '[' + index + ']';
        } else if (selector.kind == Selector::Kind::Index && type.isNumeric() &&
                   type.columns == 1) {
            path += {'.', "xyzw"[selector.index % 4]}; // as in the recorder's own functions
        } else {
            path += textOf(type, selector);
        }
        type = select(type, selector);
    }
    return calls + put(path, type);
}

std::string ProbeWriter::record(Probe probe, const std::string& result, bool implied) {
    probe.unit = m_index;
    probe.statement = m_statement;
    m_out.shapes.push_back({.implied = implied});
    m_goesOnAt.reset();
    std::string calls = implied ? "true" : take("", 1, std::to_string(m_out.probes.size()));
    if (probe.result)
        calls += put(result, *probe.result);
    for (const Access& value : probe.values)
        calls += put(value);
    m_out.probes.push_back(std::move(probe));
    return calls;
}

// The flag is set when the operator goes on to its second operand.
std::string ProbeWriter::flagOf(const Guard& guard) {
    std::string flag = temporary("bool", "Went", guard.token);
    const std::string& sign = m_unit.tokens.at(guard.token).text;
    m_edits.replace(guard.token, fmt::format("{} {}({} = true){}", sign, sign == "||" ? "!" : "",
                                             flag, sign == "?" ? "," : ' ' + sign));
    return flag;
}

Around ProbeWriter::step(Probe::Role role, Span span, std::size_t lineToken,
                         std::optional<Type> type, const std::string& result) {
    Probe probe{.role = role, .span = span, .line = m_unit.tokens[lineToken].line};
    Around around;
    std::string extras;
    std::vector<Access> values;
    std::set<std::size_t> writes;
    for (auto one = m_writesByToken.lower_bound(span.first);
         one != m_writesByToken.end() && span.holds(one->first); ++one)
        writes.insert(one->second);
    for (const std::size_t at : writes) {
        const Access& write = m_unit.writes[at];
        if (write.guards.empty()) {
            values.push_back(write);
            continue;
        }
        extras += ", ";
        for (const Guard& guard : write.guards) {
            const std::string flag = flagOf(guard);
            around.before += flag + " = false, ";
            extras += (guard.otherwise ? "!" : "") + flag + " && ";
        }
        Probe extra = probe;
        extra.moment = Moment::Extra;
        extra.values = {write};
        extras += '(' + record(extra) + ')';
    }
    const Statement& statement = m_unit.statements[m_statement];
    const auto isImplied = [&] { return m_out.rowWidth != 0 && m_goesOnAt == statement.all.first; };
    if (holdsAny(m_unit.calls, span) && statement.kind != Statement::Kind::Global) {
        probe.moment = Moment::Begin;
        around.before += record(probe, {}, isImplied()) + ", ";
        probe.moment = Moment::End;
    }
    probe.result = std::move(type);
    probe.values = std::move(values);
    around.after = record(probe, result, isImplied()) + extras;
    // One that is all of a branch comes just after that in the list.
    if (statement.kind == Statement::Kind::Simple && extras.empty() &&
        m_unit.statements[m_statement - 1].all.end != statement.all.end)
        goesOnAt(statement.all.end);
    return around;
}

} // namespace stillframe::glsl
