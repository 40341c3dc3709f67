// A capture taken apart into steps, from which a smaller one can be written. This is all that an
// API gives to `reduce`. It runs none of the capture's calls. The player's thread.
#pragma once

#include "protocol/link/report_messages.h"

#include <map>

namespace stillframe::player {

using protocol::noStep;
using protocol::Parcel;
using protocol::Step;
using protocol::StepId;

// A cut, by step.
class Selection {
public:
    Selection(const protocol::StepList& list, protocol::Cut cut);

    bool keeps(StepId step) const { return m_kept[step]; }
    bool strips() const { return m_cut.strips; }
    // Null if the draw stays as it is.
    const protocol::Narrowing* narrowing(StepId step) const;
    const protocol::Flattening* flattening(StepId step) const;
    // Changes a copy of the step's data, if the cut does.
    void flatten(StepId step, std::span<std::uint8_t> bytes) const;

private:
    protocol::Cut m_cut;
    std::vector<bool> m_kept;
    std::map<StepId, const protocol::Narrowing*> m_narrowings;
    std::map<StepId, std::pair<const protocol::StepData*, const protocol::Flattening*>> m_flat;
};

// Gathers calls into blocks, and numbers the commands that they use.
class BlockWriter {
public:
    std::uint16_t numberOf(std::string_view command);
    void addCall(protocol::BlockType type, base::ByteView call);
    void addBlock(protocol::BlockType type, base::Bytes bytes);
    // With the list of commands first.
    std::vector<Parcel> finish(protocol::BlockType names);

private:
    std::map<std::string_view, std::uint16_t> m_numbers;
    std::vector<std::string> m_names;
    std::vector<Parcel> m_blocks{1};
};

class Draft {
public:
    virtual ~Draft() = default;

    const protocol::StepList& list() const { return m_list; }
    virtual std::vector<Parcel> write(const Selection& selection) const = 0;

protected:
    StepId addStep(Step step);
    Step& step(StepId id) { return m_list.steps[id]; }

    protocol::StepList m_list;
};

} // namespace stillframe::player
