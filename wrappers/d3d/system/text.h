// Makes text of values, and speaks to the user. Any thread.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>

namespace stillframe::d3d {

std::string narrow(std::wstring_view wide); // to UTF-8
std::wstring widen(std::string_view text);
std::string floatText(float value);
std::string hexText(std::uint64_t value);
std::string lowerCase(std::string text);

template <class... Parts>
std::string concat(const Parts&... parts) {
    std::string text;
    const auto add = [&]<class Part>(const Part& part) {
        if constexpr (std::is_floating_point_v<Part>)
            text += floatText(float(part));
        else if constexpr (std::is_integral_v<Part>)
            text += std::to_string(part);
        else
            text += part;
    };
    (add(parts), ...);
    return text;
}

// Adds an item to a list.
void append(std::string& list, std::string_view item, std::string_view separator = ", ");

// The variable's value; empty if it is not set.
std::string environmentValue(const wchar_t* name);

// A line on standard error.
void tell(const std::string& message);

} // namespace stillframe::d3d
