// `replay`: checks a saved capture against the picture that its program showed.
#include "server/analysis/fidelity_sum.h"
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

// What `compare` makes of the program's picture and the replay's, within the tolerance.
auto comparePictures(const auto& compare, Capture& capture, std::uint64_t frame,
                     const Options& options, Caller& caller) {
    const protocol::Image presented = capture.presentedImage(frame);
    return compare(presented,
                   options.tolerance.forgiving(presented, capture.replayedImage(frame, caller)));
}

// Of other targets and buffers a capture holds only checksums, so the picture alone then counts.
void applyTolerance(Capture& capture, protocol::Fidelity& fidelity, const Options& options,
                    Caller& caller) {
    if (options.tolerance.levels == 0 || !fidelity.differingPixels)
        return;
    if (*fidelity.differingPixels != 0)
        fidelity.differingPixels = comparePictures(protocol::countDifferingPixels, capture,
                                                   fidelity.frame, options, caller);
    if (!fidelity.differingResources.empty())
        fidelity.warnings.push_back(
            "These are unlike the program's too, by an amount that a capture cannot tell: " +
            join(std::exchange(fidelity.differingResources, {})) + '.');
}

// Stops at the first replay that differs, or has nothing to compare with.
std::vector<protocol::Fidelity> checkRepeatedly(Capture& capture, const Options& options,
                                                Caller& caller) {
    std::vector<protocol::Fidelity> frames;
    std::vector<std::string> told;
    for (std::uint64_t turn = 1; turn <= options.repeat; ++turn) {
        caller.checkPresent();
        frames = capture.checkFidelity(options.frame, caller);
        for (protocol::Fidelity& one : frames)
            applyTolerance(capture, one, options, caller);
        const protocol::Fidelity all = analysis::sumOf(frames);
        for (const std::string& warning : all.warnings) {
            if (std::ranges::count(told, warning) == 0)
                tell("warning: {}", told.emplace_back(warning));
        }
        if (!all.exact()) {
            if (turn > 1)
                tell("replay {} of {} is the first that differs.", turn, options.repeat);
            break;
        }
    }
    return frames;
}

void print(const protocol::Fidelity& fidelity, const std::string& label) {
    if (fidelity.differingPixels)
        fmt::print("{}{} pixels differ\n", label, *fidelity.differingPixels);
    else if (fidelity.withoutColor)
        fmt::print("{}no picture; of {} that it writes, {} differ\n", label,
                   counted(fidelity.checkedResources, "resource"),
                   fidelity.differingResources.size());
    else if (!label.empty())
        fmt::print("{}no picture to compare with\n", label);
    if (!fidelity.differingResources.empty())
        fmt::print("{}not exact: unlike the program's: {}\n", label,
                   join(fidelity.differingResources));
    if (!fidelity.missingResources.empty())
        fmt::print("{}not exact: used but not captured: {}\n", label,
                   join(fidelity.missingResources));
}

void printJson(const std::vector<protocol::Fidelity>& frames, const Options& options) {
    std::vector<Json> listed;
    listed.reserve(frames.size());
    for (const protocol::Fidelity& one : frames)
        listed.push_back(Json::object({{"frame", one.frame},
                                       {"differingPixels", one.differingPixels},
                                       {"totalPixels", one.totalPixels},
                                       {"differingResources", one.differingResources},
                                       {"missingResources", one.missingResources},
                                       {"warnings", one.warnings}}));
    const protocol::Fidelity all = analysis::sumOf(frames);
    Json::object({{"passed", all.exact()},
                  {"differingPixels", all.differingPixels},
                  {"tolerance", options.tolerance.levels},
                  {"driver", frames.front().replayDriver},
                  {"frames", listed}})
        .print();
}

} // namespace

void warnIfUnfaithful(const std::vector<protocol::Fidelity>& ofFrames, std::string_view label) {
    const protocol::Fidelity fidelity = analysis::sumOf(ofFrames);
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

    capture.frame(options.frame);
    if (options.draw) {
        const Value draw("--draw", std::to_string(*options.draw));
        draw.integer(0, capture.drawCount(terminal));
        if (options.frame != 0)
            if (const auto& frame = capture.listedFrame(options.frame, terminal);
                !frame.holds(*options.draw) && *options.draw != frame.drawsBefore)
                draw.reject(fmt::format("a draw of frame {}, from {} to {}, as draws count through "
                                        "all the frames",
                                        frame.number, frame.drawsBefore + 1, frame.lastDraw()));
        for (const std::string& warning : capture.info().warnings)
            tell("warning: {}", warning);
        save(picture, [&] {
            return capture.ask(protocol::GetDrawImage{{}, *options.draw}, terminal);
        });
        return 0;
    }
    const std::vector<protocol::Fidelity> frames = checkRepeatedly(capture, options, terminal);
    if (options.json)
        printJson(frames, options);
    for (const protocol::Fidelity& one : std::span(frames).first(options.json ? 0 : frames.size()))
        print(one, frames.size() == 1 ? "" : fmt::format("frame {}: ", one.frame));
    const protocol::Fidelity fidelity = analysis::sumOf(frames);
    save(picture, [&] { return capture.replayedImage(options.frame, terminal); });
    if (!fidelity.differingPixels && !fidelity.withoutColor)
        throw Error(Fault::Failed, "the replay ran, but {} holds no picture to compare it with. {}",
                    options.file, server::replay::explainNoPicture(capture.frame(options.frame)));
    save(difference, [&] {
        return comparePictures(protocol::markDifferingPixels, capture, options.frame, options,
                               terminal);
    });
    return fidelity.exact() ? 0 : 1;
}

} // namespace stillframe::server::commands
