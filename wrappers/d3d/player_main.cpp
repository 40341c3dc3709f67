// The Direct3D player: answers the server's questions about one capture.
#include "player/reduce/serve_reports.h"
#include "player/serve.h"
#include "protocol/link/bridge.h"
#include "wrappers/d3d/backend/player.h"
#include "wrappers/d3d/system/text.h"

#ifdef STILLFRAME_OPENS_CAPTURES
#include "protocol/file/container.h"
#include "protocol/link/debugging_messages.h"
#endif

namespace stillframe::d3d {
namespace {

// Without stillframe.exe's libraries it cannot unpack a file, so the Linux server's bridge does.
StoredBlocks blocksOf([[maybe_unused]] const char* file) {
#ifdef STILLFRAME_OPENS_CAPTURES
    if (file != nullptr) {
        const protocol::ContainerReader capture(file, player::checkpointAskedFor());
        StoredBlocks blocks;
        for (std::size_t index = 0; index < capture.blockCount(); ++index) {
            player::reportActivity("reading the capture");
            if (capture.blockType(index) == protocol::BlockType::Spare)
                continue;
            const Bytes block = capture.readBlock(index);
            blocks.push_back(protocol::encode(capture.blockType(index)));
            blocks.back().insert(blocks.back().end(), block.begin(), block.end());
        }
        return blocks;
    }
#endif
    SetUnhandledExceptionFilter([](EXCEPTION_POINTERS*) -> LONG {
        return TerminateProcess(GetCurrentProcess(), protocol::crashStatus);
    });
    return receiveBlocks();
}

} // namespace
} // namespace stillframe::d3d

int main(int count, char** arguments) try {
    using namespace stillframe;
    using namespace stillframe::d3d;
    if (count != 2 && count != 3) {
        tell("this program is started by `stillframe`; use that command.");
        return 2;
    }
    player::PlayerLoop loop(arguments[count - 1]);
    Player parts(blocksOf(count == 3 ? arguments[1] : nullptr));
    player::serveFrame(loop, {[&]() -> const player::Recording& { return parts.recording(); },
                              [&]() -> player::Backend& { return parts.backend(); }});
    player::serveReports(loop, {[&]() -> player::Backend& { return parts.backend(); },
                                [&](std::uint64_t frame) { return parts.draft(frame); }});
    loop.on<protocol::GetCallStack>(
        [&](const auto& asked) { return parts.recording().callStackOf(asked.draw); });
    loop.run();
    // Nothing is left to save, and a driver may take long to tidy up.
    return TerminateProcess(GetCurrentProcess(), 0);
} catch (const std::exception& error) {
    stillframe::d3d::tell(error.what());
    return 1;
}
