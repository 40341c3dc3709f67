// `replay`: checks a saved capture against the picture that its program showed.
#include "server/commands/commands.h"
#include "server/commands/output_file.h"
#include "server/images/picture.h"
#include "server/replay/capture.h"
#include "server/support/error.h"
#include "server/support/log.h"
#include "server/support/value.h"
#include "server/support/words.h"

#include <algorithm>

namespace stillframe::server::commands {
namespace {

using server::replay::Capture;

void save(OutputFile& file, const std::function<protocol::Image()>& fetch) {
    if (file.wanted())
        file.save(encodePng(fetch()));
}

// Stops at the first replay that differs, or has nothing to compare with.
protocol::Fidelity checkRepeatedly(Capture& capture, std::uint64_t times, Caller& caller) {
    protocol::Fidelity fidelity;
    std::vector<std::string> told;
    for (std::uint64_t turn = 1; turn <= times; ++turn) {
        caller.checkPresent();
        fidelity = capture.ask(protocol::CheckFidelity{}, caller);
        for (const std::string& warning : fidelity.warnings) {
            if (std::ranges::count(told, warning) == 0)
                tell("warning: {}", told.emplace_back(warning));
        }
        if (!fidelity.exact()) {
            if (turn > 1)
                tell("replay {} of {} is the first that differs.", turn, times);
            break;
        }
    }
    return fidelity;
}

} // namespace

void warnIfUnfaithful(Capture& capture, Caller& caller, std::string_view label) {
    const protocol::Fidelity fidelity = capture.ask(protocol::CheckFidelity{}, caller);
    for (const std::string& warning : fidelity.warnings)
        tell("warning: {}{}", label, warning);
    if (const std::uint64_t differing = fidelity.differingPixels.value_or(0); differing != 0)
        tell("warning: {}the replay differs from what the program showed in {}.", label,
             counted(differing, "pixel"));
    if (!fidelity.differingResources.empty())
        tell("warning: {}the replay leaves these unlike the program's: {}.", label,
             join(fidelity.differingResources));
}

int replay(Runtime& runtime, const Options& options) {
    Terminal terminal(runtime);
    Capture capture(runtime, options.file, Capture::File::Kept);
    OutputFile picture(options.output, options.file);
    OutputFile difference(options.difference, options.file);
    capture.verify(terminal);

    if (options.draw) {
        Value("--draw", std::to_string(*options.draw)).integer(0, capture.drawCount(terminal));
        for (const std::string& warning : capture.info().warnings)
            tell("warning: {}", warning);
        save(picture, [&] {
            return capture.ask(protocol::GetDrawImage{{}, *options.draw}, terminal);
        });
        return 0;
    }
    const protocol::Fidelity fidelity = checkRepeatedly(capture, options.repeat, terminal);
    if (fidelity.differingPixels)
        fmt::print("{} pixels differ\n", *fidelity.differingPixels);
    if (!fidelity.differingResources.empty())
        fmt::print("not exact: unlike the program's: {}\n", join(fidelity.differingResources));
    if (!fidelity.missingResources.empty())
        fmt::print("not exact: used but not captured: {}\n", join(fidelity.missingResources));
    save(picture, [&] { return capture.ask(protocol::GetReplayedImage{}, terminal); });
    if (!fidelity.differingPixels)
        throw Error(Fault::Failed,
                    "the replay ran, but {} holds no picture to compare it with. The "
                    "warnings say why.",
                    options.file);
    save(difference, [&] { return capture.differenceImage(terminal); });
    return fidelity.exact() ? 0 : 1;
}

} // namespace stillframe::server::commands
