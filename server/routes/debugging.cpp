// FD: why a picture is wrong, and experiments.
#include "server/routes/routes.h"

namespace stillframe::server::routes {

void addDebugging(Node& /*fd*/) {}

} // namespace stillframe::server::routes
