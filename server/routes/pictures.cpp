// What every route that answers with a picture shares.
#include "server/images/picture.h"
#include "server/routes/routes.h"

namespace stillframe::server::routes {

routing::Command& addPicture(Node& node, std::string name, std::string help,
                             std::function<protocol::Image(Request&)> fetch) {
    routing::Handler run = [fetch = std::move(fetch)](Request& request) {
        PictureOptions options;
        if (const auto width = request.argument("width"))
            options.maxWidth = width->integer(1, UINT32_MAX);
        if (const auto height = request.argument("height"))
            options.maxHeight = height->integer(1, UINT32_MAX);
        if (const auto alpha = request.argument("alpha"))
            options.keepAlpha = alpha->boolean();
        return routing::pngReply(encodePng(fetch(request), options));
    };
    return node.command(std::move(name), std::move(help), std::move(run))
        .withArguments({"width", "height", "alpha"});
}

} // namespace stillframe::server::routes
