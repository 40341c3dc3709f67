// Checks which target and pixel a user asks about.
#include "player/debug/questions.h"
#include "player/player_loop.h"

#include <fmt/ranges.h>

namespace stillframe::player {

std::vector<Attachment> imagesOf(const Attachments& attachments) {
    if (attachments.colors.empty() && attachments.depth)
        return {*attachments.depth};
    return attachments.colors;
}

std::uint32_t chooseOutput(const Attachments& attachments, DrawId draw, std::uint32_t output) {
    std::vector<std::uint32_t> outputs;
    for (const Attachment& one : imagesOf(attachments)) {
        if (output == 0 || output == one.output)
            return one.output;
        outputs.push_back(one.output);
    }
    throw BadRequest(
        outputs.empty() ? fmt::format("draw {} has no target. Choose another draw.", numberOf(draw))
                        : fmt::format("draw {} has no output {}. Give one of: {}.", numberOf(draw),
                                      output, fmt::join(outputs, ", ")));
}

Point choosePixel(const Backend& backend, Size size, std::uint32_t x, std::uint32_t y) {
    if (x >= std::uint32_t(size.width) || y >= std::uint32_t(size.height))
        throw BadRequest(
            fmt::format("there is no pixel {},{}. Give x from 0 to {}, and y from 0 to {}.", x, y,
                        size.width - 1, size.height - 1));
    return {int(x), backend.rowsFromBottom() ? size.height - 1 - int(y) : int(y)};
}

} // namespace stillframe::player
