// Which of a machine's devices replays a capture, going by the names that drivers give them. Any
// thread.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace stillframe::player {

// What the user gave as --device.
std::optional<std::string> deviceAskedFor();

// The position of the one whose name has that text, in any letter case. Throws BadRequest unless
// there is just one such name.
std::size_t findDevice(const std::vector<std::string>& offered, const std::string& text);

// The position of the one most like it, whatever versions of a driver, a compiler or the kernel the
// names hold; of the first, if none is like it.
std::size_t nearestDevice(const std::vector<std::string>& offered, const std::string& captured);

} // namespace stillframe::player
