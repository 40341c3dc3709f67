// FC: a reduced capture, and the frame as a program in C.
#include "base/scope_exit.h"
#include "protocol/forms/report_forms.h"
#include "server/reports/reducer.h"
#include "server/routes/routes.h"

namespace stillframe::server::routes {
namespace {

using protocol::ExportListing;

// A client fetches its files one by one, so they are kept.
struct LastExport {
    std::optional<std::uint64_t> frame;
    ExportListing listing;
    std::map<std::string, protocol::Bytes> files;
};

struct LastReduction {
    std::shared_ptr<os::Descriptor> file;
};

replay::Capture& unchanged(Request& request) {
    replay::Capture& capture = request.capture(Request::IfNone::Fail);
    capture.requireUnchanged();
    return capture;
}

void reduce(Request& request, Element xml) {
    constexpr std::uint32_t usualSeconds = 300;
    replay::Capture& capture = unchanged(request);
    Runtime& runtime = request.site().runtime;
    reports::ReductionPlan plan{.frame = chosenFrame(request),
                                .strips = request.flag("strip"),
                                .timeLimit =
                                    Seconds(request.number("seconds").value_or(usualSeconds))};
    if (plan.keep.crash = request.flag("crash"); !plan.keep.crash)
        plan.keep.pixel.emplace(request.requiredNumber("x"), request.requiredNumber("y"));
    reports::Reducer reducer(runtime, capture, plan, request.caller());
    reducer.run();
    request.caller().checkPresent();
    const std::string path = runtime.folder.newPath("reduced").string();
    const base::ScopeExit remove([&] { os::removeFile(path); });
    reducer.save(path);
    capture.attachment<Guarded<LastReduction>>()->file =
        std::make_shared<os::Descriptor>(os::openToRead(path));
    protocol::Reduction result{reducer.summary(), reducer.whyStopped()};
    write(xml, result);
}

Reply reduced(Request& request) {
    const auto file = unchanged(request).attachment<Guarded<LastReduction>>()->file;
    if (!file)
        throw Error(Fault::WrongState, "this capture has not been reduced. Ask for FC/Reduce.xml.");
    return {"application/octet-stream", "", Reply::File{file->get(), file}};
}

// With its lock held.
auto exported(Request& request) {
    replay::Capture& capture = unchanged(request);
    const std::uint64_t frame = capture.frame(chosenFrame(request)).number;
    auto& kept = capture.attachment<Guarded<LastExport>>();
    if (kept->frame != frame) {
        reports::OwnPlayer player(request.site().runtime, capture.path(), capture.info().api,
                                  request.caller());
        LastExport made{frame, {.omissions = player.ask(protocol::ExportFrame{{}, frame})}};
        player.takeParcels([&](protocol::Parcel& file) {
            made.listing.files.push_back(file.path);
            made.files[file.path] = std::move(file.bytes);
        });
        kept.lock().value = std::move(made);
    }
    return kept.lock();
}

Reply exportedFile(Request& request) {
    const Value name = request.requiredArgument("name");
    const auto program = exported(request);
    const auto found = program->files.find(name.text());
    if (found == program->files.end())
        name.reject("one of the files that FC/Export.xml lists");
    return {"application/octet-stream", {found->second.begin(), found->second.end()}};
}

} // namespace

void addReports(Node& fc) {
    fc.xml("Reduce.xml", "Cuts the capture down to a pixel's value, or a crash", reduce)
        .withArguments({"x", "y", "crash", "strip", "seconds", "frame"})
        .acting();
    fc.command("Reduced.sfc", "What that last made, as a file", reduced);
    fc.xml("Export.xml", "The files of the frame as a program in C, and what they lack",
           [](Request& request, Element xml) {
               ExportListing listing = exported(request)->listing;
               write(xml, listing);
           })
        .withArguments({"frame"})
        .needing(Feature::Export);
    fc.command("ExportedFile", "One of those files", exportedFile)
        .withArguments({"name", "frame"})
        .needing(Feature::Export);
}

} // namespace stillframe::server::routes
