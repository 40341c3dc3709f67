// What the link's thread and a capture's share.
#pragma once

#include "wrappers/cl/layer/hooks/functions.h"
#include "wrappers/inject/server_link.h"

#include <condition_variable>

namespace stillframe::cl {

struct Link {
    explicit Link(inject::LinkHandlers handlers) : server(std::move(handlers)) {}

    inject::ServerLink server;
    protocol::Channel& channel = server.channel();
    std::atomic<bool> armed = false;     // there is a plan, and no dispatch has met it yet
    std::atomic<bool> capturing = false; // a capture has started and is not yet whole
    std::atomic<bool> held = false;
    std::atomic<bool> exited = false;
    std::atomic<std::uint64_t> progress = 0; // rises while the plan comes nearer

    std::mutex mutex;
    std::condition_variable changed;
    protocol::CapturePlan plan;
    bool cancelled = false;

    cl_event kernelEvent = nullptr; // of the capture under way
    std::vector<cl_event> outputEvents;
};

// Null without a server.
extern Link* serverLink;

} // namespace stillframe::cl
