// Decides which of the captures that arrive are kept, and where. Any thread.
#pragma once

#include "server/replay/capture.h"
#include "server/support/error.h"

namespace stillframe::server::debuggee {

class CaptureStore {
public:
    // Keeps every capture, as a temporary file.
    explicit CaptureStore(Runtime& runtime) : m_runtime(runtime) {}
    // Keeps only the first to be whole, from whichever process, that is or is not `triggered`.
    CaptureStore(Runtime& runtime, std::filesystem::path output, bool triggered);

    Runtime& runtime() const { return m_runtime; }
    bool keepsTemporaryFiles() const { return !m_output; }
    // Empty if the capture that is starting is not wanted.
    std::optional<std::filesystem::path> placeFor(bool triggered);
    // Null if another has won.
    std::shared_ptr<replay::Capture> finish(protocol::ContainerWriter& writer,
                                            const std::filesystem::path& path);
    // It is not `final` if another process may yet deliver the same frame.
    void noteFailure(const KeptError& error, bool final);

    // What was saved as the output; null until then. Throws after a final failure.
    std::shared_ptr<replay::Capture> saved();

private:
    struct Outcome {
        std::shared_ptr<replay::Capture> saved;
        std::optional<KeptError> error;
    };

    Runtime& m_runtime;
    std::optional<std::filesystem::path> m_output;
    bool m_triggered = false;
    Guarded<Outcome> m_outcome;
};

} // namespace stillframe::server::debuggee
