// The interpreter: makes a stored call on the player's objects.
#pragma once

#include "wrappers/d3d/replay/objects.h"

#include <array>
#include <set>

namespace stillframe::d3d {

using Words = std::array<Word, maxArguments + 1>;

class Executor {
public:
    explicit Executor(Objects& objects) : m_objects(objects) {}

    void run(const Call& call);
    // With pointers for its objects, which last until the next call. Empty if it cannot be made.
    // Throws WireError if an argument is shorter than the call would read.
    std::optional<Words> bind(const Call& call);

    // What Write calls have left in their copies.
    void forgetCopies() { m_copies.clear(); }
    const std::set<std::string>& warnings() const { return m_warnings; }

private:
    Word pointerFor(Ref ref, TypeId type);
    void runOwn(const Call& call);
    void write(const Call& call);

    Objects& m_objects;
    std::array<std::vector<Word>, maxArguments + 1> m_arrays;
    std::map<std::pair<Ref, std::uint32_t>, Bytes> m_copies;
    std::set<std::string> m_warnings;
};

} // namespace stillframe::d3d
