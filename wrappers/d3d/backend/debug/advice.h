// The facts about each draw from which the core gives its advice.
#pragma once

#include "player/advice_rules.h"
#include "wrappers/d3d/replay/replayer.h"

namespace stillframe::d3d {

std::unique_ptr<player::AdviceRules> makeAdviceRules(Replayer& replayer);

} // namespace stillframe::d3d
