// One call of the program's, on its way to the driver. It lives on the calling thread.
#pragma once

#include "wrappers/cl/layer/hooks/functions.h"

namespace stillframe::cl {

template <class T>
Word toWord(T value) {
    if constexpr (std::is_pointer_v<T>)
        return reinterpret_cast<std::uintptr_t>(value);
    else
        return static_cast<Word>(value);
}

template <class T>
T fromWord(Word word) {
    if constexpr (std::is_pointer_v<T>)
        return reinterpret_cast<T>(static_cast<std::uintptr_t>(word));
    else
        return static_cast<T>(word);
}

// A handle or an address as it lies in the program's memory.
using Handle = std::uintptr_t;

using Words = std::array<Word, maxParameters>;

struct Call {
    Id id;
    void* real;
    Word (*invoke)(void* real, const Words& words);
    const Words& given; // as the program passed them
    Words words;        // as the driver gets them
    const Function& function = functionOf(id);

    Word result = 0;
    cl_int error = CL_SUCCESS;
    bool answered = false;
    bool timed = false;
    std::uint64_t start = 0;
    std::uint64_t end = 0;
    std::uint64_t created = 0; // the number of the object that it returns

    template <class T = Word>
    T get(std::size_t position) const {
        return fromWord<T>(words[position]);
    }
    void set(std::size_t position, auto value) { words[position] = toWord(value); }

    // Calls the driver, and notes the objects that it made. True on success.
    bool forward();
    // In place of the driver, for a function that returns its error.
    void answer(cl_int code);
    // Likewise for a query whose last three parameters are a size, a value and the value's size.
    void answerQuery(const void* value, std::size_t size);
};

// Each must forward or answer the call.
using Handler = void (*)(Call&);
void handle(std::initializer_list<Id> ids, Handler handler);

Word intercept(Id id, void* real, Word (*invoke)(void*, const Words&), const Words& words);

// Once, before the first call. It calls the rest, each of which sets the handlers of its subject.
void installHandlers();
void handleQueues();
void handleMemory();
void handlePrograms();
void handleKernels();
void handleCommands();
void handleWaits();

} // namespace stillframe::cl
