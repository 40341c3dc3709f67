// Turns profiling on in every queue, and hides that from a program that did not ask for it.
#include "wrappers/cl/layer/profile/pending_commands.h"
#include "wrappers/cl/layer/trace/journal.h"
#include "wrappers/cl/layer/tracking/objects.h"

namespace stillframe::cl {
namespace {

constexpr Word profiling = CL_QUEUE_PROFILING_ENABLE;

// PoCL 6 answers that no kernel on the CPU has any, where PoCL 3 counted it.
bool countsLocalMemory(cl_device_id device) {
    return infoText(driver.clGetDeviceInfo, device, CL_DEVICE_VERSION).find("PoCL") ==
               std::string::npos ||
           infoText(driver.clGetDeviceInfo, device, CL_DRIVER_VERSION) < "4";
}

void addQueue(const Call& call, Word flags, bool timed, std::vector<Word> given) {
    const auto queue = std::make_shared<Queue>();
    queue->number = call.created;
    queue->context = call.get<cl_context>(0);
    queue->device = call.get<cl_device_id>(1);
    queue->profilingHidden = timed && (flags & profiling) == 0;
    queue->countsLocalMemory = countsLocalMemory(queue->device);
    queue->givenProperties = std::move(given);
    if (timed)
        queue->pending = std::make_shared<PendingCommands>(
            (flags & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0);
    else if ((flags & CL_QUEUE_ON_DEVICE) != 0)
        noteOnce("kernels that other kernels enqueue have no rows.");
    else
        noteOnce("a queue refused profiling, so its commands have no times.");
    objects.put(&Objects::queues, call.result, queue);
    const std::string device = infoText(driver.clGetDeviceInfo, queue->device, CL_DEVICE_NAME);
    appendRecord(protocol::journal::RecordType::Queue,
                 protocol::encode(protocol::journal::Queue{queue->number, device}));
    describeObject(call.result, device);
}

// Any refusal is put to the driver again, in the program's own words.
void create(Call& call, Word flags, Word withProfiling, std::vector<Word> given) {
    bool timed = (flags & CL_QUEUE_ON_DEVICE) == 0;
    if (timed && (flags & profiling) == 0) {
        call.words[2] = withProfiling;
        timed = call.forward();
        call.words[2] = call.given[2];
    }
    if (call.result != 0 || call.forward())
        addQueue(call, flags, timed, std::move(given));
}

void createWithFlags(Call& call) {
    create(call, call.words[2], call.words[2] | profiling, {});
}

void createWithProperties(Call& call) {
    std::vector<Word> given;
    std::vector<Word> changed;
    std::optional<Word> flags;
    for (const Word* pair = call.get<const Word*>(2); pair != nullptr && *pair != 0; pair += 2) {
        const bool holdsFlags = pair[0] == CL_QUEUE_PROPERTIES;
        if (holdsFlags)
            flags = pair[1];
        given.insert(given.end(), pair, pair + 2);
        changed.insert(changed.end(), {pair[0], pair[1] | (holdsFlags ? profiling : 0)});
    }
    if (call.words[2] != 0)
        given.push_back(0);
    if (!flags)
        changed.insert(changed.end(), {CL_QUEUE_PROPERTIES, profiling});
    changed.push_back(0);
    create(call, flags.value_or(0), toWord(changed.data()), std::move(given));
}

void queryQueue(Call& call) {
    const auto queue = objects.find(&Objects::queues, call.words[0]);
    const bool hidden = queue && queue->profilingHidden;
    const auto handle = call.get<cl_command_queue>(0);
    const auto name = call.get<cl_uint>(1);
    if (name == CL_QUEUE_REFERENCE_COUNT)
        collectFinished();
    // A driver that knows no such query must refuse it itself.
    if (std::size_t size = 0; hidden && name == CL_QUEUE_PROPERTIES_ARRAY &&
                              driver.clGetCommandQueueInfo(handle, name, 0, nullptr, &size) == 0)
        return call.answerQuery(queue->givenProperties.data(),
                                queue->givenProperties.size() * sizeof(Word));
    if (call.forward() && hidden && name == CL_QUEUE_PROPERTIES && call.words[3] != 0)
        *call.get<Word*>(3) &= ~profiling;
}

void changeQueue(Call& call) {
    const auto queue = objects.find(&Objects::queues, call.words[0]);
    const Word changed = call.words[1];
    const bool enable = call.words[2] != 0;
    if (!queue || !queue->pending)
        return;
    if (!enable)
        call.words[1] &= ~profiling;
    if (!call.forward())
        return;
    if (queue->profilingHidden && call.words[3] != 0)
        *call.get<Word*>(3) &= ~profiling;
    if ((changed & profiling) != 0)
        queue->profilingHidden = !enable;
}

} // namespace

void handleQueues() {
    handle({Id::clCreateCommandQueue}, createWithFlags);
    handle({Id::clCreateCommandQueueWithProperties, Id::clCreateCommandQueueWithPropertiesKHR},
           createWithProperties);
    handle({Id::clGetCommandQueueInfo}, queryQueue);
    handle({Id::clSetCommandQueueProperty}, changeQueue);
}

} // namespace stillframe::cl
