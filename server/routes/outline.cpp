// FD: the frame's markers and passes.
#include "server/routes/routes.h"

namespace stillframe::server::routes {

void addOutline(Node& /*fd*/) {}

} // namespace stillframe::server::routes
