// A capture as lists, for which no driver is needed. The player's thread.
#pragma once

#include "protocol/data/capture_info.h"
#include "protocol/data/debugging_data.h"
#include "protocol/data/frame_data.h"
#include "protocol/data/frame_record.h"
#include "protocol/data/trace.h"

namespace stillframe::player {

// From 1, through all the frames; 0 stands for the first frame's start.
using DrawId = std::uint32_t;

enum class DrawKind : std::uint8_t {
    None,     // not a draw
    Geometry, // passes through the vertex stages
    Pixels,   // fragments without vertices
    Clear,
    ClearTexture, // names an image that need be no target
    Blit,
    Accumulate,
    Dispatch,
};

// Whether none of the program's shaders takes part in it.
constexpr bool clearsOrCopies(DrawKind kind) {
    return kind != DrawKind::Geometry && kind != DrawKind::Pixels && kind != DrawKind::Dispatch;
}

struct Draw {
    std::size_t begin = 0; // positions among the frame's calls
    std::size_t end = 0;   // one past its last call
    std::uint32_t context = 0;
    DrawKind kind = DrawKind::None;
    std::string_view name;

    bool rasterizes() const { return kind == DrawKind::Geometry || kind == DrawKind::Pixels; }
};

// Just before the call at that position. A view's answers about "the draw" are about this one.
struct Moment {
    std::size_t position = 0;
    DrawId draw = 0;
};

struct Frame {
    protocol::FrameRecord record;
    std::size_t begin = 0; // positions among the calls
    std::size_t end = 0;
    DrawId drawsBefore = 0;
    DrawId lastDraw = 0;
};

struct DrawList {
    std::vector<Draw> all; // the first is the empty one at the frame's start
    std::size_t calls = 0;
    std::vector<Frame> frames; // never none

    // Once `all` is whole. `ends` may lack the last frame's, which then takes all that is left.
    void cutIntoFrames(const std::vector<protocol::FrameRecord>& records,
                       const std::vector<std::size_t>& ends);
    // Both give a position among the frames. A number of 0 is the last; one that is not there is
    // refused.
    std::size_t findFrame(std::uint64_t number) const;
    std::size_t frameOf(DrawId draw) const;

    DrawId count() const { return DrawId(all.size() - 1); }
    // Refuses a number past the last.
    const Draw& operator[](DrawId draw) const;
    // The draw that a call is part of or leads up to; after the last draw, that one.
    DrawId leadUpTo(std::size_t position) const;

    Moment before(DrawId draw) const { return {(*this)[draw].begin, draw}; }
    Moment after(DrawId draw) const { return {(*this)[draw].end, draw}; }
    Moment end() const { return {calls}; }
    std::vector<Moment> beforeEach(DrawId first, DrawId last) const;
};

// A call that is no draw, and may write an image.
struct Transfer {
    std::size_t position = 0;
    std::string_view name;
};

// The name of such a call that the capture adds.
constexpr std::string_view leftByPresent = "what the present left in the window";

// A call of the program's own: one line of the capture's log.
struct LoggedCall {
    std::size_t position = 0;
    std::string_view name;
    protocol::CallCost::Kind kind = protocol::CallCost::Kind::Other; // unless it is part of a draw
    std::uint32_t thread = 0;
    std::uint64_t start = 0; // as in a TracedCall
    std::uint64_t end = 0;
};

// A call that the program could do without.
struct Waste {
    enum class Kind : std::uint8_t { Redundant, ReadBack, Finish };

    Kind kind = Kind::Redundant;
    std::size_t position = 0;
    std::string call; // a read-back's has its arguments
    const char* remedy = "";
};

class Recording {
public:
    virtual ~Recording() = default;

    virtual const protocol::CaptureInfo& info() const = 0;
    virtual std::optional<protocol::Image> presented(std::size_t frame) const = 0;
    virtual const DrawList& draws() const = 0;
    virtual std::vector<protocol::Event> events() const = 0;
    virtual std::vector<LoggedCall> log() const = 0;
    virtual protocol::TracedCall textOf(const LoggedCall& call) const = 0;
    // Functions and source lines, innermost first, for the stack of a SlowSpot.
    virtual std::vector<std::string> describeStack(const std::string& /*stack*/) const {
        return {};
    }
    // The calls that failed for the program, with what its driver said of them.
    virtual std::vector<protocol::CallNote> errors() const = 0;
    virtual std::vector<Transfer> transfers() const = 0;
    virtual std::vector<Waste> wastes() const = 0;
};

} // namespace stillframe::player
