// The wrapper: the library that goes into a Direct3D program.
#include "base/os/module.h"
#include "wrappers/d3d/capture/hooks/entry_points.h"
#include "wrappers/d3d/capture/hooks/hooked_api.h"

extern "C" BOOL WINAPI DllMain(HINSTANCE self, DWORD reason, void* /*reserved*/) {
    using namespace stillframe;
    if (reason == DLL_PROCESS_ATTACH) {
        os::keepLoaded(self);
        d3d::hookEntryPoints();
    } else if (reason == DLL_PROCESS_DETACH) {
        d3d::HookedApi::sayGoodbye();
    }
    return TRUE;
}
