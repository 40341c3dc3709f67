// The routing table, a file for each layer (docs/protocol.md). Built once, on the main thread.
#pragma once

#include "protocol/link/inspection_messages.h"
#include "server/routing/request.h"
#include "server/support/error.h"

namespace stillframe::server::routes {

using protocol::Element;
using routing::Node;
using routing::Reply;
using routing::Request;

Node serverRoutes();
Node processRoutes();
// For each API, only what it can do. `forKernels` makes those of an API that runs kernels.
std::map<std::string, Node> apiRoutes(const std::vector<launch::Wrapper>& wrappers,
                                      Node (*forKernels)());

// What all APIs have in common: a root with its stack, and the part of FC that holds a capture.
Node layerStackRoutes();
void addHolding(Node& fc);

// Each adds its layer to the API's root.
void addTimeControl(Node& api);
void addFrameCapture(Node& api);
void addFrameDebugger(Node& api, const launch::Wrapper& wrapper);
void addFrameProfiler(Node& api);
void addLogger(Node& api);

// Frame times and the live picture, at the API's root; and looking back, in FC.
void addLiveFrames(Node& api);
void addLookBack(Node& fc);
void addReports(Node& fc);

// Each adds its part of FD.
void addPipeline(Node& fd, const launch::Wrapper& wrapper);
void addTextures(Node& fd, const launch::Wrapper& wrapper);
void addTables(Node& fd);
void addDebugging(Node& fd);
void addShaderDebugger(Node& fd);
void addExperiments(Node& fd);

void addLaunching(Node& root);
Reply indexPage(Request& request);

// Buffer.bin, .xml and .csv, over any source of bytes.
using BufferSource = protocol::BufferData (*)(Request&, const protocol::GetBufferData&);
void addBuffers(Node& node, BufferSource fetch);

// Adds a PNG command that takes width, height and alpha.
routing::Command& addPicture(Node& node, std::string name, std::string help,
                             std::function<protocol::Image(Request&)> fetch);

// The number that the `frame` argument gives, or 0. One that the capture lacks is refused.
std::uint64_t chosenFrame(Request& request);

// The draw that a request below FD is about: its `draw` argument, or else the break point.
std::uint32_t selectedDraw(Request& request);

} // namespace stillframe::server::routes
