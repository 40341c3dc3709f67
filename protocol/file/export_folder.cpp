#include "protocol/file/export_folder.h"

#include "base/text.h"
#include "protocol/file/container.h"
#include "protocol/file/pending_file.h"

#include <fstream>
#include <set>
#include <utility>

namespace stillframe::protocol {
namespace {

namespace fs = std::filesystem;

// A line for each file, with a hash of it.
constexpr const char* listName = ".exported";
// What `make` adds.
constexpr const char* programName = "frame";

std::string lineFor(const std::string& name, ByteView bytes) {
    return std::to_string(contentKeyOf(bytes)[0]) + ' ' + name;
}

Bytes contentsOf(const fs::path& path) {
    Bytes bytes(fs::file_size(path));
    std::ifstream(path, std::ios::binary)
        .read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes));
    return bytes;
}

bool staysInside(const std::string& name) {
    constexpr const char* allowed =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_./";
    return name.find_first_not_of(allowed) == name.npos && name.find_first_not_of("./") == 0 &&
           name.find("/.") == name.npos;
}

} // namespace

ExportFolder::ExportFolder(fs::path path) : m_path(std::move(path)) {
    ownFiles();
}

std::vector<fs::path> ExportFolder::ownFiles() const {
    std::vector<fs::path> files;
    if (!fs::exists(m_path))
        return files;
    if (!fs::is_directory(m_path))
        throw std::runtime_error(m_path.string() +
                                 " is a file. Name a folder that is new or empty.");
    std::set<std::string> listed;
    std::ifstream list(m_path / listName);
    for (std::string line; std::getline(list, line);)
        listed.insert(line);
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(m_path)) {
        if (entry.is_directory() && !entry.is_symlink() && !listed.empty())
            continue;
        const std::string name = entry.path().lexically_relative(m_path).generic_string();
        if (listed.empty() || entry.is_symlink() || !entry.is_regular_file() ||
            (name != listName && name != programName &&
             !listed.contains(lineFor(name, contentsOf(entry.path())))))
            throw std::runtime_error(m_path.string() + " holds " + base::printableLine(name) +
                                     ", which no export left as it is. Name a folder that is new "
                                     "or empty.");
        files.push_back(entry.path());
    }
    return files;
}

void ExportFolder::add(const std::string& name, ByteView bytes) try {
    if (!staysInside(name))
        throw std::runtime_error("the export names a file outside its folder.");
    if (!std::exchange(m_begun, true))
        for (const fs::path& file : ownFiles())
            fs::remove(file);
    fs::create_directories((m_path / name).parent_path());
    std::ofstream(m_path / listName, std::ios::app | std::ios::binary)
        << lineFor(name, bytes) << '\n';
    PendingFile file(m_path / name, PendingFile::Kind::Remakable);
    file.write(bytes);
    file.commit();
} catch (const fs::filesystem_error& error) {
    throw std::runtime_error("cannot write " + error.path1().string() + ": " +
                             error.code().message() + ". Choose another folder.");
}

} // namespace stillframe::protocol
