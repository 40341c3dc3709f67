// Probes that follow one invocation step by step, and reading what they wrote. The editor's buffer
// must start as zeros. Any thread.
#pragma once

#include "player/shaders/spirv/probes.h"
#include "player/shaders/spirv/sites.h"
#include "player/shaders/trace/rows.h"

namespace stillframe::spirv {

// Writes code that gives an invocation's numbers.
using Identify = std::function<Words()>;

class Tracer {
public:
    // Row 0 has the numbers of the invocation that is wanted, and row 1 any more. Word 8 counts
    // those that have them, of which the one that word 9 gives is followed.
    static constexpr std::uint32_t wantedWords = 8;
    static constexpr std::uint32_t firstRow = 4;
    static constexpr std::uint32_t rows = 1 << 21;

    enum class Way : std::uint8_t {
        Storing,
        InRows,      // as in trace/rows.h. Word 8 then counts the runs, and word 9 has no say
        OnlyOutputs, // the shader is all but unchanged, and serves to check a trace
    };

    Tracer(Editor& editor, const Interface& uses, const Listing& listing, const Identify& identify,
           Way way);

    struct Steps {
        protocol::ShaderTrace trace;
        std::vector<tracing::Output> outputs; // at its end
        std::vector<tracing::Output> stored;  // each time that it set one
    };

    // `words` start at the first row, and end with a row of zeros unless the trace was cut.
    Steps read(std::span<const std::uint32_t> words) const;
    // Empty if it must be taken by storing after all.
    std::optional<Steps> readRows(const tracing::RowRuns& run) const;
    std::uint32_t rowWidth() const { return m_rowWidth; }

private:
    bool followsLastSite(const Module& module, std::size_t site) const;

    std::vector<Site> m_sites;
    std::vector<std::string> m_texts;
    std::uint32_t m_rowWidth = 0;
    std::vector<tracing::ProbeShape> m_shapes;
};

} // namespace stillframe::spirv
