#include "player/reduce/draft.h"

#include "player/player_loop.h"

namespace stillframe::player {

Selection::Selection(const protocol::StepList& list, protocol::Cut cut)
    : m_cut(std::move(cut)), m_kept(keptSteps(list, m_cut)) {
    for (const protocol::Narrowing& one : m_cut.narrowings)
        m_narrowings[one.step] = &one;
    for (const protocol::Flattening& one : m_cut.flattenings)
        m_flat[one.step].second = &one;
    for (const protocol::StepData& data : list.data)
        if (const auto found = m_flat.find(data.step); found != m_flat.end())
            found->second.first = &data;
    std::erase_if(m_flat, [](const auto& one) { return one.second.first == nullptr; });
}

const protocol::Narrowing* Selection::narrowing(StepId step) const {
    const auto found = m_narrowings.find(step);
    return found != m_narrowings.end() ? found->second : nullptr;
}

const protocol::Flattening* Selection::flattening(StepId step) const {
    const auto found = m_flat.find(step);
    return found != m_flat.end() ? found->second.second : nullptr;
}

void Selection::flatten(StepId step, std::span<std::uint8_t> bytes) const {
    if (const auto found = m_flat.find(step); found != m_flat.end())
        protocol::flatten(bytes, *found->second.first, *found->second.second);
}

std::uint16_t BlockWriter::numberOf(std::string_view command) {
    const auto [entry, isNew] = m_numbers.try_emplace(command, m_names.size());
    if (isNew)
        m_names.emplace_back(command);
    return entry->second;
}

void BlockWriter::addCall(protocol::BlockType type, base::ByteView call) {
    constexpr std::size_t fullBlock = 8 << 20;
    if (m_blocks.back().type != type || m_blocks.back().bytes.size() >= fullBlock)
        addBlock(type, {});
    m_blocks.back().bytes.insert(m_blocks.back().bytes.end(), call.begin(), call.end());
}

void BlockWriter::addBlock(protocol::BlockType type, base::Bytes bytes) {
    reportActivity("writing a smaller capture");
    m_blocks.push_back({type, "", std::move(bytes)});
}

std::vector<Parcel> BlockWriter::finish(protocol::BlockType names) {
    m_blocks[0] = {names, "", protocol::encode(m_names)};
    return std::move(m_blocks);
}

StepId Draft::addStep(Step step) {
    if (m_list.steps.size() % 4096 == 0)
        reportActivity("taking the capture apart");
    m_list.steps.push_back(std::move(step));
    return StepId(m_list.steps.size() - 1);
}

} // namespace stillframe::player
