// Pairs the draws of two captures, and finds the first that makes their pictures differ. One
// thread, which waits for both players.
#pragma once

#include "protocol/outline.h"
#include "protocol/profile_messages.h"
#include "server/analysis/alignment.h"
#include "server/error.h"
#include "server/replay/capture.h"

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

struct PixelDifference {
    std::uint64_t count = 0;
    std::uint32_t x = 0; // of the first
    std::uint32_t y = 0;
    std::uint64_t differedBefore = 0; // those of them that the draws did not find equal
    std::string shapes;               // instead of all that, if the pictures cannot be overlaid
};

struct FirstDifference {
    Step step;
    PixelDifference pixels; // for a draw of only one capture, those that it changes
};

// Pixels that a pair of draws leaves as it found them do not count: a frame that does not clear
// starts with what earlier frames left.
std::optional<FirstDifference> findFirstDifference(const Side& a, const Side& b,
                                                   const std::vector<Step>& steps, Caller& caller);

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
