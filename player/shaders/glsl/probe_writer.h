// Writes the GLSL that records a step, for one shader object. Any thread.
#pragma once

#include "player/shaders/glsl/probes.h"

namespace stillframe::glsl {

// Expressions to evaluate around a step.
struct Around {
    std::string before; // with a comma at its end, unless it is empty
    std::string after;

    std::string beforeAsStatement() const { return before.empty() ? "" : before + "true;"; }
};

class ProbeWriter {
public:
    // It adds its probes to `out`, and makes edits within the expressions that it records.
    ProbeWriter(const Shader& shader, std::size_t unit, ProbedShader& out);

    Edits& edits() { return m_edits; }
    void setStatement(std::size_t statement) { m_statement = statement; }
    // `result` is the name of what holds the probe's result.
    std::string record(Probe probe, const std::string& result = {}, bool implied = false);
    Around step(Probe::Role role, Span span, std::size_t lineToken, std::optional<Type> type = {},
                const std::string& result = {});
    // After the last probe, control always comes to that token. A probe there is then implied.
    void goesOnAt(std::size_t token) { m_goesOnAt = token; }
    // The name of a global that belongs to that token.
    std::string temporary(const char* type, const char* stem, std::size_t token);
    const std::set<std::string>& declarations() const { return m_temporaries; }

private:
    std::string take(const std::string& type, std::uint32_t words, const std::string& value);
    std::string put(const std::string& path, const Type& type);
    std::string put(const Access& access);
    std::string flagOf(const Guard& guard);

    const Shader& m_shader;
    std::size_t m_index;
    const Unit& m_unit;
    ProbedShader& m_out;
    Edits m_edits;
    std::size_t m_statement = 0;
    std::optional<std::size_t> m_goesOnAt;
    std::multimap<std::size_t, std::size_t> m_writesByToken;
    std::set<std::string> m_temporaries;
};

} // namespace stillframe::glsl
