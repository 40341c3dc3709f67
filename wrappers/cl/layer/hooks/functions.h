// OpenCL's functions, as the generator describes them, and the driver's own. Any thread.
#pragma once

#include "wrappers/cl/protocol/journal.h"

#include <CL/cl_layer.h>
#include <algorithm>
#include <utility>

namespace stillframe::cl {

using Word = std::uint64_t;
using protocol::journal::Form;
using protocol::journal::maxParameters;

enum class Id : std::uint16_t {
#define CORE(name) name,
#define EXTENSION(name) name,
#include "cl_names.inc"
    Count
};

enum class Kind : std::uint8_t {
    Context,
    Queue,
    Buffer,
    Image,
    Pipe,
    Svm,
    Program,
    Kernel,
    Event,
    Sampler,
    Device,
    CommandBuffer,
    Semaphore
};

inline constexpr std::array kindNames{"context", "queue",         "buffer",   "image", "pipe",
                                      "svm",     "program",       "kernel",   "event", "sampler",
                                      "device",  "commandbuffer", "semaphore"};

enum class Effect : std::uint8_t { None, Creates, Retains, Releases };

// What a function puts in a queue.
enum class Work : std::uint8_t {
    None,
    Untimed, // such as a marker: it has no row
    Read,    // a copy that changes no memory object
    Copy,
    Other,
};

// A provisional extension whose functions have changed their parameters.
enum class Provisional : std::uint8_t { None, CommandBuffer, MutableDispatch };

// How many items a pointer leads to: `count`, as many as parameter `count` says, or up to a zero.
enum class Length : std::uint8_t { None, Fixed, Counted, Terminated };

struct Parameter {
    const char* name;
    Form form;
    std::uint8_t size;
    std::uint8_t group;
    Length length;
    std::uint8_t count;
    bool output;
};

struct Function {
    const char* name;
    Parameter result;
    Effect effect;
    Kind kind;
    bool bringsContents; // what it makes may come from the host or from another API
    Work work;
    Provisional provisional;
    // The positions of these parameters; negative for one that it lacks.
    int errorCode;
    int event;
    int waitList; // its length comes just before it
    int blocking;
    int outputCount;
    int size;
    int region;
    int image; // whose pixels the region counts
    std::size_t parameterCount;
    std::array<Parameter, maxParameters> parameters;
};

const Function& functionOf(Id id);
protocol::journal::Vocabulary vocabulary();
// The name of an error or an enum, or else its number.
std::string constantName(std::int64_t value);

// What lies below this layer. Calls made through it are not traced.
extern cl_icd_dispatch driver;

// The answer of one of the clGet…Info functions; zero or empty if it gives none.
template <class T>
T info(auto query, auto... arguments) {
    T value{};
    return query(arguments..., sizeof(T), &value, nullptr) == CL_SUCCESS ? value : T{}; // NOLINT
}

template <class T>
std::vector<T> infoList(auto query, auto... arguments) {
    std::size_t size = 0;
    if (query(arguments..., 0, nullptr, &size) != CL_SUCCESS || size == 0)
        return {};
    std::vector<T> items(size / sizeof(T)); // NOLINT(bugprone-sizeof-expression)
    return query(arguments..., size, items.data(), nullptr) == CL_SUCCESS ? items
                                                                          : std::vector<T>();
}

std::string infoText(auto query, auto... arguments) {
    const std::vector<char> text = infoList<char>(query, arguments...);
    return text.empty() ? "" : std::string(text.data(), strnlen(text.data(), text.size()));
}

} // namespace stillframe::cl
