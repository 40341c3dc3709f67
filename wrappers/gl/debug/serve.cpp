// The requests about why a picture is wrong.
#include "wrappers/gl/session.h"

namespace stillframe::gl {

void serveDebugging(common::PlayerLoop& /*loop*/, Session& /*session*/) {}

} // namespace stillframe::gl
