// The requests about what a draw uses.
#include "wrappers/gl/session.h"

namespace stillframe::gl {

void serveInspection(common::PlayerLoop& /*loop*/, Session& /*session*/) {}

} // namespace stillframe::gl
