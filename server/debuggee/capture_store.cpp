#include "server/debuggee/capture_store.h"

#include "protocol/file/pending_file.h"
#include "server/support/log.h"
#include <utility>

namespace stillframe::server::debuggee {

namespace fs = std::filesystem;
using replay::Capture;

CaptureStore::CaptureStore(Runtime& runtime, fs::path output, protocol::TakePurpose purpose)
    : m_runtime(runtime), m_output(std::move(output)), m_purpose(purpose) {
    // A bad path should show before the program has been played up to the wanted frame.
    const protocol::PendingFile trial(*m_output);
}

std::shared_ptr<CaptureWriter> CaptureStore::start(protocol::TakePurpose purpose,
                                                   std::uint32_t frames) {
    if (m_output && (purpose != m_purpose || m_outcome->saved))
        return nullptr;
    return std::make_shared<CaptureWriter>(
        m_output ? *m_output : m_runtime.folder.newPath("capture.sfc"), !m_output, frames > 1);
}

std::shared_ptr<Capture> CaptureStore::finish(CaptureWriter& arrived) {
    protocol::ContainerWriter& writer = arrived.drain();
    const fs::path& path = arrived.path();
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

void CaptureStore::offerRemains(Remains save, bool wanted) {
    const auto outcome = m_outcome.lock();
    if (!outcome->remainsAreWanted) {
        outcome->remains = std::move(save);
        outcome->remainsAreWanted = wanted;
    }
}

std::shared_ptr<Capture> CaptureStore::saveRemains(bool programFailed) {
    Remains save;
    if (const auto outcome = m_outcome.lock(); programFailed || outcome->remainsAreWanted)
        save = std::exchange(outcome->remains, {});
    return save ? save() : nullptr;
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
