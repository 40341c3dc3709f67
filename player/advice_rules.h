// What an API adds to the advice: its own rules, and the facts for those that hold for any. The
// player's thread.
#pragma once

#include "player/view.h"

namespace stillframe::player {

using protocol::Finding;
using Findings = std::vector<Finding>;

// An array that a draw reads.
struct ArrayUse {
    std::string name;
    std::string buffer; // its id; empty for the program's memory
    std::int64_t bufferSize = 0;
    std::int64_t offset = 0;
    std::int64_t size = 0; // of an element
    std::int64_t stride = 0;
    std::int64_t firstElement = 0;
    std::int64_t lastElement = 0;
    std::uint32_t instanceStep = 0;
    std::uint32_t purpose = 0; // differs for arrays that the API gives different meanings
    std::uint64_t format = 0;  // equal for arrays that are read alike
};

struct IndexUse {
    std::string buffer;
    std::int64_t bufferSize = 0;
    std::string type;
    std::int64_t count = 0;
    std::int64_t endByte = 0;
};

struct Examination {
    enum class Outcome : std::uint8_t {
        NotJudged, // it has no geometry, or is drawn for a query, a buffer or an image
        Judged,
        OnlySeen, // it sets state of its own, so nothing tells why it wrote nothing
    };

    Outcome outcome = Outcome::NotJudged;
    std::vector<Binding> bindings; // those that it does not use, and empty ones, too
    std::vector<IndexUse> indices;
    std::vector<ArrayUse> arrays;
    std::string_view seenAs = "it";  // with OnlySeen, such as "its display list"
    bool zeroOutsideBuffers = false; // rather than undefined
    std::vector<std::uint32_t> shadedOutputs;
};

class AdviceRules {
public:
    virtual ~AdviceRules() = default;

    // Just before each draw in turn. Its findings are added to those that the rules were made with.
    virtual Examination examine(View& view, DrawId draw) = 0;
    // After the last visit. `quick` findings do without what needs replays of its own.
    virtual void finish(bool /*quick*/) {}
    // The values of the pipeline that decide a cause of `wrote-nothing`.
    virtual std::vector<std::string> statesBehind(const std::string& /*cause*/) const { return {}; }
};

} // namespace stillframe::player
