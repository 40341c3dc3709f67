// Pairs the draws of two captures. One thread, which waits for both players.
#pragma once

#include "protocol/data/outline.h"
#include "protocol/link/profile_messages.h"
#include "server/analysis/alignment.h"
#include "server/replay/capture.h"
#include "server/support/error.h"

namespace stillframe::server::analysis {

// One of the two. A Step's positions are those in `draws`: one less than the draws' numbers.
struct Side {
    Side(replay::Capture& opened, Caller& caller);

    replay::Capture& capture;
    std::vector<protocol::Event> draws;
    std::vector<protocol::DrawBindings> bindings;
    protocol::Outline outline;
};

std::vector<Step> pairDraws(const Side& a, const Side& b);

// For a question that some draws have no answer to, such as the picture of one with no target.
template <class Question>
typename Question::Reply askIfAny(replay::Capture& capture, const Question& question,
                                  Caller& caller) try {
    return capture.ask(question, caller);
} catch (const Error& error) {
    if (error.fault() != Fault::BadValue)
        throw;
    return {};
}

} // namespace stillframe::server::analysis
