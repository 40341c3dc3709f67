// The advice that is particular to OpenGL. The player's thread.
#pragma once

#include "player/advice_rules.h"
#include "wrappers/gl/backend/inspect/bindings.h"

namespace stillframe::gl {

using player::Finding;
using player::Findings;

std::unique_ptr<player::AdviceRules> makeAdviceRules(Findings& out, Replayer& replayer);
std::vector<player::Waste> findWastes(const CaptureFile& file);

// The parts of the rules.

// It seeks by itself.
void adviseOnUniforms(Findings& out, Replayer& replayer);
// At the draw's start:
void adviseOnFramebuffer(Findings& out, Replayer& replayer, std::uint32_t draw);
void adviseOnTextures(Findings& out, Replayer& replayer, std::uint32_t draw,
                      const std::vector<Binding>& bindings, bool frameHasBarriers);
void adviseOnClear(Findings& out, std::uint32_t draw, Call clear,
                   const std::vector<Binding>& bindings);
// It also adds the draw's indices and arrays to the facts.
void adviseOnArrays(Findings& out, Replayer& replayer, std::uint32_t draw,
                    player::Examination& facts);

} // namespace stillframe::gl
