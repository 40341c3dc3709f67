#include "server/launch/wrappers.h"

#include "server/support/error.h"
#include "server/support/words.h"

#include <algorithm>
#include <pugixml.hpp>

namespace stillframe::server::launch {
namespace {

namespace fs = std::filesystem;

constexpr const char* remedy = "Build or install Stillframe again";

Wrapper readManifest(const fs::path& file) {
    pugi::xml_document document;
    if (const pugi::xml_parse_result result = document.load_file(file.c_str()); !result)
        throw Error(Fault::Failed, "cannot read {}: {}. {}.", file.string(), result.description(),
                    remedy);
    const auto field = [&](const char* tag) {
        const std::string_view text = trimmed(document.child("wrapper").child_value(tag));
        if (text.empty())
            throw Error(Fault::Failed, "{} has no <{}>. {}.", file.string(), tag, remedy);
        return std::string(text);
    };
    Wrapper wrapper{field("name"),
                    field("API"),
                    field("Description"),
                    file.parent_path() / field("library"),
                    file.parent_path() / field("player"),
                    document.child("wrapper").child("variable").text().as_string("LD_PRELOAD"),
                    document.child("wrapper").child_value("work") == std::string_view("kernels")};
    if (document.child("wrapper").child("launcher"))
        wrapper.launcher = file.parent_path() / field("launcher");
    for (const pugi::xml_node api : document.child("wrapper").children("partOf"))
        wrapper.partOf.emplace_back(api.child_value());
    wrapper.howToGetPlayer = trimmed(document.child("wrapper").child_value("howToGetPlayer"));
    return wrapper;
}

} // namespace

void requirePlayer(const Wrapper& wrapper) {
    if (std::error_code ignored; !fs::exists(wrapper.player, ignored))
        throw Error(Fault::Failed, "{} is missing. {}.", wrapper.player.string(),
                    wrapper.howToGetPlayer.empty() ? remedy : wrapper.howToGetPlayer);
}

fs::path libraryFolder() {
    return fs::read_symlink("/proc/self/exe").parent_path().parent_path() / "lib" / "stillframe";
}

std::vector<Wrapper> installedWrappers() {
    const fs::path folder = libraryFolder();
    std::vector<Wrapper> wrappers;
    std::error_code missing;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, missing)) {
        if (entry.path().string().ends_with(".wrapper.xml"))
            wrappers.push_back(readManifest(entry.path()));
    }
    if (wrappers.empty())
        throw Error(Fault::Failed, "there is no wrapper in {}. {}, and keep bin/ beside lib/.",
                    folder.string(), remedy);
    std::ranges::sort(wrappers, {}, &Wrapper::name);
    return wrappers;
}

std::vector<std::string> hostsOf(const std::vector<Wrapper>& wrappers, const std::string& api) {
    const auto wrapper = std::ranges::find(wrappers, api, &Wrapper::api);
    return wrapper != wrappers.end() ? wrapper->partOf : std::vector<std::string>();
}

std::string apiNames(const std::vector<Wrapper>& wrappers) {
    std::vector<std::string> names(wrappers.size());
    std::ranges::transform(wrappers, names.begin(), &Wrapper::api);
    return join(names, " or ");
}

} // namespace stillframe::server::launch
