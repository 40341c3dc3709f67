// Pairs the draws of two captures. One thread, which waits for both players.
#pragma once

#include "protocol/data/outline.h"
#include "protocol/link/profile_messages.h"
#include "server/analysis/alignment.h"
#include "server/replay/capture.h"
#include "server/support/error.h"

namespace stillframe::server::analysis {

// One of the two. A Step's positions are those in `draws`.
struct Side {
    // Only that frame of the capture, or with 0 all. `listed` is another opening of the same file
    // that may have the lists already.
    Side(replay::Capture& opened, std::uint64_t number, Caller& caller,
         replay::Capture* listed = nullptr);

    std::uint32_t numberAt(std::size_t position) const { return draws[position].draw; }
    std::string markersAt(std::size_t position) const;
    // The call, its program, its targets and its markers.
    std::string describe(std::size_t position) const;

    replay::Capture& capture;
    std::uint64_t frame;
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
