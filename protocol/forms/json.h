// Writes JSON. Any thread.
#pragma once

#include "base/text.h"

#include <cmath>
#include <fmt/format.h>
#include <optional>
#include <vector>

namespace stillframe::protocol {

class Json {
public:
    Json() : m_text("null") {}
    Json(const std::string& text) : m_text(base::jsonString(text)) {}
    Json(const char* text) : Json(std::string(text)) {}
    template <class Number>
    requires std::is_arithmetic_v<Number> Json(Number number)
        : m_text(std::isfinite(double(number)) ? fmt::to_string(number) : "null") {}
    template <class T>
    Json(const std::optional<T>& value) : Json(value ? Json(*value) : Json()) {}
    template <class T>
    Json(const std::vector<T>& items) : m_text("[") {
        for (const T& item : items)
            m_text.append(m_text.size() > 1 ? "," : "").append(Json(item).m_text);
        m_text += ']';
    }

    using Members = std::vector<std::pair<std::string, Json>>;
    static Json object(const Members& members) {
        Json made;
        made.m_text = "{";
        for (const auto& [name, value] : members)
            made.m_text.append(made.m_text.size() > 1 ? "," : "")
                .append(base::jsonString(name) + ':' + value.m_text);
        made.m_text += '}';
        return made;
    }

    const std::string& text() const { return m_text; }
    void print() const { fmt::print("{}\n", m_text); }

private:
    std::string m_text;
};

} // namespace stillframe::protocol
