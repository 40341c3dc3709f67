#include "player/backend.h"

namespace stillframe::player {

std::vector<Result> Backend::run(std::span<const Variant> variants) {
    std::vector<Moment> moments;
    for (const Variant& variant : variants)
        if (moments.empty() || moments.back().draw != variant.draw)
            moments.push_back(draws().before(variant.draw));
    return visit(moments, [&](const Moment& moment, View& view) {
        for (; !variants.empty() && variants[0].draw == moment.draw; variants = variants.subspan(1))
            view.ask(variants[0]);
    });
}

} // namespace stillframe::player
