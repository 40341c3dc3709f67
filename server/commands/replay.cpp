// `replay`: checks a saved capture against the picture that its program showed.
#include "protocol/pending_file.h"
#include "server/commands/commands.h"
#include "server/error.h"
#include "server/log.h"
#include "server/picture.h"
#include "server/replay/capture.h"
#include "server/value.h"

#include <algorithm>

namespace stillframe::server::commands {
namespace {

namespace fs = std::filesystem;
using server::replay::Capture;

// Opened before the replay, so that a bad path shows at once. It may have no path.
class PictureFile {
public:
    PictureFile(const std::string& path, const std::string& capturePath) {
        if (path.empty())
            return;
        if (std::error_code missing; fs::equivalent(path, capturePath, missing))
            throw Error(Fault::BadValue, "{} is the capture itself. Give the picture another name.",
                        path);
        m_file.emplace(path);
    }

    void save(const std::function<protocol::Image()>& fetch) {
        if (m_file) {
            m_file->write(encodePng(fetch()));
            m_file->commit();
        }
    }

private:
    std::optional<protocol::PendingFile> m_file;
};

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
        if (fidelity.differingPixels != 0) {
            if (turn > 1)
                tell("replay {} of {} is the first that differs.", turn, times);
            break;
        }
    }
    return fidelity;
}

} // namespace

int replay(Runtime& runtime, const Options& options) {
    Terminal terminal(runtime);
    Capture capture(runtime, options.file, Capture::File::Kept);
    PictureFile picture(options.output, options.file);
    PictureFile difference(options.difference, options.file);
    capture.verify(terminal);

    if (options.draw) {
        Value("--draw", std::to_string(*options.draw)).integer(0, capture.drawCount(terminal));
        for (const std::string& warning : capture.info().warnings)
            tell("warning: {}", warning);
        picture.save([&] {
            return capture.ask(protocol::GetDrawImage{{}, *options.draw}, terminal);
        });
        return 0;
    }
    const protocol::Fidelity fidelity = checkRepeatedly(capture, options.repeat, terminal);
    if (fidelity.differingPixels)
        fmt::print("{} pixels differ\n", *fidelity.differingPixels);
    picture.save([&] { return capture.ask(protocol::GetReplayedImage{}, terminal); });
    if (!fidelity.differingPixels)
        throw Error(Fault::Failed,
                    "the replay ran, but {} holds no picture to compare it with. The "
                    "warnings say why.",
                    options.file);
    difference.save([&] { return capture.differenceImage(terminal); });
    return *fidelity.differingPixels == 0 ? 0 : 1;
}

} // namespace stillframe::server::commands
