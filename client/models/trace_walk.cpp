#include "client/models/trace_walk.h"

#include "client/connection/replies.h"

#include <QObject>
#include <algorithm>
#include <map>
#include <utility>

namespace stillframe::client::models {
namespace {

using connection::Variable;
using protocol::ShaderStep;
using protocol::ShaderVariable;

// The trace names a part by its whole path, which starts with that of the variable around it.
Variable variableOf(const ShaderVariable& traced, qsizetype pathAround = 0) {
    const QString path = toQt(traced.name);
    const QString own = path.mid(pathAround);
    Variable variable{own.startsWith('.') ? own.mid(1) : own, toQt(traced.type),
                      toQt(traced.value)};
    for (const ShaderVariable& part : traced.parts)
        variable.members.push_back(variableOf(part, path.size()));
    return variable;
}

Variable heading(const QString& title, const std::vector<ShaderVariable>& traced) {
    Variable group{title};
    for (const ShaderVariable& one : traced)
        group.members.push_back(variableOf(one));
    return group;
}

bool isWithin(const QString& part, const QString& whole) {
    return part.startsWith(whole) &&
           (part.size() == whole.size() || part[whole.size()] == '.' || part[whole.size()] == '[');
}

// False if the whole, which has that path, lists no such member.
bool replacePart(Variable& whole, const QString& path, const Variable& part) {
    if (path == part.name) {
        whole = {whole.name, part.type, part.value, part.members};
        return true;
    }
    const auto inner = std::ranges::find_if(whole.members, [&](const Variable& member) {
        return isWithin(part.name, pathOf(path, member));
    });
    if (inner == whole.members.end() || !replacePart(*inner, pathOf(path, *inner), part))
        return false;
    QStringList values;
    for (const Variable& member : whole.members)
        values << (member.value.contains(',') ? '(' + member.value + ')' : member.value);
    whole.value = values.join(", ");
    return true;
}

void merge(std::vector<Variable>& variables, const Variable& newer) {
    for (Variable& one : variables)
        if (isWithin(newer.name, one.name) && replacePart(one, one.name, newer))
            return;
    std::erase_if(variables, [&](const Variable& one) {
        return isWithin(one.name, newer.name) || isWithin(newer.name, one.name);
    });
    variables.push_back(newer);
}

} // namespace

void TraceWalk::setTrace(protocol::ShaderTrace trace) {
    m_trace = std::move(trace);
    m_position = 0;
}

void TraceWalk::goTo(int position) {
    m_position = std::clamp(position, 0, end());
}

int TraceWalk::depthAt(int position) const {
    return position < end() ? int(m_trace.steps[position].depth) : 0;
}

bool TraceWalk::breaksAt(int position) const {
    return position < end() && m_breakPoints.contains({int(m_trace.steps[position].source),
                                                       int(m_trace.steps[position].line)});
}

bool TraceWalk::atBreakPoint() const {
    return breaksAt(m_position);
}

// A break point on the way stops the move.
int TraceWalk::nextWithin(int from, int direction, int depth) const {
    int at = from + direction;
    while (at > 0 && at < end() && depthAt(at) > depth && !breaksAt(at))
        at += direction;
    return at;
}

void TraceWalk::stepOver() {
    goTo(nextWithin(m_position, 1, depthAt(m_position)));
}

void TraceWalk::stepOut() {
    goTo(nextWithin(m_position, 1, depthAt(m_position) - 1));
}

void TraceWalk::runToBreakPoint(int direction) {
    goTo(nextWithin(m_position, direction, -1));
}

void TraceWalk::toggleBreakPoint(Line line) {
    if (m_breakPoints.erase(line) == 0)
        m_breakPoints.insert(line);
}

std::vector<int> TraceWalk::stack() const {
    std::vector<int> steps;
    for (std::optional<std::uint32_t> at = m_position; at && int(*at) < end();
         at = m_trace.steps[*at].caller)
        steps.push_back(int(*at));
    return steps;
}

std::vector<TraceWalk::Written> TraceWalk::writesInSight(int frame) const {
    std::map<std::uint32_t, std::map<std::string_view, Written>>
        newest; // by local, and then by path
    std::vector<int> running;
    int order = 0;
    const auto finish = [&](int depth) {
        for (; !running.empty() && depthAt(running.back()) >= depth; running.pop_back())
            for (const ShaderVariable& set : m_trace.steps[running.back()].set)
                newest[set.local][set.name] = {&set, running.back(), ++order};
    };
    for (int at = 0; at <= m_position && at < end(); ++at) {
        finish(depthAt(at));
        for (const std::uint32_t local : m_trace.steps[at].forgotten)
            newest.erase(local);
        running.push_back(at);
        if (m_trace.steps[at].kind == ShaderStep::Kind::Call) // it comes with its parameters set
            finish(depthAt(at));
    }
    if (m_position == end())
        finish(0);
    const std::vector<int> calls = stack();
    const int depth = frame >= 0 && frame < std::ssize(calls) ? depthAt(calls[frame]) : 0;
    std::vector<Written> writes;
    for (const auto& [local, byPath] : newest)
        for (const auto& [path, one] : byPath)
            if (path == "return" ? one.step == m_position - 1
                                 : local == 0 || depthAt(one.step) == depth)
                writes.push_back(one);
    std::ranges::sort(writes, {}, &Written::order);
    return writes;
}

std::vector<Variable> TraceWalk::variables(int frame) const {
    std::map<std::uint32_t, std::vector<Variable>> byLocal;
    for (const Written& one : writesInSight(frame))
        merge(byLocal[one.variable->name == "return" ? UINT32_MAX : one.variable->local],
              variableOf(*one.variable));
    std::vector<Variable> globals = std::exchange(byLocal[0], {});
    std::ranges::stable_sort(globals, {}, &Variable::name);
    std::vector<Variable> locals;
    for (const auto& [local, parts] : byLocal) // an inner one comes later, and hides the outer
        for (const Variable& part : parts)
            merge(locals, part);
    Variable outputs;
    if (m_position == end())
        outputs = heading(QObject::tr("Outputs at the end"), m_trace.outputs);
    std::erase_if(globals, [&](const Variable& one) {
        return std::ranges::any_of(outputs.members, [&](const Variable& output) {
            return isWithin(one.name, output.name);
        });
    });
    std::vector<Variable> groups{outputs,
                                 {QObject::tr("Locals"), {}, {}, locals},
                                 {QObject::tr("Globals and outputs"), {}, {}, globals},
                                 heading(QObject::tr("Inputs"), m_trace.inputs),
                                 heading(QObject::tr("Uniforms"), m_trace.uniforms)};
    std::erase_if(groups, [](const Variable& group) { return group.members.empty(); });
    return groups;
}

int TraceWalk::writerOf(const QString& path, int frame) const {
    int step = -1;
    for (const Written& one : writesInSight(frame))
        if (const QString name = toQt(one.variable->name);
            isWithin(path, name) || isWithin(name, path))
            step = one.step;
    return step;
}

} // namespace stillframe::client::models
