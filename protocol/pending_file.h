// An output file that keeps a temporary name until it is whole, so that a failure leaves no trace
// and spares an earlier file of that name. One thread at a time. Throws ContainerError.
#pragma once

#include "protocol/descriptor.h"
#include "protocol/wire.h"

#include <filesystem>

namespace stillframe::protocol {

class PendingFile {
public:
    explicit PendingFile(std::filesystem::path path);
    PendingFile(const PendingFile&) = delete;
    PendingFile& operator=(const PendingFile&) = delete;
    ~PendingFile();

    void write(ByteView bytes);
    void commit();

private:
    [[noreturn]] void fail(int error) const;

    std::filesystem::path m_shownPath;
    std::filesystem::path m_finalPath;
    std::filesystem::path m_temporaryPath;
    Descriptor m_file;
};

} // namespace stillframe::protocol
