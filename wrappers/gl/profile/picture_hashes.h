// The pictures that `diff` compares, as hashes where that spares sending them. The player's thread.
#pragma once

#include "wrappers/gl/replay/replayer.h"

namespace stillframe::gl {

std::vector<std::uint64_t> hashPictures(Replayer& replayer,
                                        const std::vector<std::uint32_t>& draws);

} // namespace stillframe::gl
