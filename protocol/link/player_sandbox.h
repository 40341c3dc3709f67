// What the server tells a player that must make its own sandbox. Constants.
#pragma once

namespace stillframe::protocol {

// Names the folder that it may write to. Not set with --no-sandbox.
constexpr const char* playerCacheVariable = "STILLFRAME_PLAYER_CACHE";

} // namespace stillframe::protocol
