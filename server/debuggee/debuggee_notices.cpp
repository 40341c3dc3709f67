// The half of Debuggee that runs on its link's thread: what the wrapper says unasked.
#include "base/os/warm_heap.h"
#include "server/debuggee/debuggee.h"
#include "server/support/error.h"
#include "server/support/log.h"

namespace stillframe::server::debuggee {

using protocol::decode;
using protocol::MessageType;

void Debuggee::notice(protocol::Message message) {
    if (m_arrival && !m_arrival->triggered && m_arrival->plansGivenUp != m_plansGivenUp) {
        m_arrival->wanted = false;
        m_arrival->writer.reset();
    }
    try {
        if (message.type == MessageType::CaptureStarted) {
            startArrival(decode<protocol::CaptureStarted>(message.payload).triggered);
        } else if (message.type == MessageType::CaptureBlock) {
            BlockQueue::check(message.payload);
            m_state->bytesReceived += message.payload.size();
            if (m_arrival && m_arrival->writer)
                m_arrival->writer->push(std::move(message.payload));
        } else if (message.type == MessageType::CaptureUsable && m_arrival) {
            m_arrival->usable = true;
        } else if (message.type == MessageType::CaptureFinished) {
            finishArrival(decode<protocol::CaptureFinished>(message.payload).held);
        } else if (message.type == MessageType::CaptureAbandoned) {
            const std::string reason = decode<protocol::CaptureAbandoned>(message.payload).reason;
            failArrival(
                {Fault::Failed, fmt::format("{} could not be captured: {}", title(), reason)},
                false);
            m_arrival.reset();
        } else if (message.type == MessageType::Goodbye) {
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

void Debuggee::startArrival(bool triggered) {
    m_arrival = std::make_unique<Arrival>();
    m_arrival->triggered = triggered;
    m_arrival->plansGivenUp = m_plansGivenUp;
    m_state->bytesReceived = 0;
    if (!triggered && !m_state->planned) {
        // Either a plan that was given up, or the wrapper's way to refuse the first frame rule.
        m_arrival->wanted = m_plansGivenUp == 0;
        return;
    }
    if (const auto path = m_store->placeFor(triggered)) {
        m_arrival->path = *path;
        m_arrival->wanted = true;
        m_arrival->writer.emplace(*path, m_store->keepsTemporaryFiles());
    }
}

void Debuggee::finishArrival(bool held) {
    std::shared_ptr<replay::Capture> capture;
    const auto letGo = [&] {
        if (held)
            m_link->post(protocol::Release{});
    };
    try {
        if (m_arrival && m_arrival->writer)
            capture = m_store->finish(m_arrival->writer->drain(), m_arrival->path);
    } catch (const protocol::ContainerError&) {
        letGo();
        throw;
    }
    const bool triggered = m_arrival && m_arrival->triggered;
    m_arrival.reset();
    os::coolHeap();
    if (!capture) {
        letGo();
        return;
    }
    if (triggered)
        tell("{} asked for a capture of frame {}.", title(), capture->info().frame);
    const auto state = m_state.lock();
    select(state.value, ++m_capturesTaken,
           capture); // the earlier one closes after the lock is let go
    state->planned = state->planned && triggered;
    state->bytesReceived = 0;
    if (held)
        state->life = Life::Held;
}

// A wrapper may also give up a plan before it has started on it.
void Debuggee::failArrival(const KeptError& error, bool diskError) {
    if (m_arrival && !std::exchange(m_arrival->wanted, false))
        return;
    if (m_arrival)
        m_arrival->writer.reset();
    const auto state = m_state.lock();
    const bool planned = state->planned && !(m_arrival && m_arrival->triggered);
    if (planned) {
        state->planned = false;
        state->planFailure = error;
    }
    m_store->noteFailure(error, diskError || !planned);
}

void Debuggee::linkClosed() {
    if (m_arrival && m_arrival->usable)
        notice({MessageType::CaptureFinished, 0, protocol::encode(protocol::CaptureFinished{})});
    m_arrival.reset();
    const auto state = m_state.lock();
    state->life = Life::Ended;
}

} // namespace stillframe::server::debuggee
