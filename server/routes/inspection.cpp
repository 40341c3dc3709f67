// FD: what a draw uses.
#include "server/routes/routes.h"

namespace stillframe::server::routes {

void addInspection(Node& /*fd*/) {}

} // namespace stillframe::server::routes
