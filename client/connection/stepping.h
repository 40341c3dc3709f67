// What the debuggers of kernels and shaders have in common. Plain values.
#pragma once

#include <QString>
#include <vector>

namespace stillframe::client::connection {

struct SourcePlace {
    QString file;
    int line = 0;
    QString text; // a function, a condition, or what happened there
};

// One run of a shader within a draw, as the user names it.
struct ShaderRun {
    enum class Kind { Pixel, Vertex, Invocation, Geometry, Control, Evaluation };
    Kind kind = Kind::Pixel;
    QString numbers; // with commas between them; empty if there is no run
    int output = 0;
};

struct Variable {
    QString name; // of a member, only its own part: `colour` or `[2]`
    QString type; // empty for a heading over other variables
    QString value;
    std::vector<Variable> members;
};

inline QString pathOf(const QString& whole, const Variable& member) {
    return whole + (member.name.startsWith('[') ? "" : ".") + member.name;
}

} // namespace stillframe::client::connection
