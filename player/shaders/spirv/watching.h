// Probes that follow one variable, or any NaN, through a whole draw. The editor's buffer must start
// as zeros. Any thread.
#pragma once

#include "player/shaders/spirv/tracing.h"

namespace stillframe::spirv {

// Row N + 1 counts the invocations for which site N is the first to set a NaN or an infinity, and
// then has the numbers of one. Returns the sites.
std::vector<Site> findNotFinite(Editor& editor, const Listing& listing, const Identify& identify);

// It cannot be watched there. The message is for the user.
class BadWatch : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

struct Watch {
    Listing::Place place;
    std::string name;
    std::uint32_t turn = 0; // 0 for the last
};

// Each pixel that comes to the line gets a row with the value, and after all of those a word that
// is set. Returns the value's type, a scalar or a vector.
tracing::Type addWatch(Editor& editor, const Listing& listing, const Watch& watch, Grid grid);

} // namespace stillframe::spirv
