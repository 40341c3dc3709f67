// What looks wrong or wasteful in a frame. The player's thread.
#pragma once

#include "wrappers/gl/backend/inspect/bindings.h"

namespace stillframe::gl {

using protocol::Finding;
using Findings = std::vector<Finding>;

// In no order: the server ranks them.
Findings advise(Replayer& replayer);

// Its parts. From the calls alone:
void adviseOnCalls(Findings& out, const CaptureFile& file);
// It seeks by itself.
void adviseOnUniforms(Findings& out, Replayer& replayer);
// At the draw's start:
void adviseOnFramebuffer(Findings& out, Replayer& replayer, std::uint32_t draw);
void adviseOnTextures(Findings& out, Replayer& replayer, std::uint32_t draw,
                      const std::vector<Binding>& bindings, bool frameHasBarriers);
void adviseOnBlocks(Findings& out, std::uint32_t draw, const std::vector<Binding>& bindings);
void adviseOnClear(Findings& out, std::uint32_t draw, Call clear,
                   const std::vector<Binding>& bindings);
void adviseOnArrays(Findings& out, Replayer& replayer, std::uint32_t draw);
// For a draw of which no sample passes. Seeks by itself.
Finding explainEmptyDraw(Replayer& replayer, std::uint32_t draw, bool depthWasCleared);

} // namespace stillframe::gl
