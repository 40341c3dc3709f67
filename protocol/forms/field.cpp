#include "protocol/forms/field.h"

#include <algorithm>
#include <fmt/ranges.h>
#include <stdexcept>

namespace stillframe::protocol {
namespace {

template <class T>
Field spaced(std::vector<T>& items) {
    return {[&items] { return fmt::to_string(fmt::join(items, " ")); },
            [&items](std::string_view text) {
                while (!text.empty())
                    Field(items.emplace_back()).set(takeUpTo(' ', text));
            }};
}

} // namespace

void failToRead(std::string_view text, std::string_view wanted) {
    throw std::runtime_error(fmt::format("it has '{}' in place of {}", text.substr(0, 40), wanted));
}

std::string_view takeUpTo(char separator, std::string_view& text) {
    const std::string_view part = text.substr(0, text.find(separator));
    text.remove_prefix(std::min(part.size() + 1, text.size()));
    return part;
}

Field::Field(std::string& text)
    : Field([&text] { return text; }, [&text](std::string_view read) { text = read; }) {}

Field::Field(bool& truth)
    : Field([&truth] { return truth ? "TRUE" : "FALSE"; },
            [&truth](std::string_view text) { truth = text == "TRUE"; }) {}

Field onlyIf(bool condition, Field field) {
    if (!condition)
        field.get = [] { return std::nullopt; };
    return field;
}

Field derived(std::string text) {
    return {[text = std::move(text)] { return text; }, [](std::string_view /*text*/) {}};
}

Field hexadecimal(std::uint64_t& number) {
    return {[&number] { return fmt::format("{:016x}", number); },
            [&number](std::string_view text) { number = numberFrom<std::uint64_t>(text, 16); }};
}

Field decimal(double& number, std::string (*wording)(double)) {
    return {[&number, wording] { return wording(number); },
            [&number](std::string_view text) { number = numberFrom<double>(text); }};
}

Field listOf(std::vector<std::uint32_t>& numbers) {
    return spaced(numbers);
}

Field listOf(std::vector<std::string>& words) {
    return spaced(words);
}

} // namespace stillframe::protocol
