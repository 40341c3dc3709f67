// One capture in the making. Each context, share group and surface is read when the frame first
// uses it, on the thread that does. Any thread; the caller holds the lock where it says so.
#pragma once

#include "wrappers/gl/capture/context_recorder.h"
#include "wrappers/gl/capture/frame_writer.h"
#include "wrappers/gl/capture/imported_images.h"
#include "wrappers/gl/capture/surfaces.h"
#include "wrappers/gl/capture/turns.h"
#include "wrappers/gl/capture/unread_objects.h"
#include "wrappers/inject/call_stack.h"
#include "wrappers/inject/frame_control.h"

namespace stillframe::gl {

class Recording {
public:
    using Lock = std::unique_lock<std::mutex>;

    Recording(inject::FrameControl& control, std::uint32_t number);

    std::uint32_t number() const { return m_number; }
    Lock lock() { return Lock(m_mutex); }

    // With the lock.
    void before(SeenCall& seen);
    void after(const SeenCall& seen);
    // Before the present, which may discard the picture; `finish` comes after it.
    void readPresented(Context* context, const NativeSurface& surface);
    void finish();

    // Without the lock.
    Turns& turns() { return m_turns; }
    void finishAtBoundTarget(Context* context);

private:
    struct Member {
        std::shared_ptr<Context> context;
        ContextRecorder recorder;
        bool hadSurface;
        std::vector<CallTime> openTimes;
    };

    // Null while the context is in the middle of something that it began before the frame.
    ContextRecorder* enter(Context& context, const SeenCall* next);
    void usePlace(Context& context);
    void join(Context& context, bool mayLoseWindow);
    void writeSharedObjects(Snapshot& out, Context& context);
    Snapshot moreObjects();
    void followNewCalls(Context& context);
    void readWindowPicture(Context& context, const NativeSurface& surface);
    void readBoundPicture(Context& context);
    void readWritten(Context& context);
    void warn(const std::string& warning);
    void send(protocol::BlockType type, ByteView bytes);
    void sendTimes();

    inject::FrameControl& m_control;
    std::uint32_t m_number;
    std::mutex m_mutex;
    Turns m_turns;
    FrameWriter m_frame;
    UnreadObjects m_unread;
    Surfaces m_surfaces;
    ImportedImages m_imported;
    WrittenObjects m_written;
    std::vector<WrittenObject> m_digests;
    std::vector<CallTime> m_times;
    inject::CallStacks m_stacks;
    protocol::CaptureInfo m_info;
    CaptureLayout m_layout;
    std::optional<protocol::Image> m_picture;
    std::map<std::uint32_t, Member> m_members;
    std::set<std::uint32_t> m_groups;
    std::array<std::uint32_t, 3> m_inUse{}; // the last sfUseContext
};

} // namespace stillframe::gl
