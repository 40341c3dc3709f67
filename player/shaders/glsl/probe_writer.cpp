#include "player/shaders/glsl/probe_writer.h"

#include <fmt/format.h>

namespace stillframe::glsl {

using Moment = Probe::Moment;

ProbeWriter::ProbeWriter(const Shader& shader, std::size_t unit, ProbedShader& out)
    : m_shader(shader), m_index(unit), m_unit(shader.units[unit]), m_out(out),
      m_edits(makeRoom(m_unit, shader.stage)) {}

std::string ProbeWriter::temporary(const char* type, const char* stem, std::size_t token) {
    std::string name = fmt::format("sf{}{}_{}", stem, m_index, token);
    const bool precise = m_shader.es && type != std::string_view("bool");
    m_temporaries.insert(fmt::format("{}{} {}; ", precise ? "highp " : "", type, name));
    return name;
}

std::string ProbeWriter::put(const std::string& path, const Type& type) {
    std::string calls;
    for (const Leaf& leaf : isRecorded(type) ? leavesOf(path, type) : std::vector<Leaf>()) {
        const bool matrix = leaf.type.columns > 1;
        const std::string name = (matrix ? leaf.type.element() : leaf.type).name();
        m_out.recorded.insert(name);
        for (std::size_t column = 0; column < leaf.type.columns; ++column)
            calls += fmt::format(", sfPut_{}({}{})", name, leaf.path,
                                 matrix ? fmt::format("[{}]", column) : "");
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

std::string ProbeWriter::record(Probe probe, const std::string& result) {
    probe.unit = m_index;
    probe.statement = m_statement;
    std::string calls = fmt::format("sfProbe({})", m_out.probes.size());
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
    for (const Access& write : m_unit.writes) {
        if (!span.holds(write.token))
            continue;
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
    if (holdsAny(m_unit.calls, span) &&
        m_unit.statements[m_statement].kind != Statement::Kind::Global) {
        probe.moment = Moment::Begin;
        around.before += record(probe) + ", ";
        probe.moment = Moment::End;
    }
    probe.result = std::move(type);
    probe.values = std::move(values);
    around.after = record(probe, result) + extras;
    return around;
}

} // namespace stillframe::glsl
