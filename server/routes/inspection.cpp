// FD: what a draw uses.
#include "server/routes/inspection.h"

#include "server/support/words.h"

namespace stillframe::server::routes {

bool flagArgument(Request& request, std::string_view name) {
    const auto given = request.argument(name);
    return given && given->boolean();
}

std::optional<std::uint32_t> numberArgument(Request& request, std::string_view name,
                                            std::uint32_t lowest, std::uint32_t highest) {
    const auto given = request.argument(name);
    if (!given)
        return std::nullopt;
    return given->integer(lowest, highest);
}

std::optional<std::uint32_t> choiceArgument(Request& request, std::string_view name,
                                            const std::vector<std::string>& words) {
    const auto given = request.argument(name);
    if (!given)
        return std::nullopt;
    for (std::uint32_t at = 0; at < words.size(); ++at)
        if (sameName(given->text(), words[at]))
            return at;
    given->reject("one of " + join(words));
}

void addInspection(Node& fd, const launch::Wrapper& wrapper) {
    addPipeline(fd, wrapper);
    fd.xml("Resources.xml", "Each resource, its memory and the draws that read or write it",
           [](Request& request, Element xml) {
               write(xml, request.ask(protocol::GetResources{
                              {}, selectedDraw(request), flagArgument(request, "used")}));
           })
        .withArguments({"used"});
    addTextures(fd, wrapper);
    addTables(fd);
}

} // namespace stillframe::server::routes
