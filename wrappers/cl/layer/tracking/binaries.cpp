#include "wrappers/cl/layer/tracking/binaries.h"

#include "base/os/file.h"
#include "wrappers/cl/layer/trace/journal.h"

#include <fmt/core.h>
#include <system_error>

namespace stillframe::cl {
namespace {

struct SharedCompilation {
    std::string source;
    std::string options;
    std::string folder;
    std::vector<SourceFile> headers;
    static auto fields(auto& self) {
        return std::tie(self.source, self.options, self.folder, self.headers);
    }
};

// By name. Under objects.mutex.
auto& knownBinaries = *new std::map<std::string, std::vector<Compilation>>;

std::string nameOf(std::string_view binary) {
    return fmt::format("binary-{:x}-{}", std::hash<std::string_view>()(binary), binary.size());
}

void share(const std::string& name, const std::vector<Compilation>& compilations) {
    std::vector<SharedCompilation> shared;
    for (const Compilation& one : compilations) {
        shared.push_back({*one.source, one.options, one.folder});
        for (const auto& [header, text] : one.headers)
            shared.back().headers.push_back({header, *text});
    }
    try {
        os::makePrivateFile(besideJournal(name), protocol::encode(shared));
    } catch (const std::system_error&) {
        // Another process has shared it already, or else others must do without its source.
    }
}

std::vector<Compilation> sharedUnder(const std::string& name) try {
    const protocol::Bytes bytes = os::readOwnFile(besideJournal(name));
    std::vector<Compilation> compilations;
    for (const auto& one : protocol::decode<std::vector<SharedCompilation>>(bytes)) {
        compilations.push_back(
            {std::make_shared<std::string>(one.source), one.options, one.folder});
        for (const SourceFile& header : one.headers)
            compilations.back().headers[header.name] = std::make_shared<std::string>(header.text);
    }
    return compilations;
} catch (const protocol::WireError&) {
    return {}; // there is none, or its writer was cut short
}

} // namespace

void rememberBinary(std::string_view binary, const std::vector<Compilation>& compilations) {
    if (compilations.empty())
        return;
    const std::string name = nameOf(binary);
    if (config.captures)
        share(name, compilations);
    const std::lock_guard lock(objects.mutex);
    knownBinaries[name] = compilations;
}

std::vector<Compilation> compilationsOf(std::string_view binary) {
    const std::string name = nameOf(binary);
    if (const std::lock_guard lock(objects.mutex); knownBinaries.contains(name))
        return knownBinaries[name];
    return config.captures ? sharedUnder(name) : std::vector<Compilation>();
}

} // namespace stillframe::cl
