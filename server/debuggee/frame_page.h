// The server's side of protocol/link/frame_page.h. Its file goes with it. Any thread.
#pragma once

#include "base/os/descriptor.h"
#include "protocol/data/frame_times.h"
#include "server/debuggee/block.h"

#include <filesystem>
#include <map>

namespace stillframe::server::debuggee {

// What the server has heard of one take.
struct TakeProgress {
    explicit TakeProgress(const protocol::CaptureStarted& started)
        : start(started), nextFrame(started.firstFrame) {}

    void note(const Block& block);
    void note(const protocol::FrameRecord& record);
    // Its description with one more warning. Empty if it has had none.
    std::optional<Block> infoWith(const std::string& warning) const;

    protocol::CaptureStarted start;
    std::uint64_t nextFrame;
    std::uint32_t frames = 0;
    std::optional<Block> info;
    std::map<protocol::BlockType, std::uint32_t> blocks;
};

// The frame in which a program has ended.
struct UnfinishedFrame {
    std::vector<Block> blocks;
    protocol::FrameRecord record;
};

class FramePage {
public:
    // With no room for the file, the program still runs, and each question says what is wrong.
    explicit FramePage(std::filesystem::path path);
    ~FramePage();
    FramePage(const FramePage&) = delete;
    FramePage& operator=(const FramePage&) = delete;

    const std::filesystem::path& path() const { return m_path; }

    // Of the frames after that one, as far as the ring still has them. Empty if the wrapper has
    // not mapped the file.
    std::optional<std::vector<protocol::FrameTime>> timesSince(std::uint64_t frame) const;

    bool exitedWell() const;
    // Once the program is gone. Empty if the take has seen no call.
    std::optional<UnfinishedFrame> unfinishedFrame(const TakeProgress& take) const;

private:
    bool read(std::uint64_t offset, void* into, std::size_t size) const;

    std::filesystem::path m_path;
    os::Descriptor m_file;
};

} // namespace stillframe::server::debuggee
