// A captured frame as lists, for which no driver is needed. The player's thread.
#pragma once

#include "protocol/data/capture_info.h"
#include "protocol/data/debugging_data.h"
#include "protocol/data/frame_data.h"
#include "protocol/data/trace.h"

namespace stillframe::player {

// From 1; 0 stands for the frame's start.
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

struct DrawList {
    std::vector<Draw> all; // the first is the empty one at the frame's start
    std::size_t calls = 0;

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
    virtual std::optional<protocol::Image> presented() const = 0;
    virtual const DrawList& draws() const = 0;
    virtual std::vector<protocol::Event> events() const = 0;
    virtual protocol::Trace calls() const = 0;
    // The calls that failed for the program, with what its driver said of them.
    virtual std::vector<protocol::CallNote> errors() const = 0;
    virtual std::vector<Transfer> transfers() const = 0;
    virtual std::vector<Waste> wastes() const = 0;
};

} // namespace stillframe::player
