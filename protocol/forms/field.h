// One value of a reply, with its way to text and its way back. It refers to the value, so it lives
// only for one statement. Any thread.
#pragma once

#include <charconv>
#include <concepts>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace stillframe::protocol {

[[noreturn]] void failToRead(std::string_view text, std::string_view wanted);

// Removes the first part from the text, with the separator after it.
std::string_view takeUpTo(char separator, std::string_view& text);

// In any locale. Empty text is 0.
template <class Number>
Number numberFrom(std::string_view text, auto... base) {
    Number number{};
    const char* end = text.data() + text.size();
    const auto result = std::from_chars(text.data(), end, number, base...);
    if (!text.empty() && (result.ec != std::errc() || result.ptr != end))
        failToRead(text, "a number");
    return number;
}

struct Field {
    using Text = std::optional<std::string>;

    std::function<Text()> get;                 // empty to leave the value out
    std::function<void(std::string_view)> set; // called only if the reply has it

    Field(std::function<Text()> getter, std::function<void(std::string_view)> setter)
        : get(std::move(getter)), set(std::move(setter)) {}
    Field(std::string& text);
    Field(bool& truth); // TRUE or FALSE
    template <std::integral Number>
    Field(Number& number)
        : Field([&number] { return std::to_string(number); },
                [&number](std::string_view text) { number = numberFrom<Number>(text); }) {}
    template <class T>
    Field(std::optional<T>& value) : Field(ifAny(value, [](T& one) { return Field(one); })) {}

    // `fieldOf` makes the field of a value that is there.
    template <class T>
    static Field ifAny(std::optional<T>& value, auto fieldOf) {
        return {[&value, fieldOf] { return value ? fieldOf(*value).get() : std::nullopt; },
                [&value, fieldOf](std::string_view text) { fieldOf(value.emplace()).set(text); }};
    }
};

// Written only if the condition holds, and read if it is there.
Field onlyIf(bool condition, Field field);
// Left out while it is empty, 0 or false.
template <class T>
Field unlessEmpty(T& value) {
    return onlyIf(value != T(), value);
}
// Follows from other values, so it is written and not read.
Field derived(std::string text);
Field hexadecimal(std::uint64_t& number);
Field decimal(double& number, std::string (*wording)(double));
// With spaces between them.
Field listOf(std::vector<std::uint32_t>& numbers);
Field listOf(std::vector<std::string>& words);

// An enum or a truth value, by its position among the names.
template <class Enum, class Names>
Field oneOf(Enum& value, const Names& names) {
    return {[&] { return std::string(names.at(std::size_t(value))); },
            [&](std::string_view text) {
                for (std::size_t at = 0; at < names.size(); ++at) {
                    if (text == names[at]) {
                        value = Enum(at);
                        return;
                    }
                }
                failToRead(text, "a known name");
            }};
}

} // namespace stillframe::protocol
