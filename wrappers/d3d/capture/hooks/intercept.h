// The one path of a hooked call. Any of the program's threads.
#pragma once

#include "wrappers/d3d/calls/api.h"
#include "wrappers/d3d/system/com.h"

#include <exception>

namespace stillframe::d3d {

// Makes the call, and returns its result. Argument 0 is the object.
Word intercept(Id id, const Word* arguments);
// For a marker that is a plain function, and has been called.
void noteMarker(Id id, const Word* arguments, Word result);

// While one lives, this thread's calls are ours or the runtime's own, and pass through.
class Inside {
public:
    explicit Inside(bool inside = true);
    ~Inside();
    Inside(const Inside&) = delete;

    bool wasAlready() const { return m_before != nullptr; }

private:
    void* m_before;
};

// No exception may reach the program.
template <class Work>
void guarded(const Work& work) {
    try {
        work();
    } catch (const std::exception&) {
        // Only memory can run out here. The call goes on, and a capture names what it lacks.
    }
}

} // namespace stillframe::d3d
