// What every route that answers with a picture shares.
#include "server/images/picture.h"
#include "server/routes/routes.h"

namespace stillframe::server::routes {

routing::Command& addPicture(Node& node, std::string name, std::string help,
                             std::function<protocol::Image(Request&)> fetch) {
    routing::Handler run = [fetch = std::move(fetch)](Request& request) {
        const PictureOptions options{request.number("width", 1).value_or(UINT32_MAX),
                                     request.number("height", 1).value_or(UINT32_MAX),
                                     request.flag("alpha"), !request.flag("unpacked")};
        return routing::pngReply(encodePng(fetch(request), options));
    };
    return node.command(std::move(name), std::move(help), std::move(run))
        .withArguments({"width", "height", "alpha", "unpacked"});
}

} // namespace stillframe::server::routes
