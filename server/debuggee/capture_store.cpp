#include "server/debuggee/capture_store.h"

#include "protocol/file/pending_file.h"
#include "server/support/log.h"

namespace stillframe::server::debuggee {

namespace fs = std::filesystem;
using replay::Capture;

CaptureStore::CaptureStore(Runtime& runtime, fs::path output, bool triggered)
    : m_runtime(runtime), m_output(std::move(output)), m_triggered(triggered) {
    // A bad path should show before the program has been played up to the wanted frame.
    const protocol::PendingFile trial(*m_output);
}

std::optional<fs::path> CaptureStore::placeFor(bool triggered) {
    if (!m_output)
        return m_runtime.folder.newPath("capture.sfc");
    return triggered == m_triggered && !m_outcome->saved ? m_output : std::nullopt;
}

std::shared_ptr<Capture> CaptureStore::finish(protocol::ContainerWriter& writer,
                                              const fs::path& path) {
    if (!m_output) {
        writer.finish();
        return std::make_shared<Capture>(m_runtime, path, Capture::File::Temporary);
    }
    const auto outcome = m_outcome.lock();
    if (outcome->saved)
        return nullptr;
    writer.finish();
    return outcome->saved = std::make_shared<Capture>(m_runtime, path, Capture::File::Kept);
}

void CaptureStore::noteFailure(const KeptError& error, bool final) {
    if (!m_output)
        tell("{}", error.message);
    else if (final)
        m_outcome->error = error;
}

std::shared_ptr<Capture> CaptureStore::saved() {
    const auto outcome = m_outcome.lock();
    if (const auto& error = outcome->error; error && !outcome->saved)
        error->raise();
    return outcome->saved;
}

} // namespace stillframe::server::debuggee
