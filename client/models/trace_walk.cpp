#include "client/models/trace_walk.h"

#include <QHash>
#include <QObject>
#include <algorithm>
#include <map>
#include <utility>

namespace stillframe::client::models {
namespace {

using connection::ShaderStep;
using connection::Variable;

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

void TraceWalk::setTrace(connection::ShaderTrace trace) {
    m_trace = std::move(trace);
    m_position = 0;
}

void TraceWalk::goTo(int position) {
    m_position = std::clamp(position, 0, end());
}

int TraceWalk::depthAt(int position) const {
    return position < end() ? m_trace.steps[position].depth : 0;
}

bool TraceWalk::breaksAt(int position) const {
    return position < end() &&
           m_breakPoints.contains({m_trace.steps[position].source, m_trace.steps[position].line});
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
    for (int at = m_position; at >= 0 && at < end(); at = m_trace.steps[at].caller)
        steps.push_back(at);
    return steps;
}

std::vector<TraceWalk::Written> TraceWalk::writesInSight(int frame) const {
    std::map<int, QHash<QString, Written>> newest; // by local, and then by path
    std::vector<int> running;
    int order = 0;
    const auto finish = [&](int depth) {
        for (; !running.empty() && depthAt(running.back()) >= depth; running.pop_back())
            for (const ShaderStep::Write& write : m_trace.steps[running.back()].writes)
                newest[write.local][write.variable.name] = {&write, running.back(), ++order};
    };
    for (int at = 0; at <= m_position && at < end(); ++at) {
        finish(depthAt(at));
        for (const int local : m_trace.steps[at].forgotten)
            newest.erase(local);
        running.push_back(at);
        if (m_trace.steps[at].kind == "call") // it comes with its parameters set
            finish(depthAt(at));
    }
    if (m_position == end())
        finish(0);
    const std::vector<int> calls = stack();
    const int depth = frame >= 0 && frame < std::ssize(calls) ? depthAt(calls[frame]) : 0;
    std::vector<Written> writes;
    for (const auto& [local, byPath] : newest)
        for (const Written& one : byPath)
            if (one.write->variable.name == "return" ? one.step == m_position - 1
                                                     : local == 0 || depthAt(one.step) == depth)
                writes.push_back(one);
    std::ranges::sort(writes, {}, &Written::order);
    return writes;
}

std::vector<Variable> TraceWalk::variables(int frame) const {
    std::map<int, std::vector<Variable>> byLocal;
    for (const Written& one : writesInSight(frame))
        merge(byLocal[one.write->variable.name == "return" ? INT_MAX : one.write->local],
              one.write->variable);
    std::vector<Variable> globals = std::exchange(byLocal[0], {});
    std::ranges::stable_sort(globals, {}, &Variable::name);
    std::vector<Variable> locals;
    for (const auto& [local, parts] : byLocal) // an inner one comes later, and hides the outer
        for (const Variable& part : parts)
            merge(locals, part);
    const bool ended = m_position == end();
    std::vector<Variable> groups{{QObject::tr("Outputs at the end"),
                                  {},
                                  {},
                                  ended ? m_trace.outputs : std::vector<Variable>()},
                                 {QObject::tr("Locals"), {}, {}, locals},
                                 {QObject::tr("Globals and outputs"), {}, {}, globals},
                                 {QObject::tr("Inputs"), {}, {}, m_trace.inputs},
                                 {QObject::tr("Uniforms"), {}, {}, m_trace.uniforms}};
    if (ended) {
        std::erase_if(groups[2].members, [&](const Variable& one) {
            return std::ranges::any_of(m_trace.outputs, [&](const Variable& output) {
                return isWithin(one.name, output.name);
            });
        });
    }
    std::erase_if(groups, [](const Variable& group) { return group.members.empty(); });
    return groups;
}

int TraceWalk::writerOf(const QString& path, int frame) const {
    int step = -1;
    for (const Written& one : writesInSight(frame))
        if (isWithin(path, one.write->variable.name) || isWithin(one.write->variable.name, path))
            step = one.step;
    return step;
}

} // namespace stillframe::client::models
