// The wrapper: the library that goes into a Direct3D program.
#include "wrappers/d3d/capture/hooks/hooked_api.h"
#include "wrappers/d3d/capture/hooks/imports.h"
#include "wrappers/d3d/system/process.h"

extern "C" BOOL WINAPI DllMain(HINSTANCE self, DWORD reason, void* /*reserved*/) {
    using namespace stillframe::d3d;
    if (reason == DLL_PROCESS_ATTACH) {
        keepLoaded(self);
        patchImports();
    } else if (reason == DLL_PROCESS_DETACH) {
        HookedApi::sayGoodbye();
    }
    return TRUE;
}
