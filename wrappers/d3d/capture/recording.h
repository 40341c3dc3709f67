// One capture being made. Any of the program's threads: those calls that are replayed take turns,
// so that they are stored in their true order. It holds no reference between calls.
#pragma once

#include "wrappers/d3d/capture/frame_start.h"
#include "wrappers/d3d/capture/live_call.h"
#include "wrappers/d3d/capture/tracking/managed_textures.h"
#include "wrappers/d3d/capture/written_targets.h"
#include "wrappers/inject/frame_control.h"

namespace stillframe::d3d {

class Recording {
public:
    Recording(inject::FrameControl& control, std::uint32_t number, const char* api);

    std::uint32_t number() const { return m_number; }

    // Runs the call. If that cannot be recorded, the capture is abandoned.
    void record(LiveCall& call);
    // Runs the present too, once its picture has been read.
    void finishAtPresent(LiveCall& call, IUnknown* backBuffer);
    // Ends with the target of the device that drew last.
    void finishAtTarget();

private:
    void locked(const std::function<void()>& work);
    void log(LiveCall& call, std::uint8_t flags = 0);
    void recordReset(LiveCall& call);
    void dispatch(LiveCall& call);
    void recordReplayed(LiveCall& call);
    void recordMap(LiveCall& call);
    void recordUnmap(LiveCall& call);
    void recordReadBack(LiveCall& call);
    void recordApply(LiveCall& call);
    void recordExecute(LiveCall& call);
    void writeChange(const Written& written);
    void writeWhole(IUnknown* resource, std::uint32_t subresource);
    void savePicture(const RenderTarget& target);
    void finish();

    inject::FrameControl& m_control;
    std::uint32_t m_number;
    const char* m_api;
    std::recursive_timed_mutex m_mutex;
    std::atomic<std::uint64_t> m_progress = 0;
    bool m_over = false;
    BlockStream::Sender m_send;
    FrameStart m_start;
    BlockStream m_frame;
    Namer m_save;
    CallWriter m_implied;
    WrittenTargets m_written;
    ManagedCopies m_managed;
    // As the player's copies will be; see WriteMode.
    std::map<std::pair<Ref, std::uint32_t>, Bytes> m_copies;
    std::atomic<IUnknown*> m_lastDevice = nullptr;
    bool m_streamsOut = false;
};

} // namespace stillframe::d3d
