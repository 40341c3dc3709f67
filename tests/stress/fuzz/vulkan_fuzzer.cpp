// Each input is an .sfc file of Vulkan, read as far as it can be without a driver.
#include "tests/stress/fuzz/capture_changes.h"
#include "wrappers/vk/backend/recording.h"
#include "wrappers/vk/backend/targets.h"
#include "wrappers/vk/state/blocks.h"

namespace stillframe::vk {
namespace {

void readContents(const CaptureFile& file, const args::SfLoad& load) {
    for (std::uint32_t at = 0; at < load.blockCount; ++at) {
        const Contents contents = file.contents(load.firstBlock + at);
        for (const Piece& piece : contents.pieces)
            copyOf(ImageForm(file.catalog().image(imageKey(load.image))), piece,
                   contents.bytes.size());
    }
}

void readCapture(ByteView bytes) try {
    const PlayedRecording recording(fuzz::fileWith(bytes), 0);
    const CaptureFile& file = recording.file();
    recording.events();
    recording.errors();
    recording.wastes();
    StateReader states(file, recording.survey());
    for (player::DrawId draw = 0; draw <= recording.draws().count(); ++draw) {
        const DrawState state = states.at(draw);
        for (const auto& [id, stage] : state.stages)
            blocksOf(state, *stage, file.catalog(), [](auto&, auto) { return true; });
        for (const TargetImage& target : targetsOf(file, recording.survey(), draw))
            if (draw != 0)
                areasOf(file, recording.survey(), draw, target);
    }
    Arena arena;
    Translator asStored;
    for (const auto& [key, definition] : file.catalog().all())
        if (!definition.call.empty())
            ownCall(definition.call).decode(arena, asStored);
    for (const StoredCall& call : file.calls()) {
        traceOf(call);
        if (call.is(args::SfLoad::entry))
            readContents(file, call.as<args::SfLoad>(arena));
    }
} catch (const std::runtime_error&) { // NOLINT(bugprone-empty-catch): a refusal is right
}

} // namespace
} // namespace stillframe::vk

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    stillframe::vk::readCapture({data, size});
    return 0;
}
