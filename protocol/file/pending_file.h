// An output file that has no name until it is whole, so that a failure or a kill leaves no trace
// and spares an earlier file of that name. One thread at a time. Throws ContainerError.
#pragma once

#include "base/os/descriptor.h"
#include "protocol/data/wire.h"

#include <filesystem>

namespace stillframe::protocol {

class PendingFile {
public:
    enum class Kind {
        Ordinary,
        Private,   // only its owner may read it
        Scratch,   // private too, and of no use after a power cut, so nobody waits for the disk
        Remakable, // ordinary, but nobody waits for the disk either
    };

    explicit PendingFile(std::filesystem::path path, Kind kind = Kind::Ordinary);
    ~PendingFile();

    void write(ByteView bytes);
    void commit();

private:
    bool isPrivate() const { return m_kind == Kind::Private || m_kind == Kind::Scratch; }
    bool awaitsDisk() const { return m_kind == Kind::Ordinary || m_kind == Kind::Private; }
    void create();
    // Whoever could not read the earlier file must not be able to read this one.
    void inheritRights() const;
    static bool meansFull(int error);
    [[noreturn]] void fail(int error) const;

    std::filesystem::path m_shownPath;
    std::filesystem::path m_finalPath;
    std::filesystem::path m_temporaryPath;
    bool m_hasTemporaryName = false;
    Kind m_kind;
    os::Descriptor m_file;
};

} // namespace stillframe::protocol
