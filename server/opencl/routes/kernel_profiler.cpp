// FP for kernels: every kernel and transfer since the program began.
#include "server/opencl/journal/rows.h"
#include "server/opencl/routes/kernel_routes.h"

namespace stillframe::server::routes {
namespace {

void listRows(Request& request, Element xml) {
    const journal::Page page = pageArguments(request, 1000, 100'000);
    const auto source = journalOf(request);
    std::uint64_t count = 0;
    journal::forEachRow({source}, [&](const journal::Row& row) {
        if (!page.holds(count++))
            return;
        Element element = xml.add("Command");
        const auto cells = cellsOf(row);
        for (std::size_t at = 0; at < cells.size(); ++at)
            element.add(journal::columnNames[at], cells[at]);
    });
    xml.add("TotalRows", count);
}

void listTotals(Request& request, Element xml) {
    using journal::milliseconds;
    const auto source = journalOf(request);
    for (const journal::MethodTotal& total : journal::totalsOf({source})) {
        const auto cell = [&](double time) { return total.timed == 0 ? "" : milliseconds(time); };
        Element element = xml.add("Method").attribute("kind", total.kernel ? "kernel" : "transfer");
        element.add("Name", total.name);
        element.add("Count", total.count);
        element.add("Timed", total.timed);
        element.add("Total", cell(total.time));
        element.add("Mean", cell(double(total.time) / std::max<std::uint64_t>(total.timed, 1)));
        element.add("Min", cell(total.shortest));
        element.add("Max", cell(total.longest));
        element.add("Bytes", total.kernel ? "" : std::to_string(total.bytes));
    }
    for (const std::string& remark : journal::endingOf(*source).remarks)
        xml.add("Note", remark);
}

Reply table(Request& request) {
    const auto source = journalOf(request);
    return spooledReply(request, "text/csv",
                        [&](const auto& sink) { journal::writeCsv({source}, sink); });
}

Reply timeline(Request& request) {
    const auto last = request.number("last", 1);
    const auto source = journalOf(request);
    return spooledReply(request, "application/json",
                        [&](const auto& sink) { journal::writeTimeline({source}, last, sink); });
}

} // namespace

void addKernelProfiler(Node& api) {
    Node& fp = api.layer("FP", "FrameProfiler", "Kernel Profiler");
    fp.xml("Profiler.xml", "A row for each kernel and transfer", listRows)
        .withArguments({"first", "count"});
    fp.command("Profiler.csv", "All those rows", table).withTag("ProfilerCsv");
    fp.xml("Kernels.xml", "The sums for each kernel and each kind of transfer", listTotals);
    fp.command("Timeline.json", "Host and device on one clock, in the Chrome trace format",
               timeline)
        .withArguments({"last"});
}

} // namespace stillframe::server::routes
