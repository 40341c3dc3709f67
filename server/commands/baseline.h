// `profile --baseline`: times two captures in turns. The main thread.
#pragma once

#include "server/analysis/slowdown.h"
#include "server/commands/commands.h"

namespace stillframe::server::commands {

class BaselineCheck {
public:
    // Opens it, so that a wrong file shows before the work.
    BaselineCheck(Runtime& runtime, const Options& options, Caller& caller);

    // Until it is clear, or has taken too long.
    void measure(server::replay::Capture& capture, std::uint64_t frame, Caller& caller);

    bool passed() const { return m_slowdown.verdict() != analysis::Slowdown::Verdict::Slower; }
    std::string sentence() const;
    Json json() const;

private:
    void takeTurns(server::replay::Capture& baseline, server::replay::Capture& capture,
                   std::uint64_t frame, Caller& caller);

    Runtime& m_runtime;
    server::replay::Capture m_baseline;
    std::uint64_t m_frame;
    analysis::Slowdown m_slowdown;
    protocol::Times m_baselineTimes;
    protocol::Times m_times;
};

} // namespace stillframe::server::commands
