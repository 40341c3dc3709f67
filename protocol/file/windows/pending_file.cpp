#include "protocol/file/pending_file.h"

#include "base/os/windows/owner.h"

#include <aclapi.h>
#include <fcntl.h>
#include <io.h>

#include <algorithm>

namespace stillframe::protocol {
namespace {

HANDLE handleOf(const os::Descriptor& file) {
    return reinterpret_cast<HANDLE>(_get_osfhandle(file.get()));
}

int lastErrno() {
    const std::error_code error = os::lastError();
    return error.category() == std::generic_category() ? error.value() : EACCES;
}

// Windows then deletes it even if this process is killed.
bool deleteOnClosing(HANDLE file, bool deletes) {
    FILE_DISPOSITION_INFO disposition{deletes};
    return SetFileInformationByHandle(file, FileDispositionInfo, &disposition, sizeof disposition);
}

} // namespace

void PendingFile::create() {
    os::Handle file = os::own(
        CreateFileW(m_temporaryPath.c_str(), GENERIC_WRITE | DELETE | WRITE_DAC, FILE_SHARE_DELETE,
                    !isPrivate() ? nullptr : os::onlyForThisUser(), CREATE_NEW, 0, nullptr));
    if (!file)
        fail(lastErrno());
    m_hasTemporaryName = true;
    deleteOnClosing(file.get(), true);
    m_file = os::Descriptor(
        _open_osfhandle(reinterpret_cast<std::intptr_t>(file.release()), _O_WRONLY | _O_NOINHERIT));
    inheritRights();
}

void PendingFile::write(ByteView bytes) {
    constexpr std::size_t mostAtOnce = 1 << 30;
    for (DWORD written = 0; !bytes.empty(); bytes = bytes.subspan(written))
        if (!WriteFile(handleOf(m_file), bytes.data(), DWORD(std::min(bytes.size(), mostAtOnce)),
                       &written, nullptr))
            fail(lastErrno());
}

void PendingFile::inheritRights() const {
    PACL list = nullptr;
    PSECURITY_DESCRIPTOR earlier = nullptr;
    if (isPrivate() ||
        GetNamedSecurityInfoW(m_finalPath.c_str(), SE_FILE_OBJECT, DACL_SECURITY_INFORMATION,
                              nullptr, nullptr, &list, nullptr, &earlier) != ERROR_SUCCESS)
        return;
    SECURITY_DESCRIPTOR_CONTROL control = 0;
    DWORD revision = 0;
    GetSecurityDescriptorControl(earlier, &control, &revision);
    SetSecurityInfo(handleOf(m_file), SE_FILE_OBJECT,
                    DACL_SECURITY_INFORMATION | ((control & SE_DACL_PROTECTED) != 0
                                                     ? PROTECTED_DACL_SECURITY_INFORMATION
                                                     : UNPROTECTED_DACL_SECURITY_INFORMATION),
                    nullptr, nullptr, list, nullptr);
    LocalFree(earlier);
}

void PendingFile::commit() {
    // Some file systems report a full disk only when the data is flushed.
    if ((awaitsDisk() && !FlushFileBuffers(handleOf(m_file))) ||
        !deleteOnClosing(handleOf(m_file), false))
        fail(lastErrno());
    m_file = {};
    if (!MoveFileExW(m_temporaryPath.c_str(), m_finalPath.c_str(), MOVEFILE_REPLACE_EXISTING)) {
        // A file that someone reads cannot be replaced, but it can be moved and then deleted.
        const std::wstring aside = m_temporaryPath.native() + L".old";
        if (!MoveFileExW(m_finalPath.c_str(), aside.c_str(), 0))
            fail(lastErrno());
        if (!MoveFileExW(m_temporaryPath.c_str(), m_finalPath.c_str(), 0)) {
            const int error = lastErrno();
            MoveFileExW(aside.c_str(), m_finalPath.c_str(), 0);
            fail(error);
        }
        DeleteFileW(aside.c_str());
    }
    m_hasTemporaryName = false;
}

bool PendingFile::meansFull(int error) {
    return error == ENOSPC;
}

} // namespace stillframe::protocol
