// `cl-check`, and `capture --kernel`: one dispatch, caught on its way to the device.
#include "base/text.h"
#include "server/opencl/opencl.h"
#include "server/support/error.h"
#include "server/support/log.h"
#include "wrappers/cl/protocol/kernel_forms.h"
#include "wrappers/cl/protocol/kernel_messages.h"

namespace stillframe::server::commands {
namespace {

using server::replay::Capture;

constexpr std::chrono::milliseconds betweenLooks{5};

std::shared_ptr<Capture> catchDispatch(Runtime& runtime, const Options& given,
                                       const std::string& path) {
    Options options = given;
    options.welcome.journal.detail = protocol::TraceDetail::Commands;
    options.keepJournals = debuggee::Journals::Keep::All;
    Terminal terminal(runtime);
    debuggee::CaptureStore store(runtime, path, protocol::TakePurpose::Planned);
    debuggee::ProcessTable processes;
    WatchedProgram program(runtime, options, processes, store);
    DispatchWait wait(program, options);
    std::shared_ptr<Capture> saved;
    std::optional<os::ExitStatus> status;
    for (; !status && (!saved || options.keepRunning); terminal.pause(betweenLooks)) {
        // In this order, as a capture can become whole just before the program ends.
        status = program.finished();
        saved = store.saved();
        for (const auto& target : processes.all()) {
            if (const auto failure = target->state().planFailure; failure && !saved)
                failure->raise();
        }
        if (!saved && !status)
            wait.remind();
    }
    if (!saved && status)
        throw Error(Fault::Failed, "{}", wait.explainEnd(*status));
    if (status && status->shellCode() != 0)
        tell("{} {}.", program.name(), status->describe());
    return saved;
}

} // namespace

int captureKernel(Runtime& runtime, const Options& options) {
    const protocol::CaptureInfo info = catchDispatch(runtime, options, options.output)->info();
    tell("saved dispatch {} in {}.", info.frame, options.output);
    for (const std::string& warning : info.warnings)
        tell("warning: {}", warning);
    return 0;
}

int checkKernel(Runtime& runtime, const Options& options) {
    // Before the program has run for nothing.
    for (const launch::Wrapper& wrapper : runtime.wrappers)
        if (wrapper.runsKernels)
            launch::requirePlayer(wrapper);
    Terminal terminal(runtime);
    const std::shared_ptr<Capture> capture =
        !options.file.empty()
            ? std::make_shared<Capture>(runtime, options.file, Capture::File::Kept)
            : catchDispatch(runtime, options,
                            options.output.empty() ? runtime.folder.newPath("kernel.sfc").string()
                                                   : options.output);
    const protocol::DispatchInfo& dispatch = capture->askOnce<protocol::GetDispatch>(terminal);
    if (!dispatch.obstacles.empty()) {
        fmt::print("{} cannot be simulated:\n{}It can still be measured, with cl-profile.\n",
                   base::printableLine(dispatch.kernel),
                   obstaclesText(dispatch, dispatch.obstacles));
        return 1;
    }
    const protocol::KernelReport report =
        capture->ask(protocol::CheckKernel{{}, options.groups}, terminal);
    fmt::print("{}", reportText(dispatch, report));
    return report.findings.empty() && report.obstacles.empty() && report.checkedGroups > 0 ? 0 : 1;
}

} // namespace stillframe::server::commands
