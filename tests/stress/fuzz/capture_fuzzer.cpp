// Each input is an .sfc file of OpenGL, read as far as it can be without a driver.
#include "tests/stress/fuzz/capture_changes.h"
#include "wrappers/gl/calls/sizes.h"
#include "wrappers/gl/replay/capture_file.h"

namespace stillframe::gl {
namespace {

void examine(Call call) {
    argumentsText(call);
    for (std::size_t index = 0; index < call.command().parameterCount; ++index) {
        if (call.block(index))
            inputSize(call.arguments(), index);
    }
}

void readCapture(ByteView bytes) try {
    const CaptureFile file(fuzz::fileWith(bytes));
    for (const Call call : file.calls())
        examine(call);
    file.draw(file.draws().leadUpTo(file.calls().size() / 2));
    file.times();
    for (const std::size_t block : file.objectBlocks()) {
        const Bytes calls = file.readCalls(block);
        for (const Call call : CallRange(calls))
            examine(call);
    }
    if (const auto image = file.presented(file.draws().findFrame(0)))
        protocol::toRgba8(*image);
} catch (const protocol::ContainerError&) {
} catch (const protocol::WireError&) {
}

} // namespace
} // namespace stillframe::gl

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    stillframe::gl::readCapture({data, size});
    return 0;
}
