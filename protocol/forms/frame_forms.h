// The replies about frames and their times (docs/frames.md). Any thread.
#pragma once

#include "protocol/data/frame_times.h"
#include "protocol/forms/form.h"
#include "protocol/link/live_objects.h"

namespace stillframe::protocol {

// What a frame was saved for, or how it broke off, in a few words. Empty for an ordinary one.
std::string remarkOn(const ListedFrame& frame);

// One line for people, without the time.
std::string textOf(const TimeSpentOn& place);

void describe(Form form, FrameTimes& times);
void describe(Form form, LiveObjects& objects);
void describe(Form form, std::vector<ListedFrame>& frames);
void describe(Form form, TimeSpent& spent);

} // namespace stillframe::protocol
