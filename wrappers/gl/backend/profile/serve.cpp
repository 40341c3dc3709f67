// The requests about what a frame costs, and how it is laid out.
#include "wrappers/gl/backend/profile/bounds.h"
#include "wrappers/gl/backend/profile/draw_bindings.h"
#include "wrappers/gl/backend/profile/profiler.h"
#include "wrappers/gl/session.h"

namespace stillframe::gl {

using namespace protocol;

void serveProfiling(player::PlayerLoop& loop, Session& session) {
    const auto profiler = [&session,
                           made = std::make_shared<std::optional<Profiler>>()]() -> Profiler& {
        return *made ? **made : made->emplace(session.replayer());
    };
    loop.on<GetCounters>([=](const auto&) { return profiler().counters(); });
    loop.on<protocol::Profile>([=](const auto& request) { return profiler().profile(request); });
    loop.on<GetBounds>([=, &session](const auto& request) {
        return measureBounds(session.replayer(), profiler().timer(), request);
    });
    loop.on<GetBindings>(
        [&, known = std::make_shared<std::optional<GetBindings::Reply>>()](const auto&) {
            return *known ? **known : known->emplace(listBindings(session.replayer()));
        });
}

} // namespace stillframe::gl
