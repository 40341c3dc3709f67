// The last frames of a running program, in memory. It decides when the wrapper starts a new take,
// when the old one can go, and which frame sets off an alarm. One thread at a time.
#pragma once

#include "protocol/file/container.h"
#include "server/analysis/flicker.h"
#include "server/debuggee/frame_page.h"

#include <atomic>
#include <deque>
#include <list>
#include <utility>

namespace stillframe::server::debuggee {

class LookBack {
public:
    // What the wrapper is to be told.
    struct Orders {
        bool startsTake = false;
        std::vector<std::uint32_t> droppedTakes;
        std::string failure; // why looking back has stopped, if it has
    };

    // A whole capture.
    struct Kept {
        std::vector<Block> blocks;
        std::vector<protocol::FrameRecord> frames;
    };

    // A wrapper that is welcomed with a rule starts the first take by itself.
    explicit LookBack(const protocol::LookBackRule& rule = {})
        : m_rule(rule), m_awaitsTake(rule.frames != 0) {}

    const protocol::LookBackRule& rule() const { return m_rule; }
    void setRule(const protocol::LookBackRule& rule);
    Orders takeOrders() { return std::exchange(m_orders, {}); }
    std::uint64_t heldBytes() const { return *m_heldBytes; }

    // What the wrapper says. What is not about a take of its own is passed over.
    void begin(const protocol::CaptureStarted& start);
    void add(const Block& block);
    bool add(std::uint32_t number, protocol::FrameRecord record); // true at an alarm
    bool lose(std::uint32_t number, const std::string& reason);   // false for another take

    // Marks the newest frame, for a user who asks over HTTP.
    void raiseAlarm();
    protocol::Alarm alarm() const;
    void clearAlarms();
    // Empty if there is no whole frame yet.
    std::optional<Kept> kept() const;
    // With the frame in which the program has ended.
    std::optional<Kept> keptToTheEnd(const FramePage& page) const;

private:
    struct Frame {
        protocol::FrameRecord record;
        std::optional<Block> picture;
    };
    struct Take {
        TakeProgress progress;
        std::vector<Block> blocks;
        std::size_t wholeBlocks = 0; // those up to the last frame's end
        std::deque<Block> pictures;  // that wait for their frames
        std::deque<Frame> frames;
        std::size_t framesWithoutPictures = 0; // at the start
        std::uint64_t pictureBytes = 0;
        std::uint64_t heldAtStart = 0; // by its snapshot and first frame
        std::uint64_t bytes = 0;
        std::uint64_t nanoseconds = 0;
        bool followsLoss = false; // the one before had to go too early
    };
    struct Window {
        analysis::FlickerWatch watch;
        std::uint64_t lastFrame = 0;
    };

    Take* find(std::uint32_t number);
    std::uint64_t budget() const { return m_rule.megabytes << 20; }
    std::size_t framesNeeded() const;
    Block share(const Block& block);
    void dropOldest();
    void startTake();
    void fail(const std::string& cause);
    void dropOldPictures(Take& take, std::uint64_t mostBytes);
    void keepWithinBudget();
    bool isDueForRenewal(const Take& take) const;
    bool watch(Take& take);
    Kept collect(const Take& take, std::size_t blocks) const;

    protocol::LookBackRule m_rule;
    Orders m_orders;
    bool m_awaitsTake;
    int m_failuresInARow = 0;
    std::list<Take> m_takes; // the oldest first
    std::map<protocol::ContentKey,
             std::pair<std::weak_ptr<const protocol::Bytes>, protocol::ByteView>>
        m_known;
    // A block may outlive this, in a capture that is being saved.
    std::shared_ptr<std::atomic<std::uint64_t>> m_heldBytes =
        std::make_shared<std::atomic<std::uint64_t>>();
    std::map<std::uint64_t, Window> m_windows;
    bool m_lostFrames = false;
};

} // namespace stillframe::server::debuggee
