#include "server/reports/own_player.h"

#include "server/support/error.h"

#include <algorithm>

namespace stillframe::server::reports {
namespace {

const launch::Wrapper& wrapperOf(const Runtime& runtime, const std::string& api) {
    const auto wrapper = std::ranges::find(runtime.wrappers, api, &launch::Wrapper::api);
    if (wrapper == runtime.wrappers.end() || wrapper->runsKernels)
        throw Error(Fault::Failed, "this is a capture of {}. Name one of a frame.", api);
    launch::requirePlayer(*wrapper);
    return *wrapper;
}

} // namespace

OwnPlayer::OwnPlayer(Runtime& runtime, const std::filesystem::path& capture, const std::string& api,
                     Caller& caller)
    : m_process(runtime, wrapperOf(runtime, api), capture, {}, runtime.device), m_caller(caller) {}

protocol::Bytes OwnPlayer::exchange(const protocol::Message& request) {
    const auto unwanted = [&] {
        m_caller.checkPresent();
        return false;
    };
    protocol::Message answer = m_process.exchange(
        request, [](const protocol::Progress&) {}, unwanted);
    if (answer.type == protocol::MessageType::Reply)
        return std::move(answer.payload);
    const auto failure = protocol::decode<protocol::Failure>(answer.payload);
    throw Error(failure.callersFault ? Fault::BadValue : Fault::Failed, "{}", failure.message);
}

void OwnPlayer::takeParcels(const std::function<void(protocol::Parcel&)>& take) {
    for (auto some = ask(protocol::TakeParcels{}); !some.empty();
         some = ask(protocol::TakeParcels{}))
        std::ranges::for_each(some, take);
}

} // namespace stillframe::server::reports
