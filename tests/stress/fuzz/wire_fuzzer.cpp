// Each input is what a wrapper or a player might send. Its first byte chooses the message.
#include "base/os/descriptor.h"
#include "protocol/forms/profile_forms.h"
#include "protocol/forms/text_forms.h"
#include "protocol/forms/xml_forms.h"
#include "protocol/link/channel.h"
#include "protocol/link/debugging_messages.h"
#include "protocol/link/inspection_messages.h"
#include "protocol/link/player_messages.h"
#include "protocol/link/profile_messages.h"
#include "protocol/link/target_messages.h"
#include "wrappers/cl/protocol/kernel_messages.h"

#include <array>
#include <sys/socket.h>

namespace stillframe::protocol {
namespace {

// What the server goes on to do with it.
template <class T>
void show(const T& value) {
    XmlDocument document("XML");
    if constexpr (requires { write(document.root(), value); })
        write(document.root(), value);
    if constexpr (std::is_same_v<T, Trace>)
        document.root().text(callLog(value) + timingLog(value) + chromeTrace(value, 1));
    if constexpr (std::is_same_v<T, Image>) {
        if (value.consistent())
            toRgba8(value);
    }
    if (!pugi::xml_document().load_string(document.str().c_str()))
        std::abort();
}

template <class T>
void readAs(ByteView bytes) try {
    const T value = decode<T>(bytes);
    if (encode(value).size() != bytes.size())
        std::abort();
    show(value);
} catch (const WireError&) {
}

void readAsStream(ByteView bytes) {
    std::array<int, 2> ends{};
    if (::socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) != 0)
        std::abort();
    const os::Descriptor receiving(ends[0]);
    ::send(os::Descriptor(ends[1]).get(), bytes.data(), bytes.size(), MSG_DONTWAIT);
    const Channel channel(receiving.get());
    while (channel.receive()) {
    }
}

template <class... Requests>
constexpr std::array readersOf{readAsStream, readAs<Failure>, readAs<Progress>, readAs<Requests>...,
                               readAs<typename Requests::Reply>...};

constexpr auto readers =
    readersOf<Hello, ArmCapture, TraceFrame, GetTargetStatus, CaptureBlock, CaptureAbandoned,
              CaptureStarted, FrameRecorded, GetFrames, GetTimeSpent, Goodbye, GetEvents,
              GetDrawImage, CheckFidelity, GetCounters, Profile, GetBounds, GetBindings,
              GetPipeline, GetResources, GetTexels, GetBufferData, GetMesh, SetExperiments,
              GetPixelHistory, GetAdvice, GetMessages, GetDispatch, CheckKernel, MoveInKernel,
              GetVariables, GetKernelMemory>;

} // namespace
} // namespace stillframe::protocol

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using stillframe::protocol::readers;
    if (size > 0)
        readers.at(data[0] % readers.size())({data + 1, size - 1});
    return 0;
}
