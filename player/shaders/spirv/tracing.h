// Probes that follow one invocation step by step, and reading what they wrote. The editor's buffer
// must start as zeros. Any thread.
#pragma once

#include "player/shaders/spirv/probes.h"
#include "player/shaders/spirv/sites.h"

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

    // With `onlyOutputs`, the shader is all but unchanged, and serves to check a trace.
    Tracer(Editor& editor, const Interface& uses, const Listing& listing, const Identify& identify,
           bool onlyOutputs = false);

    struct Steps {
        protocol::ShaderTrace trace;
        std::vector<tracing::Output> outputs; // at its end
        std::vector<tracing::Output> stored;  // each time that it set one
    };

    // `words` start at the first row, and end with a row of zeros unless the trace was cut.
    Steps read(std::span<const std::uint32_t> words) const;

private:
    void record(Editor& editor, std::size_t site, Words words) const;

    std::vector<Site> m_sites;
    std::vector<std::string> m_texts;
    Id m_record = 0;
};

} // namespace stillframe::spirv
