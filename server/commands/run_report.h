// A file of what a whole run of a program has measured, which may be long. The main thread.
#pragma once

#include "protocol/file/pending_file.h"
#include "server/support/log.h"

#include <functional>
#include <optional>

namespace stillframe::server::commands {

// Opened before the program starts, so that a bad path shows at once.
class RunReport {
public:
    using Sink = std::function<void(std::string_view)>;

    explicit RunReport(const std::string& path) : m_path(path) {
        if (!path.empty())
            m_file.emplace(path);
    }

    // What a failed run has measured must not take the place of a whole run's.
    void spareEarlierFile() {
        if (std::error_code missing;
            !m_file || std::filesystem::file_size(m_path, missing) == 0 || missing)
            return;
        std::filesystem::path beside = m_path;
        beside.replace_extension(".failed" + m_path.extension().string());
        m_file.emplace(beside);
        tell("the run failed, so {} is left as it was. What was measured is in {}.",
             m_path.string(), beside.string());
    }

    void save(const std::function<void(const Sink&)>& write) {
        if (!m_file)
            return;
        constexpr std::size_t bytesInWrite = 1U << 20;
        std::string waiting;
        const auto flush = [&] {
            m_file->write({reinterpret_cast<const std::uint8_t*>(waiting.data()), waiting.size()});
            waiting.clear();
        };
        write([&](std::string_view text) {
            if ((waiting += text).size() >= bytesInWrite)
                flush();
        });
        flush();
        m_file->commit();
    }

private:
    std::filesystem::path m_path;
    std::optional<protocol::PendingFile> m_file;
};

} // namespace stillframe::server::commands
