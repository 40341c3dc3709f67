// The commands with which every node describes itself. Any thread.
#pragma once

#include "server/routing/node.h"

namespace stillframe::server::routing {

// Adds settings.xml, commands and CommandTree.xml.
void addListings(Node& node);

} // namespace stillframe::server::routing
