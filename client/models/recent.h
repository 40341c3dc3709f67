// The programs, servers and files that were last used, kept between runs. UI thread.
#pragma once

#include "client/connection/launch.h"

#include <vector>

namespace stillframe::client::models {

struct RecentEntry {
    enum class Kind { Program, Server, File };
    Kind kind = Kind::Program;
    QString place; // of a server or a file
    connection::Launch launch;

    QString text() const;
};

std::vector<RecentEntry> recentEntries(); // the newest first
void remember(const RecentEntry& entry);

} // namespace stillframe::client::models
