// Something that the user typed after a name, in a URL or on the command line. Each way of reading
// it throws a BadValue error that says what would be right. Any thread.
#pragma once

#include <cstdint>
#include <limits>
#include <string>
#include <vector>

namespace stillframe::server {

class Value {
public:
    Value(std::string name, std::string_view text);

    const std::string& text() const { return m_text; } // without spaces around it
    bool boolean() const;
    double number(double lowest, double highest) const;
    // Decimal, or hexadecimal after 0x.
    std::uint64_t integer(std::uint64_t lowest = 0,
                          std::uint64_t highest = std::numeric_limits<std::uint64_t>::max()) const;
    std::vector<Value> list(char separator = ',') const;

    [[noreturn]] void reject(std::string_view wanted) const;

private:
    std::string m_name;
    std::string m_text;
};

} // namespace stillframe::server
