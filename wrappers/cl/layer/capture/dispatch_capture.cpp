#include "wrappers/cl/layer/capture/dispatch_capture.h"

#include "base/os/clock.h"
#include "wrappers/cl/layer/capture/link.h"
#include "wrappers/cl/layer/trace/journal.h"
#include "wrappers/inject/quiet_thread.h"

#include <thread>

namespace stillframe::cl {
namespace {

using namespace protocol;

constexpr std::size_t pieceBytes = 8U << 20;

std::vector<cl_event> eventsOf(const std::list<Reading>& readings) {
    std::vector<cl_event> events;
    for (const Reading& reading : readings)
        events.push_back(reading.event());
    return events;
}

void sendBlock(BlockType type, Bytes bytes) {
    serverLink->channel.send(CaptureBlock{{}, type, 0, std::move(bytes)});
}

void sendContents(BlockType type, std::uint32_t allocation, ByteView rest) {
    while (!rest.empty()) {
        const ByteView piece = rest.first(std::min(rest.size(), pieceBytes));
        sendBlock(type, encode(Piece{allocation, {piece.begin(), piece.end()}}));
        rest = rest.subspan(piece.size());
    }
}

// Empty if the capture is whole.
void announceEnd(const std::string& failure) {
    const std::lock_guard lock(serverLink->mutex);
    serverLink->held = failure.empty() && serverLink->plan.hold && !serverLink->cancelled;
    serverLink->capturing = false;
    if (failure.empty())
        serverLink->channel.send(CaptureFinished{{}, serverLink->held});
    else
        serverLink->channel.send(CaptureAbandoned{{}, failure});
    serverLink->changed.notify_all();
}

} // namespace

void DispatchCapture::start(Call& call, const Queue& queue, const Kernel& kernel,
                            std::uint64_t number) {
    const auto capture = std::make_shared<DispatchCapture>(queue, kernel);
    capture->m_snapshot.info.frame = capture->m_snapshot.dispatch.number = number;
    capture->enqueue(call, queue);
    const std::lock_guard lock(serverLink->mutex);
    if (call.error != CL_SUCCESS) {
        serverLink->armed = !serverLink->cancelled;
        return;
    }
    addRange(capture->m_snapshot.dispatch, call);
    serverLink->capturing = true;
    serverLink->kernelEvent = capture->m_kernel;
    serverLink->outputEvents = eventsOf(capture->m_outputs);
    // It must be gone before the program may exit, and take the driver with it.
    inject::startQuietThread([self = new std::shared_ptr(capture)] {
        std::string failure;
        try {
            (*self)->deliver();
        } catch (const std::exception& error) {
            failure = error.what();
        }
        {
            const std::lock_guard ending(serverLink->mutex);
            serverLink->kernelEvent = nullptr;
            serverLink->outputEvents.clear();
        }
        (*self)->openGate();
        delete self;
        announceEnd(failure);
    });
}

DispatchCapture::~DispatchCapture() {
    openGate();
    if (m_kernel != nullptr)
        driver.clReleaseEvent(m_kernel);
}

void DispatchCapture::openGate() {
    if (cl_event gate = std::exchange(m_gate, nullptr)) {
        driver.clSetUserEventStatus(gate, CL_COMPLETE);
        driver.clReleaseEvent(gate);
    }
}

void DispatchCapture::enqueue(Call& call, const Queue& queue) {
    const auto handle = call.get<cl_command_queue>(0);
    const int listAt = call.function.waitList;
    const auto* given = call.get<const cl_event*>(listAt);
    if ((given == nullptr) != (call.words[listAt - 1] == 0))
        return void(call.forward()); // the driver will refuse it
    std::vector<cl_event> waits(given, given + call.words[listAt - 1]);
    try {
        for (const auto& [memory, range] : m_snapshot.places)
            m_inputs.emplace_back(handle, *memory, range, waits);
        m_gate = driver.clCreateUserEvent(queue.context, nullptr);
    } catch (const std::exception& error) {
        m_failure = error.what();
    }
    driver.clFlush(handle);
    if (m_gate != nullptr) {
        waits.push_back(m_gate);
        call.set(listAt - 1, waits.size());
        call.set(listAt, waits.data());
    }
    if (!call.forward() || (m_kernel = *call.get<cl_event*>(call.function.event)) == nullptr)
        return;
    driver.clRetainEvent(m_kernel);
    try {
        for (std::uint32_t at = 0; m_failure.empty() && at < m_snapshot.places.size(); ++at) {
            const auto& [memory, range] = m_snapshot.places[at];
            if (m_snapshot.dispatch.allocations[at].writable) {
                m_outputs.emplace_back(handle, *memory, range, std::span(&m_kernel, 1));
                m_written.push_back(at);
            }
        }
    } catch (const std::exception& error) {
        m_failure = error.what();
    }
    driver.clFlush(handle);
}

// Polled, since a wait in the driver could not be given up. Returns the first error or state.
cl_int DispatchCapture::await(const std::vector<cl_event>& events, bool limited) const {
    const std::uint64_t start = os::realNanoseconds();
    for (cl_event event : events) {
        for (cl_int status = 0; (status = statusOf(event)) != CL_COMPLETE;) {
            std::this_thread::sleep_for(std::chrono::microseconds(500));
            const std::lock_guard lock(serverLink->mutex);
            serverLink->progress += limited;
            // A kernel must not start while its inputs are being read.
            if (serverLink->cancelled && limited)
                throw std::runtime_error("the capture was cancelled");
            if (status < 0 ||
                (limited && os::realNanoseconds() - start > serverLink->plan.last * 1'000'000))
                return status;
        }
    }
    return CL_COMPLETE;
}

void DispatchCapture::sendInputs() {
    std::vector<ByteView> inputs;
    for (const Reading& reading : m_inputs)
        inputs.push_back(reading.bytes());
    const std::vector<Bytes> reached = addReachableSvm(m_snapshot, inputs);
    inputs.insert(inputs.end(), reached.begin(), reached.end());
    addSources(m_snapshot);
    addDeviceMacros(m_snapshot);
    sendBlock(dispatchBlock, encode(m_snapshot.dispatch));
    sendBlock(settingBlock, encode(m_snapshot.setting));
    for (std::uint32_t allocation = 0; allocation < inputs.size(); ++allocation)
        sendContents(inputBlock, allocation, inputs[allocation]);
}

void DispatchCapture::sendOutputs() const {
    auto allocation = m_written.begin();
    for (const Reading& reading : m_outputs)
        sendContents(outputBlock, *allocation++, reading.bytes());
    sendBlock(outputDoneBlock, {});
}

void DispatchCapture::deliver() {
    serverLink->channel.send(CaptureStarted{});
    if (const cl_int status = await(eventsOf(m_inputs), false); status != CL_COMPLETE)
        m_failure = "a command before the kernel failed with " + constantName(status) + ".";
    if (!m_failure.empty() || m_kernel == nullptr)
        throw std::runtime_error(m_failure.empty() ? "the driver gave the dispatch no event."
                                                   : m_failure);
    sendInputs();
    sendBlock(BlockType::Info, encodeCaptureInfo(m_snapshot.info));
    serverLink->channel.send(CaptureUsable{});
    m_inputs.clear();
    openGate();

    std::vector<cl_event> rest = eventsOf(m_outputs);
    rest.insert(rest.begin(), m_kernel);
    // After a kernel's fault NVIDIA's events still read as complete, so a wait is asked too.
    if (await(rest, true) == CL_COMPLETE &&
        driver.clWaitForEvents(rest.size(), rest.data()) == CL_SUCCESS)
        sendOutputs();
}

} // namespace stillframe::cl
