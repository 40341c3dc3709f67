#include "server/commands/fidelity_warnings.h"

#include "server/support/log.h"
#include "server/support/words.h"

namespace stillframe::server::commands {

void warnIfUnfaithful(server::replay::Capture& capture, Caller& caller) {
    const protocol::Fidelity fidelity = capture.ask(protocol::CheckFidelity{}, caller);
    for (const std::string& warning : fidelity.warnings)
        tell("warning: {}", warning);
    if (const std::uint64_t differing = fidelity.differingPixels.value_or(0); differing != 0)
        tell("warning: the replay differs from what the program showed in {}.",
             counted(differing, "pixel"));
    if (!fidelity.differingResources.empty())
        tell("warning: the replay leaves these unlike the program's: {}.",
             join(fidelity.differingResources));
}

} // namespace stillframe::server::commands
