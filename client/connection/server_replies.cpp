#include "client/connection/server_replies.h"

#include "protocol/forms/server_forms.h"

#include <algorithm>
#include <cmath>

namespace stillframe::client::connection {

std::vector<Process> readProcesses(const QByteArray& xml) {
    using enum protocol::ProcessState;
    std::vector<Process> processes;
    for (const protocol::ListedProcess& process :
         protocol::read<std::vector<protocol::ListedProcess>>(viewOf(xml), {},
                                                              protocol::processListTag)) {
        for (const protocol::ListedApi& api : process.apis) {
            if (api.partOf.empty())
                processes.push_back({toQt(process.name), process.pid, toQt(api.name),
                                     toQt(process.path + ' ' + process.arguments),
                                     api.attached && api.state != File, api.state == Held,
                                     api.state == File, qint64(api.capturedFrame.value_or(0))});
        }
    }
    return processes;
}

double readSpeed(const QByteArray& xml) {
    const auto settings = readReply<std::vector<protocol::ListedSetting>>(xml);
    const auto found = std::ranges::find(settings, "speed", &protocol::ListedSetting::tag);
    const double speed = found == settings.end() ? NAN : protocol::numberFrom<double>(found->value);
    if (!std::isfinite(speed))
        throw std::runtime_error("it gives no speed");
    return speed;
}

QImage readPicture(const QByteArray& png) {
    QImage image = QImage::fromData(png, "PNG");
    if (image.isNull())
        throw std::runtime_error("it is not a PNG image that fits in memory");
    // A window shows its colours whatever their alpha, and so must its picture.
    return std::move(image).convertToFormat(QImage::Format_RGB32);
}

} // namespace stillframe::client::connection
