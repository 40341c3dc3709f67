// What the user types to see a value or to make a break point conditional: a C expression without
// side effects or casts. The main thread. Its faults are thrown as BadRequest.
#pragma once

#include "wrappers/cl/simulator/group.h"

#include <functional>

namespace stillframe::cl {

// One frame of one work-item.
struct Scope {
    Group& group;
    const Item& item;
    const std::vector<Declared>& variables;
};

class Expression {
public:
    explicit Expression(const std::string& text);

    Value evaluate(const Scope& scope) const { return m_root(scope); }
    bool holds(const Scope& scope) const;
    // Throws unless every name in it is one of these.
    void checkNames(const std::vector<Declared>& variables) const;

    using Node = std::function<Value(const Scope&)>;

private:
    Node m_root;
    std::vector<std::string> m_names;
};

} // namespace stillframe::cl
