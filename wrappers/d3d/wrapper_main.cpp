// The wrapper: the library that goes into a Direct3D program.
#include "wrappers/d3d/hooks/imports.h"
#include "wrappers/d3d/hooks/session.h"
#include "wrappers/d3d/system/process.h"

extern "C" BOOL WINAPI DllMain(HINSTANCE self, DWORD reason, void* /*reserved*/) {
    using namespace stillframe::d3d;
    if (reason == DLL_PROCESS_ATTACH) {
        keepLoaded(self);
        patchImports();
    } else if (reason == DLL_PROCESS_DETACH) {
        Session::sayGoodbye();
    }
    return TRUE;
}
