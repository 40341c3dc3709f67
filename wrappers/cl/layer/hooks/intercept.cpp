// What every call goes through.
#include "base/os/clock.h"
#include "wrappers/cl/layer/capture/control.h"
#include "wrappers/cl/layer/trace/calls.h"
#include "wrappers/cl/layer/trace/journal.h"

#include <cerrno>

namespace stillframe::cl {
namespace {

using Change = protocol::journal::Reference::Change;

std::array<Handler, static_cast<std::size_t>(Id::Count)> handlers;

void noteNewObjects(Call& call) {
    const Function& function = call.function;
    if (function.effect == Effect::Creates && call.result != 0)
        call.created = noteCreated(call.id, function.kind, call.result);
    if (call.error != CL_SUCCESS)
        return;
    if (function.effect == Effect::Retains)
        noteReference(call.id, call.words[0], Change::Retained);
    if (function.event >= 0 && call.given[function.event] != 0)
        noteCreated(call.id, Kind::Event, *fromWord<Handle*>(call.given[function.event]));
}

void createSubDevices(Call& call) {
    if (call.forward() && call.words[3] != 0) {
        const cl_uint count = std::min(call.get<cl_uint>(2), *call.get<cl_uint*>(4));
        for (const Word device : std::span(call.get<Handle*>(3), count))
            noteCreated(call.id, Kind::Device, device);
    }
}

} // namespace

bool Call::forward() {
    if (timed)
        start = os::realNanoseconds();
    result = invoke(real, words);
    if (timed)
        end = os::realNanoseconds();
    answered = true;
    // Only a failed link gives both an object and an error.
    if (function.errorCode >= 0)
        error = result != 0 && id != Id::clLinkProgram ? 0 : *get<cl_int*>(function.errorCode);
    else if (function.result.form == Form::Enum)
        error = static_cast<cl_int>(result);
    noteNewObjects(*this);
    return error == CL_SUCCESS;
}

void Call::answer(cl_int code) {
    start = end = os::realNanoseconds();
    error = code;
    result = toWord(code);
    answered = true;
}

void Call::answerQuery(const void* value, std::size_t size) {
    const std::size_t last = function.parameterCount - 1;
    if (void* into = get<void*>(last - 1)) {
        if (words[last - 2] < size)
            return answer(CL_INVALID_VALUE);
        std::copy_n(static_cast<const char*>(value), size, static_cast<char*>(into));
    }
    if (auto* sizeOut = get<std::size_t*>(last))
        *sizeOut = size;
    answer(CL_SUCCESS);
}

void handle(std::initializer_list<Id> ids, Handler handler) {
    for (const Id id : ids)
        handlers[static_cast<std::size_t>(id)] = handler;
}

void installHandlers() {
    handle({Id::clCreateSubDevices, Id::clCreateSubDevicesEXT}, createSubDevices);
    for (const auto install :
         {handleCommands, handleQueues, handleMemory, handlePrograms, handleKernels, handleWaits})
        install();
}

Word intercept(Id id, void* real, Word (*invoke)(void*, const Words&), const Words& words) {
    if (config.forked)
        return invoke(real, words);
    waitWhileHeld();
    Call call{id, real, invoke, words, words};
    const Function& function = call.function;
    const bool traced = isTraced(id);
    call.timed = traced;

    // The program need not ask for these. It gets another error if it asks for nothing at all.
    cl_int errorCode = CL_SUCCESS;
    Word outputCount = 0;
    if (function.errorCode >= 0 && words[function.errorCode] == 0)
        call.set(function.errorCode, &errorCode);
    if (const int at = function.outputCount; at > 0 && words[at] == 0 && words[at - 1] != 0)
        call.set(at, &outputCount);

    const OpenCallMark mark(call);
    // Beforehand, since another thread may get the same handle as soon as it is free.
    if (function.effect == Effect::Releases)
        noteReference(id, words[0], Change::Released);
    try {
        if (const Handler handler = handlers[static_cast<std::size_t>(id)])
            handler(call);
    } catch (const std::bad_alloc&) {
        stopJournal(ENOMEM);
    }
    if (!call.answered)
        call.forward();
    if (traced || call.error != CL_SUCCESS)
        recordCall(call);
    return call.result;
}

} // namespace stillframe::cl
