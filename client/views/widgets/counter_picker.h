// The dialog in which the user chooses what the profiler measures. UI thread.
#pragma once

#include "client/models/profile.h"

namespace stillframe::client::views {

void pickCounters(QWidget* parent, models::Profile& profile);

} // namespace stillframe::client::views
