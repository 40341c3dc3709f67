#include "wrappers/gl/backend/inspect/missing.h"

#include "wrappers/gl/backend/inspect/resources.h"

#include <fmt/format.h>

namespace stillframe::gl {

const MissingUses& findMissingUses(Replayer& replayer) {
    std::optional<MissingUses>& known = replayer.missingUses();
    if (known)
        return *known;
    replayer.checkOnce();
    const auto& missing = replayer.executor().missing();
    const CaptureFile& file = replayer.file();
    MissingUses uses;
    for (std::uint32_t draw = 1; !missing.empty() && draw <= file.drawCount(); ++draw) {
        replayer.seekBefore(draw);
        leaveList(replayer);
        const DrawKind kind = file.draw(draw).kind;
        const bool clears = (kind == DrawKind::Clear || kind == DrawKind::ClearTexture) &&
                            !glIsEnabled(GL_SCISSOR_TEST);
        std::set<ObjectKey> read;
        for (const player::Binding& binding : usesOf(replayer, draw)) {
            const ObjectKey key = keyOf(binding.resource.value_or(player::ResourceId()));
            if (!missing.contains(key) || uses.clearedAt.contains(key))
                continue;
            if (clears && binding.writes)
                uses.clearedAt[key] = draw;
            else if (binding.reads && read.insert(key).second)
                uses.reads.emplace(draw, key);
        }
    }
    return known.emplace(std::move(uses));
}

std::string whyLeftOut(Replayer& replayer, const ObjectKey& key) {
    const Executor& executor = replayer.executor();
    if (const auto cause = executor.missing().find(key); cause != executor.missing().end())
        return fmt::format("the capture lacks the contents of {}: {}. That is a limit of the "
                           "capture, and no fault of the program.",
                           resourceId(replayer.file(), key), cause->second);
    if (!executor.isLeftOut(key))
        return "";
    return fmt::format("the frame never binds or names {}, so the capture does not hold its "
                       "contents. Set FC/AllResources to True and capture again, or use "
                       "stillframe capture --all-resources.",
                       resourceId(replayer.file(), key));
}

std::string whyUnknownAfter(Replayer& replayer, const ObjectKey& key, std::uint32_t draw) {
    if (replayer.executor().missing().contains(key)) {
        const auto& cleared = findMissingUses(replayer).clearedAt;
        if (cleared.contains(key) && cleared.at(key) <= draw)
            return "";
    }
    return whyLeftOut(replayer, key);
}

} // namespace stillframe::gl
