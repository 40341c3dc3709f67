// The part of Debuggee that passes between the wrapper and what looking back keeps.
#include "base/os/warm_heap.h"
#include "server/debuggee/debuggee.h"
#include "server/support/log.h"

namespace stillframe::server::debuggee {
namespace {

using protocol::LookBackRule;

std::shared_ptr<replay::Capture> save(CaptureStore& store, const LookBack::Kept& kept) {
    const std::shared_ptr<CaptureWriter> writer = store.start(protocol::TakePurpose::LookBack);
    if (!writer)
        return nullptr;
    for (const Block& block : kept.blocks)
        writer->add(block);
    for (const protocol::FrameRecord& frame : kept.frames)
        writer->add(frame);
    return store.finish(*writer);
}

} // namespace

void Debuggee::sendOrders(LookBack& lookBack) {
    const LookBack::Orders orders = lookBack.takeOrders();
    for (const std::uint32_t take : orders.droppedTakes)
        m_link->post(protocol::DropTake{{}, take});
    if (orders.startsTake)
        m_link->post(protocol::StartTake{});
    if (!orders.failure.empty())
        m_store->noteFailure({Fault::Failed, fmt::format("looking back at {} has stopped: {}",
                                                         title(), orders.failure)},
                             true);
    if (!orders.droppedTakes.empty() && lookBack.rule().frames == 0)
        os::coolHeap();
}

void Debuggee::changeLookBack(const std::function<void(LookBackRule&)>& change) {
    if (!state().attached())
        failGone();
    const auto lookBack = m_lookBack.lock();
    LookBackRule rule = lookBack->rule();
    change(rule);
    lookBack->setRule(rule);
    sendOrders(lookBack.value);
}

// The program waits meanwhile, as its blocks are not taken.
void Debuggee::saveKept(LookBack& lookBack) {
    const std::optional<LookBack::Kept> kept = lookBack.kept();
    lookBack.clearAlarms();
    if (lookBack.rule().frames == 0)
        throw Error(Fault::WrongState, "no frames are kept. Set FC/Last=N first, or start the "
                                       "program with --last N.");
    if (!kept)
        throw Error(Fault::WrongState, "no frame has ended since looking back began. Ask again.");
    const std::shared_ptr<replay::Capture> capture = save(*m_store, *kept);
    if (capture && m_store->keepsTemporaryFiles())
        tell("{}: a capture holds {}.", title(), describeFrames(*capture));
    if (capture)
        addCapture(capture, false);
}

void Debuggee::saveLastFrames() {
    if (!state().attached())
        failGone();
    const auto lookBack = m_lookBack.lock();
    lookBack->raiseAlarm();
    saveKept(lookBack.value);
}

void Debuggee::answerAlarm(LookBack& lookBack) {
    LookBackRule rule = lookBack.rule();
    // A fault that comes again and again would fill the disk.
    if (lookBack.alarm() != protocol::Alarm::Asked) {
        rule.slowerThan = 0;
        rule.onFlicker = false;
    }
    if (!m_store->keepsTemporaryFiles())
        rule.frames = 0;
    try {
        saveKept(lookBack);
    } catch (const std::exception& error) {
        m_store->noteFailure(keep(error), true);
    }
    lookBack.setRule(rule);
}

void Debuggee::keepRemainsOfLookBack(bool died) {
    std::optional<LookBack::Kept> kept = m_page ? m_lookBack->keptToTheEnd(*m_page) : std::nullopt;
    if (!kept)
        return;
    // Many a game catches its own crash, and exits with a status that says so.
    if (!m_store->keepsTemporaryFiles()) {
        const bool inCall = died && kept->frames.back().end == protocol::FrameEnd::InCall;
        m_store->offerRemains(
            [store = m_store, all = std::move(*kept)] { return save(*store, all); }, inCall);
    } else if (died) {
        const std::shared_ptr<replay::Capture> capture = save(*m_store, *kept);
        tell("{} ended while it was recorded. Its capture holds {}.", title(),
             describeFrames(*capture));
        addCapture(capture, false);
    }
}

} // namespace stillframe::server::debuggee
