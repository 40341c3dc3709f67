// What the debuggers of kernels and shaders have in common. Plain values.
#pragma once

#include <QString>
#include <vector>

namespace stillframe::client::connection {

struct SourcePlace {
    QString file;
    int line = 0;
    QString text; // a function, a condition, or what happened there
    QString item;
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
