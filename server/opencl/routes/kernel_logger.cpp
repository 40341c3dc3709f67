// LOG for kernels: every call since the program began, and the objects that they made.
#include "protocol/forms/inspection_forms.h"
#include "protocol/forms/text_forms.h"
#include "server/images/texel_views.h"
#include "server/opencl/routes/kernel_routes.h"

namespace stillframe::server::routes {
namespace {

using journal::RecordType;

routing::Handler callLines(std::string (*wording)(const protocol::Trace&)) {
    return [wording](Request& request) {
        const journal::Page page = pageArguments(request, UINT64_MAX, UINT64_MAX);
        const auto source = journalOf(request);
        return spooledReply(request, "text/plain", [&](const auto& sink) {
            journal::writeCalls(*source, page, wording, sink);
        });
    };
}

Reply callTrace(Request& request) {
    const auto source = journalOf(request);
    return spooledReply(request, "application/json",
                        [&](const auto& sink) { journal::writeTimeline({source}, {}, sink); });
}

void listPrograms(Request& request, Element xml) {
    const journal::Page page = pageArguments(request, 1000, 100'000);
    std::map<std::string, Element> programs;
    std::uint64_t count = 0;
    for (journal::Reader reader(*journalOf(request)); reader.next();) {
        if (reader.type() != RecordType::Build)
            continue;
        const auto build = protocol::decode<protocol::journal::Build>(reader.bytes());
        if (build.status.empty() && page.holds(count++)) {
            Element element =
                xml.add("Program").attribute("id", build.program).attribute("from", build.origin);
            element.add("Source", build.source);
            programs.emplace(build.program, element);
        } else if (const auto program = programs.find(build.program); program != programs.end()) {
            Element element = program->second.add("Build").attribute("status", build.status);
            element.add("Device", build.device);
            element.add("Options", build.options);
            element.add("Log", build.log);
        }
    }
    xml.add("TotalRows", count);
}

void listObjects(Request& request, Element xml) {
    const journal::Page page = pageArguments(request, 1000, 100'000);
    journal::Reader reader(*journalOf(request));
    while (reader.next()) {
    }
    const bool leaked = reader.header().exited && !request.target().state().attached();
    std::uint64_t count = 0;
    for (const journal::Object& object : reader.liveObjects()) {
        if (page.holds(count++))
            xml.add("Object", object.description)
                .attribute("id", reader.nameOf(object))
                .attribute("kind", reader.vocabulary().kinds.at(object.kind))
                .attribute("bytes", object.bytes == 0 ? "" : std::to_string(object.bytes))
                .attribute("references", std::to_string(object.references))
                .attribute("createdBy", reader.functionName(object.creator));
    }
    xml.add("TotalRows", count);
    xml.add("Leaked", routing::booleanText(leaked));
}

protocol::Texels liveImage(Request& request) {
    protocol::GetTexels wanted{.resource = request.requiredArgument("id").text()};
    wanted.layer = request.number("layer");
    return request.target().askLive(wanted, request.caller());
}

protocol::Image picture(Request& request) {
    protocol::Image image = liveImage(request).image;
    const std::vector<std::size_t> colours{0, 1, 2};
    if (!request.flag("stretch"))
        return image;
    return mapChannels(image, colours, finiteRange(image, colours).value_or(ValueRange()), false);
}

void pixel(Request& request, Element xml) {
    const protocol::Texels texels = liveImage(request);
    const std::uint64_t x = request.requiredArgument("x").integer(0, texels.width - 1);
    const std::uint64_t y = request.requiredArgument("y").integer(0, texels.height - 1);
    writeChannels(xml.add("Pixel").attribute("format", texels.format), texels,
                  y * texels.width + x);
}

} // namespace

void addKernelLogger(Node& api) {
    const std::vector<std::string> paging{"first", "count"};
    Node& log = api.layer("LOG", "Logger", "Logger");
    log.command("Log.txt", "Every call so far, with its arguments", callLines(protocol::callLog))
        .withArguments(paging);
    log.command("TimingLog.txt", "When each call started and ended", callLines(protocol::timingLog))
        .withArguments(paging);
    log.command("Log.json", "Both, and the devices' work, in the Chrome trace format", callTrace)
        .withTag("LogJSON");
    log.xml("Programs.xml", "Each program's source, options and build logs", listPrograms)
        .withArguments(paging);
    log.xml("Objects.xml", "The objects that are not released; after the exit, the leaks",
            listObjects)
        .withArguments(paging);
    addBuffers(log, [](Request& request, const protocol::GetBufferData& wanted) {
        return request.target().askLive(wanted, request.caller());
    });
    addPicture(log, "Image.png", "What an image holds now", picture)
        .withArguments({"id", "layer", "stretch"});
    log.xml("Pixel.xml", "The values of one of its pixels", pixel)
        .withArguments({"id", "layer", "x", "y"});
}

} // namespace stillframe::server::routes
