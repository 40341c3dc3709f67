// One way in which a driver counts: its own queries, or a vendor's extension. The player's thread.
#pragma once

#include "protocol/data/frame_data.h"
#include "wrappers/gl/state/driver.h"

#include <memory>

namespace stillframe::gl {

// Where a result goes. It stays empty if the driver gives none.
struct Cell {
    std::size_t counter; // among those of its source
    std::optional<double>* value;
};

class CounterSource {
public:
    virtual ~CounterSource() = default;

    // Passes count from 0 in each source.
    const std::vector<protocol::Counter>& counters() const { return m_counters; }

    virtual bool worksIn(const Features& features, std::size_t counter) const = 0;
    // False, with nothing begun, if the driver refuses to count all of these at once.
    virtual bool begin(const std::vector<Cell>& cells) = 0;
    virtual void end() = 0;
    // Fills the cells that `end` has not, in the context that began them.
    virtual void collect(const Features& /*features*/) {}

protected:
    void offer(protocol::Counter counter) { m_counters.push_back(std::move(counter)); }

private:
    std::vector<protocol::Counter> m_counters;
};

constexpr const char* amdExtension = "GL_AMD_performance_monitor";
constexpr const char* intelExtension = "GL_INTEL_performance_query";

// GPUTime comes first.
std::unique_ptr<CounterSource> queryCounters(const std::vector<Features>& contexts);
// Each of these asks the context in use, which must have the extension.
std::unique_ptr<CounterSource> amdCounters();
std::unique_ptr<CounterSource> intelCounters();

// A vendor's result, which may lie at any alignment. Empty if `data` ends too soon.
template <class Number>
std::optional<double> numberAt(ByteView data, std::size_t offset) {
    Number number{};
    if (offset + sizeof number > data.size())
        return std::nullopt;
    std::memcpy(&number, data.data() + offset, sizeof number);
    return double(number);
}

} // namespace stillframe::gl
