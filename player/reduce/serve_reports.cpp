#include "player/reduce/serve_reports.h"

#include "player/device_loss.h"
#include "player/player_loop.h"

namespace stillframe::player {
namespace {

using namespace protocol;

struct Desk {
    std::unique_ptr<Draft> draft;
    std::vector<Parcel> parcels;
    std::size_t taken = 0;

    void leave(std::vector<Parcel> made) {
        parcels = std::move(made);
        taken = 0;
    }

    std::vector<Parcel> take() {
        constexpr std::size_t enough = 32 << 20;
        std::vector<Parcel> some;
        for (std::size_t bytes = 0; taken < parcels.size() && bytes < enough; ++taken)
            bytes += some.emplace_back(std::move(parcels[taken])).bytes.size();
        return some;
    }
};

TriedReplay tryReplay(const Reporting& api, const TryReplay& request) try {
    Backend& backend = api.backend();
    const std::size_t frame = backend.draws().findFrame(request.frame);
    if (api.isSound && !api.isSound(backend.draws().frames[frame].end, request.soundness))
        return {.sound = false};
    return {.picture = backend.finalPicture(frame)};
} catch (const DeviceLoss& loss) {
    return {.lostAtDraw = loss.draw};
}

} // namespace

void serveReports(PlayerLoop& loop, const Reporting& api) {
    const auto desk = std::make_shared<Desk>();
    loop.on<ListSteps>(
        [=](const auto& request) { return (desk->draft = api.draft(request.frame))->list(); });
    loop.on<WriteCut>([=](const auto& request) {
        if (!desk->draft)
            throw BadRequest("the steps have not been listed.");
        desk->leave(desk->draft->write({desk->draft->list(), request.cut}));
        return Empty();
    });
    loop.on<ExportFrame>([=](const auto& request) {
        if (!api.exported)
            throw BadRequest("only OpenGL and Vulkan frames can be exported. Send the capture "
                             "itself, once it is reduced.");
        Exported program = api.exported(request.frame);
        desk->leave(std::move(program.files));
        return program.omissions;
    });
    loop.on<TakeParcels>([=](const auto&) { return desk->take(); });
    loop.on<TryReplay>([=](const auto& request) { return tryReplay(api, request); });
}

} // namespace stillframe::player
