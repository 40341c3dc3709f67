// `reduce` and `export`: from a capture to something that a driver's authors can use.
#include "protocol/file/export_folder.h"
#include "server/commands/commands.h"
#include "server/commands/output_file.h"
#include "server/reports/reducer.h"
#include "server/support/log.h"

namespace stillframe::server::commands {
namespace {

using server::replay::Capture;

// A line for each stage, and more within a long one.
class TellingTerminal : public Terminal {
public:
    using Terminal::Terminal;

    void report(const protocol::Progress& progress) override {
        const std::string stage = progress.activity.substr(0, progress.activity.find(':'));
        if (std::exchange(m_stage, stage) == stage && Clock::now() - m_told < Seconds(3))
            return;
        m_told = Clock::now();
        tell("{}", progress.activity);
    }

private:
    std::string m_stage;
    Clock::time_point m_told;
};

} // namespace

int reduce(Runtime& runtime, const Options& options) {
    TellingTerminal terminal(runtime);
    Capture capture(runtime, options.file, Capture::File::Kept);
    // So that a bad path shows before the work.
    OutputFile(options.output, options.file).wanted();
    capture.verify(terminal);
    reports::Reducer reducer(runtime, capture,
                             {{options.keptPixel, options.keepsCrash, options.test},
                              options.frame,
                              options.strips,
                              options.timeLimit},
                             terminal);
    reducer.run();
    reducer.save(options.output);
    if (!reducer.whyStopped().empty())
        tell("warning: {}", reducer.whyStopped());
    fmt::print("{}Saved {}: {} bytes of {}\n", reducer.summary(), options.output,
               os::stampOf(options.output).size, os::stampOf(options.file).size);
    return 0;
}

int exportFrame(Runtime& runtime, const Options& options) {
    Terminal terminal(runtime);
    Capture capture(runtime, options.file, Capture::File::Kept);
    protocol::ExportFolder folder(options.output);
    reports::OwnPlayer player(runtime, options.file, capture.info().api, terminal);
    const std::vector<std::string> omissions =
        player.ask(protocol::ExportFrame{{}, capture.frame(options.frame).number});
    player.takeParcels([&](const protocol::Parcel& file) { folder.add(file.path, file.bytes); });
    for (const std::string& warning : capture.info().warnings)
        tell("warning: {}", warning);
    for (const std::string& sentence : omissions)
        tell("not exported: {}", sentence);
    tell("wrote {}. `make` builds its program, and `frame OUT.ppm` runs it.", options.output);
    return omissions.empty() ? 0 : 1;
}

} // namespace stillframe::server::commands
