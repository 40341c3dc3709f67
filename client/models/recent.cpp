#include "client/models/recent.h"

#include <QSettings>
#include <algorithm>

namespace stillframe::client::models {

QString RecentEntry::text() const {
    if (kind != Kind::Program)
        return place;
    return connection::joinWords(launch.environment + launch.command) +
           (launch.folder.isEmpty() ? QString() : QObject::tr("  (in %1)").arg(launch.folder)) +
           (launch.server.isEmpty() ? QString() : QObject::tr("  (on %1)").arg(launch.server));
}

std::vector<RecentEntry> recentEntries() {
    QSettings settings;
    std::vector<RecentEntry> entries;
    for (int at = 0, count = settings.beginReadArray("recent"); at < count; ++at) {
        settings.setArrayIndex(at);
        const RecentEntry entry{RecentEntry::Kind(std::clamp(settings.value("kind").toInt(), 0, 2)),
                                settings.value("place").toString(),
                                {.command = settings.value("command").toStringList(),
                                 .folder = settings.value("folder").toString(),
                                 .environment = settings.value("environment").toStringList(),
                                 .captureFrame = settings.value("frame").toInt(),
                                 .server = settings.value("server").toString(),
                                 .api = settings.value("api").toString(),
                                 .callStacks = settings.value("callStacks").toBool(),
                                 .framesInCapture = std::max(settings.value("frames").toInt(), 1),
                                 .lookBack = settings.value("lookBack").toInt()}};
        if (entry.text().isEmpty())
            break;
        entries.push_back(entry);
    }
    return entries;
}

void remember(const RecentEntry& entry) {
    constexpr int mostEntries = 10;
    std::vector<RecentEntry> entries = recentEntries();
    std::erase_if(entries, [&](const RecentEntry& old) { return old.text() == entry.text(); });
    entries.insert(entries.begin(), entry);
    QSettings settings;
    settings.remove("recent");
    settings.beginWriteArray("recent");
    for (int at = 0; at < mostEntries && at < std::ssize(entries); ++at) {
        const RecentEntry& one = entries[at];
        settings.setArrayIndex(at);
        settings.setValue("kind", int(one.kind));
        settings.setValue("place", one.place);
        settings.setValue("command", one.launch.command);
        settings.setValue("folder", one.launch.folder);
        settings.setValue("environment", one.launch.environment);
        settings.setValue("frame", one.launch.captureFrame);
        settings.setValue("server", one.launch.server);
        settings.setValue("api", one.launch.api);
        settings.setValue("callStacks", one.launch.callStacks);
        settings.setValue("frames", one.launch.framesInCapture);
        settings.setValue("lookBack", one.launch.lookBack);
    }
    settings.endArray();
}

} // namespace stillframe::client::models
