// Follows what shaders store, and finds where it is used before the glMemoryBarrier that makes it
// visible. The player's thread.
#pragma once

#include "wrappers/gl/advice/advice.h"
#include "wrappers/gl/advice/storage_use.h"

namespace stillframe::gl {

class BarrierCheck {
public:
    BarrierCheck(Findings& out, Replayer& replayer) : m_out(out), m_replayer(replayer) {}

    // Each call of the frame in turn, up to that position. It may seek, but no further.
    void followCalls(std::size_t end);
    // At the draw's start.
    void followDraw(std::uint32_t draw, const std::vector<Binding>& bindings);

private:
    struct Store {
        ObjectKey resource;
        Binding::Part part;
        std::uint32_t draw;
        bool onlyAtomic;
        GLbitfield visibleTo = 0; // the barriers since
    };
    struct Access {
        StorageUse use;
        bool certain = true; // false if the source is missing, or may be preprocessed away
    };

    Access accessOf(const Binding& binding, const std::vector<Binding>& all);
    Bytes contentsOf(const Store& store);
    void settleDoubts();
    void followCall(std::size_t position);
    void checkRead(std::size_t position);
    void report(std::uint32_t draw, const Store& store, GLbitfield barrier, std::string_view user);

    Findings& m_out;
    Replayer& m_replayer;
    std::size_t m_position = 0;
    std::vector<Store> m_stores;
    std::vector<std::pair<Store, Bytes>> m_doubtful; // of the last draw, with what was there before
    std::map<std::tuple<ObjectKey, protocol::StageId, std::string>, Access> m_accesses;
};

} // namespace stillframe::gl
