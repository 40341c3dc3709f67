// Reminds the user of a dispatch that is still awaited, and says why one never came.
#include "base/text.h"
#include "server/opencl/journal/rows.h"
#include "server/opencl/opencl.h"
#include "server/support/log.h"
#include "server/support/words.h"

#include <algorithm>

namespace stillframe::server::commands {
namespace {

using journal::MethodTotal;

constexpr std::size_t mostKernelsListed = 20;

// Empty if there are none.
std::string kernelsText(const std::vector<MethodTotal>& totals) {
    std::vector<std::string> kernels;
    for (const MethodTotal& total : totals) {
        if (total.kernel && kernels.size() < mostKernelsListed)
            kernels.push_back(fmt::format("{} ({})", total.name, counted(total.count, "time")));
    }
    return join(kernels);
}

} // namespace

DispatchWait::DispatchWait(WatchedProgram& program, const Options& options)
    : m_program(program), m_plan(options.welcome.plan.value_or(protocol::CapturePlan())),
      m_waiting(m_plan.kind == protocol::CapturePlan::Kind::Kernel) {}

void DispatchWait::remind() {
    if (!m_waiting || Clock::now() - m_start < m_nextReminder)
        return;
    m_nextReminder *= 3;
    const debuggee::JournalList journals = m_program.journals();
    const std::vector<MethodTotal> totals = journal::totalsOf(journals);
    m_waiting = std::ranges::none_of(totals, [&](const MethodTotal& total) {
        return total.kernel && sameName(total.name, m_plan.kernel) && total.count >= m_plan.first;
    });
    if (!m_waiting)
        return;
    const std::string kernels = kernelsText(totals);
    const char* nothing = journals.empty() ? "made no OpenCL call" : "dispatched no kernel";
    tell("waiting for dispatch {} of the kernel {}. So far {} has {}. Ctrl-C gives up.",
         m_plan.first, m_plan.kernel, m_program.name(),
         kernels.empty() ? nothing : "dispatched " + base::printableLine(kernels));
}

std::string DispatchWait::explainEnd(const os::ExitStatus& status) const {
    const debuggee::JournalList journals = m_program.journals();
    if (journals.empty())
        return explainNoCall(m_program.name(), status);
    const std::string kernels = kernelsText(journal::totalsOf(journals));
    return fmt::format("{} {} before dispatch {} of the kernel {} was captured. {}",
                       m_program.name(), status.describe(), m_plan.first, m_plan.kernel,
                       kernels.empty() ? "It dispatched no kernel."
                                       : "It dispatched " + kernels + ". Choose among those.");
}

} // namespace stillframe::server::commands
