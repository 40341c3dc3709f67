// Corrects the imports of loaded objects where the dynamic linker's choice would hide their GL
// calls from us, or would differ from what they get without us. Any thread.
#pragma once

namespace stillframe::gl {

// Looks only at the objects loaded since the last time.
void correctImports();

} // namespace stillframe::gl
