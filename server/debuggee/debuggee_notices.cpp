// The half of Debuggee that runs on its link's thread: what the wrapper says unasked.
#include "base/os/warm_heap.h"
#include "server/debuggee/debuggee.h"
#include "server/support/error.h"
#include "server/support/log.h"

namespace stillframe::server::debuggee {

using protocol::decode;
using protocol::MessageType;

void Debuggee::notice(protocol::Message message) {
    if (m_arrival && !m_arrival->triggered() && m_arrival->plansGivenUp != m_plansGivenUp) {
        m_arrival->wanted = false;
        m_arrival->writer.reset();
    }
    try {
        if (message.type == MessageType::CaptureStarted) {
            startTake(decode<protocol::CaptureStarted>(message.payload));
        } else if (message.type == MessageType::CaptureBlock) {
            receive(Block::received(std::move(message.payload)));
        } else if (message.type == MessageType::FrameRecorded) {
            receive(decode<protocol::FrameRecorded>(message.payload));
        } else if (message.type == MessageType::CaptureUsable && m_arrival) {
            m_arrival->usable = true;
        } else if (message.type == MessageType::CaptureFinished) {
            finishArrival(decode<protocol::CaptureFinished>(message.payload).held);
        } else if (message.type == MessageType::CaptureAbandoned) {
            loseTake(decode<protocol::CaptureAbandoned>(message.payload));
        } else if (message.type == MessageType::Goodbye) {
            m_link->post(protocol::Goodbye{}); // a Windows program's exit waits for it
            const auto state = m_state.lock();
            state->status = decode<protocol::Goodbye>(message.payload).status;
            state->saidGoodbye = true;
        }
    } catch (const protocol::ContainerError& error) {
        // The program need not go on sending what cannot be kept.
        m_link->post(protocol::Cancel{});
        failArrival(keep(error), true);
    }
}

void Debuggee::startTake(const protocol::CaptureStarted& start) {
    if (start.purpose == protocol::TakePurpose::LookBack) {
        const auto lookBack = m_lookBack.lock();
        lookBack->begin(start);
        return sendOrders(lookBack.value);
    }
    if (start.purpose == protocol::TakePurpose::Checkpoint) {
        if (m_arrival && m_arrival->writer)
            m_arrival->writer->beginCheckpoint(start.take);
        return;
    }
    m_arrival = std::make_unique<Arrival>(Arrival{TakeProgress(start)});
    m_arrival->plansGivenUp = m_plansGivenUp;
    m_state->bytesReceived = 0;
    if (!m_arrival->triggered() && !m_state->planned) {
        // Either a plan that was given up, or the wrapper's way to refuse the first frame rule.
        m_arrival->wanted = m_plansGivenUp == 0;
        return;
    }
    m_arrival->wanted = true; // in case its file cannot be made
    m_arrival->writer = m_store->start(start.purpose, start.frames);
    m_arrival->wanted = m_arrival->writer != nullptr;
}

void Debuggee::receive(const Block& block) {
    CaptureWriter* writer = m_arrival ? m_arrival->writer.get() : nullptr;
    if (m_arrival && m_arrival->take.start.take == block.take) {
        m_state->bytesReceived += block.bytes.size();
        m_arrival->take.note(block);
        if (writer != nullptr)
            writer->add(block);
    } else if (writer != nullptr && writer->isCheckpoint(block.take)) {
        m_state->bytesReceived += block.bytes.size();
        writer->addToCheckpoint(block);
    } else {
        const auto lookBack = m_lookBack.lock();
        lookBack->add(block);
        sendOrders(lookBack.value);
    }
}

void Debuggee::receive(protocol::FrameRecorded frame) {
    CaptureWriter* writer = m_arrival ? m_arrival->writer.get() : nullptr;
    if (m_arrival && m_arrival->take.start.take == frame.take) {
        m_arrival->take.note(frame.record);
        if (writer == nullptr)
            return;
        writer->add(frame.record);
        if (writer->wantsCheckpoint())
            m_link->post(protocol::StartTake{{}, protocol::TakePurpose::Checkpoint});
    } else if (writer != nullptr && writer->isCheckpoint(frame.take)) {
        writer->addToCheckpoint(frame.record);
    } else {
        const auto lookBack = m_lookBack.lock();
        if (lookBack->add(frame.take, std::move(frame.record)))
            answerAlarm(lookBack.value);
        sendOrders(lookBack.value);
    }
}

void Debuggee::loseTake(const protocol::CaptureAbandoned& loss) {
    if (const auto lookBack = m_lookBack.lock(); lookBack->lose(loss.take, loss.reason))
        return sendOrders(lookBack.value);
    // A checkpoint keeps the frames that it has. A kernel's plan may fail before it has a take.
    if (loss.take != (m_arrival ? m_arrival->take.start.take : 0))
        return;
    failArrival({Fault::Failed, fmt::format("{} could not be captured: {}", title(), loss.reason)},
                false);
    m_arrival.reset();
}

void Debuggee::addCapture(std::shared_ptr<replay::Capture> capture, bool planned, bool held) {
    const auto state = m_state.lock();
    select(state.value, ++m_capturesTaken, capture); // the earlier one closes after the lock goes
    if (planned) {
        state->planned = false;
        state->bytesReceived = 0;
    }
    if (held)
        state->life = Life::Held;
}

void Debuggee::finishArrival(bool held) {
    std::shared_ptr<replay::Capture> capture;
    const auto letGo = [&] {
        if (held)
            m_link->post(protocol::Release{});
    };
    try {
        if (m_arrival && m_arrival->writer)
            capture = m_store->finish(*m_arrival->writer);
    } catch (const protocol::ContainerError&) {
        letGo();
        throw;
    }
    const bool triggered = m_arrival && m_arrival->triggered();
    m_arrival.reset();
    os::coolHeap();
    if (!capture) {
        letGo();
        return;
    }
    if (triggered)
        tell("{} asked for a capture of frame {}.", title(), capture->info().frame);
    addCapture(std::move(capture), !triggered, held);
}

// A wrapper may also give up a plan before it has started on it.
void Debuggee::failArrival(const KeptError& error, bool diskError) {
    if (m_arrival && !std::exchange(m_arrival->wanted, false))
        return;
    if (m_arrival)
        m_arrival->writer.reset();
    const auto state = m_state.lock();
    const bool planned = state->planned && !(m_arrival && m_arrival->triggered());
    if (planned) {
        state->planned = false;
        state->planFailure = error;
    }
    m_store->noteFailure(error, diskError || !planned);
}

void Debuggee::keepRemainsOfArrival(bool died) {
    if (!m_arrival || !m_arrival->writer || !m_page)
        return;
    const std::optional<UnfinishedFrame> last =
        died ? m_page->unfinishedFrame(m_arrival->take) : std::nullopt;
    if (!last && m_arrival->take.frames == 0)
        return;
    if (last)
        m_arrival->writer->add(*last);
    if (!m_store->keepsTemporaryFiles())
        return m_store->offerRemains(
            [store = m_store, writer = m_arrival->writer] { return store->finish(*writer); },
            m_arrival->take.frames != 0 ||
                (last && last->record.end == protocol::FrameEnd::InCall));
    const std::shared_ptr<replay::Capture> capture = m_store->finish(*m_arrival->writer);
    tell("{} ended while it was recorded. Its capture holds {}.", title(),
         describeFrames(*capture));
    addCapture(capture, !m_arrival->triggered());
}

void Debuggee::linkClosed() {
    if (m_arrival && m_arrival->usable) {
        notice({MessageType::CaptureFinished, 0, protocol::encode(protocol::CaptureFinished{})});
    } else if (!m_leaving) {
        try {
            // After exec, the process runs another program. One that ends has none by now.
            const bool runsOn = m_isOurPeer && !os::factsOf(m_facts.pid).path.empty();
            const bool died = !m_state->saidGoodbye && !runsOn && !(m_page && m_page->exitedWell());
            keepRemainsOfArrival(died);
            keepRemainsOfLookBack(died);
        } catch (const std::exception& error) {
            m_store->noteFailure(keep(error), true);
        }
    }
    m_lookBack.lock().value = LookBack();
    m_arrival.reset();
    const auto state = m_state.lock();
    state->life = Life::Ended;
}

} // namespace stillframe::server::debuggee
