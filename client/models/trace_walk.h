// A place in a shader's trace, the moves from it, and what the variables hold there. UI thread.
#pragma once

#include "client/connection/stepping.h"
#include "protocol/data/shader_data.h"

#include <set>

namespace stillframe::client::models {

class TraceWalk {
public:
    struct Line {
        int source = 0;
        int line = 0;
        auto operator<=>(const Line&) const = default;
    };

    void setTrace(protocol::ShaderTrace trace); // at its start; break points stay
    const protocol::ShaderTrace& trace() const { return m_trace; }

    // The step that is about to run, or `end()` once all have.
    int position() const { return m_position; }
    int end() const { return static_cast<int>(m_trace.steps.size()); }
    void goTo(int position);
    void stepOver();
    void stepOut();
    void runToBreakPoint(int direction); // 1 or -1

    void toggleBreakPoint(Line line);
    void clearBreakPoints() { m_breakPoints.clear(); }
    const std::set<Line>& breakPoints() const { return m_breakPoints; }
    bool atBreakPoint() const;

    // The step that each function is at, from the innermost.
    std::vector<int> stack() const;
    // Under headings, as that one of the stack's functions sees them.
    std::vector<connection::Variable> variables(int frame) const;
    // The step that last set the variable or a part of it; -1 if none has.
    int writerOf(const QString& path, int frame) const;

private:
    struct Written {
        const protocol::ShaderVariable* variable;
        int step;
        int order;
    };

    std::vector<Written> writesInSight(int frame) const; // the oldest first
    int nextWithin(int from, int direction, int depth) const;
    int depthAt(int position) const;
    bool breaksAt(int position) const;

    protocol::ShaderTrace m_trace;
    int m_position = 0;
    std::set<Line> m_breakPoints;
};

} // namespace stillframe::client::models
