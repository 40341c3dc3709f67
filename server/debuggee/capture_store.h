// Decides which of the captures that arrive are kept, and where. Any thread.
#pragma once

#include "server/debuggee/capture_writer.h"
#include "server/replay/capture.h"
#include "server/support/error.h"

namespace stillframe::server::debuggee {

class CaptureStore {
public:
    // Keeps every capture, as a temporary file.
    explicit CaptureStore(Runtime& runtime) : m_runtime(runtime) {}
    // Keeps only the first to be whole, from whichever process, that has that purpose.
    CaptureStore(Runtime& runtime, std::filesystem::path output, protocol::TakePurpose purpose);

    Runtime& runtime() const { return m_runtime; }
    bool keepsTemporaryFiles() const { return !m_output; }
    // Null if the capture that is starting is not wanted.
    std::shared_ptr<CaptureWriter> start(protocol::TakePurpose purpose, std::uint32_t frames = 1);

    // Null if another has won.
    std::shared_ptr<replay::Capture> finish(CaptureWriter& writer);

    // For the output: what a process had recorded when it ended. Another may yet deliver all that
    // was asked for, and a program may end in mid-frame on purpose. So it waits for `saveRemains`,
    // and unless it is `wanted`, for the program to have failed.
    using Remains = std::function<std::shared_ptr<replay::Capture>()>;
    void offerRemains(Remains save, bool wanted);
    std::shared_ptr<replay::Capture> saveRemains(bool programFailed);

    // It is not `final` if another process may yet deliver the same frame.
    void noteFailure(const KeptError& error, bool final);

    // What was saved as the output; null until then. Throws after a final failure.
    std::shared_ptr<replay::Capture> saved();

private:
    struct Outcome {
        std::shared_ptr<replay::Capture> saved;
        std::optional<KeptError> error;
        Remains remains;
        bool remainsAreWanted = false;
    };

    Runtime& m_runtime;
    std::optional<std::filesystem::path> m_output;
    protocol::TakePurpose m_purpose = protocol::TakePurpose::Planned;
    Guarded<Outcome> m_outcome;
};

} // namespace stillframe::server::debuggee
