// What the operators of an expression do. The main thread. Faults are thrown as BadRequest.
#pragma once

#include "wrappers/cl/simulator/expression.h"

namespace stillframe::cl {

Value wholeNumber(std::int64_t number);
Value realNumber(double number, bool single);
bool isTrue(const Value& value);

const Declared& variableNamed(const std::vector<Declared>& variables, const std::string& name);
Value valueOf(const Scope& scope, const Declared& variable);
Value elementOf(const Scope& scope, const Value& whole, const Value& index);
Value memberOf(const Value& whole, const std::string& name);
// Such as get_global_id.
Value callFunction(const Scope& scope, const std::string& name, const Value& axis);
Value applyOperator(std::string_view symbol, const Value& left, const Value& right);

} // namespace stillframe::cl
