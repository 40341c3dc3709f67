#include "wrappers/cl/simulator/swap_guesses.h"

#include "wrappers/cl/simulator/oclgrind.h"

#include <llvm/IR/Instructions.h>

namespace stillframe::cl {

SwapGuesses::SwapGuesses(const Code& code) : m_verdicts(code.sites().size() + 1) {
    for (const Site& site : code.sites()) {
        const auto* call = llvm::dyn_cast<llvm::CallInst>(site.instruction);
        if (call && site.role != Site::Role::Call &&
            call->getCalledFunction()->getName().contains("_cmpxchg")) {
            m_exchanges.resize(m_verdicts.size());
            m_exchanges[site.id] = true;
        }
    }
}

void SwapGuesses::beginGroup(Group& group) {
    m_group = &group;
    m_reads.clear();
}

void SwapGuesses::accessed(const Access& access, const std::uint8_t* present) {
    if (m_exchanges.empty() || access.writes || access.size > sizeof(std::uint64_t))
        return;
    const Item& item = m_group->actor();
    const Site& site = m_group->actorsSite();
    const std::tuple place(item.position, access.space, access.address);
    if (!access.atomic) {
        Read& read = m_reads[place] = {site.id, 0};
        std::memcpy(&read.value, present, access.size);
        return;
    }
    const auto earlier = m_reads.extract(place);
    if (!earlier || !m_exchanges[site.id])
        return;
    const auto [reader, value] = earlier.mapped();
    const bool expected =
        item.state->getOperand(site.instruction->getOperand(1)).getUInt() == value;
    Verdict& verdict = m_verdicts[reader];
    const Verdict now = std::max(verdict, expected ? Verdict::Guess : Verdict::Unrelated);
    m_changed = m_changed || (verdict == Verdict::Guess) != (now == Verdict::Guess);
    verdict = now;
}

} // namespace stillframe::cl
