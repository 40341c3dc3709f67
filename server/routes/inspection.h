// The parts of FD that show what a draw uses (docs/inspecting.md). Built once, on the main thread.
#pragma once

#include "protocol/forms/inspection_forms.h"
#include "protocol/link/inspection_messages.h"
#include "server/routes/routes.h"

namespace stillframe::server::routes {

void addPipeline(Node& fd, const launch::Wrapper& wrapper);
void addTextures(Node& fd, const launch::Wrapper& wrapper);
void addTables(Node& fd);
// Buffer.bin, .xml and .csv, over any source of bytes.
using BufferSource = protocol::BufferData (*)(Request&, const protocol::GetBufferData&);
void addBuffers(Node& node, BufferSource fetch);

// False if it is not given.
bool flagArgument(Request& request, std::string_view name);
std::optional<std::uint32_t> numberArgument(Request& request, std::string_view name,
                                            std::uint32_t lowest = 0,
                                            std::uint32_t highest = UINT32_MAX);
// The position of its value among the words, in any letter case.
std::optional<std::uint32_t> choiceArgument(Request& request, std::string_view name,
                                            const std::vector<std::string>& words);

} // namespace stillframe::server::routes
