// All the fragments that a draw makes at a pixel, which its shader reports in one run. The player's
// thread.
#pragma once

#include "wrappers/vk/backend/view.h"

namespace stillframe::vk {

// The draw as it is run for a variant that wants one fragment.
DrawState stateForFragments(View& view, const player::Variant& variant, bool keepsStores = false);
// In the order in which they meet the tests.
const FragmentRecords& recordsOf(View& view, const player::Variant& variant);
player::Result oneFragment(View& view, const player::Variant& variant);

} // namespace stillframe::vk
