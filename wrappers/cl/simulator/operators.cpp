#include "wrappers/cl/simulator/operators.h"

#include "player/player_loop.h"

#include <fmt/core.h>

namespace stillframe::cl {
namespace {

using player::BadRequest;
using Kind = Type::Kind;

const Type longType{Kind::Signed, "long", 8};
const Type floatType{Kind::Float, "float", 4};
const Type doubleType{Kind::Float, "double", 8};

const Value& usable(const Value& value) {
    if (!value.type->isNumber() && value.type->kind != Kind::Pointer)
        throw BadRequest("a " + value.type->name +
                         " is not a number. Name one of its members or elements.");
    if (!value.isSet())
        throw BadRequest("it uses a value that is uninitialised.");
    return value;
}

// Empty for a symbol that does not compare.
std::optional<bool> compareBy(std::string_view symbol, auto left, auto right) {
    const std::pair<std::string_view, bool> outcomes[] = {
        {"==", left == right}, {"!=", left != right}, {"<", left < right},
        {">", left > right},   {"<=", left <= right}, {">=", left >= right}};
    for (const auto& [known, outcome] : outcomes) {
        if (known == symbol)
            return outcome;
    }
    return std::nullopt;
}

std::int64_t wholeResult(std::string_view symbol, std::int64_t left, std::int64_t right) {
    const std::uint64_t a = left;
    const std::uint64_t b = right;
    if ((symbol == "/" || symbol == "%") && right == 0)
        throw BadRequest("it divides by zero.");
    switch (symbol[0]) {
    case '+':
        return a + b;
    case '-':
        return a - b;
    case '*':
        return a * b;
    case '/':
        return right == -1 ? -a : left / right;
    case '%':
        return right == -1 ? 0 : left % right;
    case '&':
        return a & b;
    case '|':
        return a | b;
    case '^':
        return a ^ b;
    case '<':
        return a << (b % 64);
    default:
        return left >> (b % 64);
    }
}

} // namespace

Value wholeNumber(std::int64_t number) {
    return {&longType, protocol::encode(number)};
}

Value realNumber(double number, bool single) {
    return single ? Value{&floatType, protocol::encode(float(number))}
                  : Value{&doubleType, protocol::encode(number)};
}

bool isTrue(const Value& value) {
    return usable(value).real() != 0;
}

const Declared& variableNamed(const std::vector<Declared>& variables, const std::string& name) {
    std::string names;
    for (const Declared& variable : variables) {
        if (variable.name == name)
            return variable;
        names += (names.empty() ? "" : ", ") + variable.name;
    }
    throw BadRequest(
        fmt::format("there is no variable '{}' there. {}", name,
                    names.empty() ? "None is in scope." : "In scope are: " + names + '.'));
}

Value valueOf(const Scope& scope, const Declared& variable) {
    const auto value = scope.group.read(scope.item, *variable.type, variable.space,
                                        scope.group.addressOf(scope.item, variable));
    return value.value_or(Value{variable.type, protocol::Bytes(variable.type->size),
                                std::vector(variable.type->size, true)});
}

Value elementOf(const Scope& scope, const Value& whole, const Value& index) {
    const Type& type = *whole.type;
    if (type.element == nullptr || type.element->size == 0 ||
        usable(index).type->kind == Kind::Float)
        throw BadRequest(
            fmt::format("a {} cannot be indexed by a {}.", type.name, index.type->name));
    const std::uint64_t at = index.integer();
    if (type.kind != Kind::Pointer) {
        if (at >= type.count)
            throw BadRequest(fmt::format("a {} has no element {}.", type.name, index.integer()));
        return whole.part(type.part(at));
    }
    const std::uint64_t address = usable(whole).integer() + at * type.element->size;
    if (const auto value = scope.group.read(scope.item, *type.element, type.space, address))
        return *value;
    throw BadRequest(scope.group.placeText(scope.item, type.space, address) + " is out of bounds.");
}

Value memberOf(const Value& whole, const std::string& name) {
    const Type& type = *whole.type;
    std::string names;
    for (std::size_t at = 0; type.kind != Kind::Array && at < type.partCount(); ++at) {
        if (type.part(at).name == name ||
            (type.kind == Kind::Vector &&
             (name == fmt::format("s{:x}", at) || name == fmt::format("s{:X}", at))))
            return whole.part(type.part(at));
        names += (names.empty() ? " It has " : ", ") + type.part(at).name;
    }
    throw BadRequest(fmt::format("a {} has no member '{}'.{}", type.name, name, names));
}

Value callFunction(const Scope& scope, const std::string& name, const Value& axis) {
    const Machine& machine = scope.group.machine();
    const std::map<std::string, Index3> answers{
        {"get_global_id", scope.item.global},     {"get_local_id", scope.item.local},
        {"get_group_id", scope.group.id()},       {"get_global_size", machine.info().global},
        {"get_local_size", machine.info().group}, {"get_num_groups", machine.groupCounts()}};
    const std::uint64_t at = usable(axis).integer();
    if (!answers.contains(name) || at > 2)
        throw BadRequest(name +
                         " cannot be called so. Only get_global_id, get_local_id, get_group_id, "
                         "get_global_size, get_local_size and get_num_groups can, with 0, 1 or 2.");
    return wholeNumber(answers.at(name).at[at]);
}

Value applyOperator(std::string_view symbol, const Value& left, const Value& right) {
    const auto isReal = [](const Value& value) { return usable(value).type->kind == Kind::Float; };
    if (const bool leftReal = isReal(left), rightReal = isReal(right); !leftReal && !rightReal) {
        if (const auto outcome = compareBy(symbol, left.integer(), right.integer()))
            return wholeNumber(*outcome);
        if (left.type->kind == Kind::Pointer || right.type->kind == Kind::Pointer)
            throw BadRequest("pointers can only be compared or indexed, as in p[3].");
        return wholeNumber(wholeResult(symbol, left.integer(), right.integer()));
    }
    const double a = left.real();
    const double b = right.real();
    if (const auto outcome = compareBy(symbol, a, b))
        return wholeNumber(*outcome);
    if (symbol.find_first_of("+-*/") != 0)
        throw BadRequest(fmt::format("{} takes whole numbers.", symbol));
    const bool single =
        !(isReal(left) && left.type->size == 8) && !(isReal(right) && right.type->size == 8);
    if (symbol == "+" || symbol == "-")
        return realNumber(symbol == "+" ? a + b : a - b, single);
    return realNumber(symbol == "*" ? a * b : a / b, single);
}

} // namespace stillframe::cl
