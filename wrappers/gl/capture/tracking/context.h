// What the wrapper knows of the program's contexts at all times, because GL cannot be asked
// later. A Context is used by the thread on which it is current; a ShareGroup under its mutex.
#pragma once

#include "wrappers/gl/capture/tracking/definitions.h"
#include "wrappers/gl/capture/tracking/holders.h"
#include "wrappers/gl/capture/tracking/name_set.h"
#include "wrappers/gl/state/draw_ranges.h"
#include "wrappers/gl/state/targets.h"

#include <functional>
#include <map>
#include <memory>

namespace stillframe::gl {

// A shader as it was last compiled.
struct ShaderRecipe {
    GLenum type = 0;
    std::string source;
    Bytes compileCall; // a glCompileShaderIncludeARB, with its search paths
    GLenum binaryFormat = 0;
    Bytes binary;
    std::optional<std::string> entryPoint; // once a SPIR-V module is specialised
    std::vector<GLuint> constantIds;
    std::vector<GLuint> constantValues;
};

// What a program was last linked from; its shaders may since have changed or gone.
struct ProgramRecipe {
    std::vector<std::shared_ptr<const ShaderRecipe>> shaders;
    std::vector<Bytes> linkedInputs; // calls such as glBindAttribLocation
    std::vector<Bytes> inputs;       // the same, for the next link
    Bytes binaryCall;
    std::map<GLint, Word> handles; // that its uniforms hold, by location
};

// A program that is in use goes on running this when a later link fails.
struct WorkingExecutable {
    Bytes link;
    Bytes values;
};

struct TextureBuffer {
    GLuint name = 0;
    std::shared_ptr<const NamelessBuffer> nameless; // once it is deleted
};

// What a window system has made of a character of a font.
enum class Glyph : std::uint8_t { None, Bitmap, Lines, Polygons };

struct DisplayList {
    Bytes calls;
    bool draws = false;
    std::vector<GLuint> calledLists;
    std::optional<bool> leavesPrimitiveOpen; // if its glBegin and glEnd do not pair up
    Glyph glyph = Glyph::None;
};

// A context of ours that must outlive its use; see HelperContext.
struct KeptHelper {
    Word display = 0;
    std::set<GLuint> renderbuffers;
    std::function<void()> destroy;
};

struct ShareGroup {
    std::uint32_t id = 0;
    std::array<NameSet, std::size_t(NameClass::List)> names;

    std::mutex mutex;
    std::map<GLuint, std::shared_ptr<const ShaderRecipe>> shaders;
    std::map<GLuint, ProgramRecipe> programs;
    std::map<GLuint, WorkingExecutable> executables;
    std::map<GLuint, std::shared_ptr<const DisplayList>> lists;
    std::atomic<bool> hadSeveralContexts = false;
    bool hasUnpairedLists = false;
    Definitions definitions;
    std::set<GLuint> lentBuffers; // whose storage is the program's own memory: AMD_pinned_memory
    std::map<GLuint, GLuint> viewRoots; // for each view, the texture that owns its storage
    std::map<GLuint, NamelessStorage> namelessStorage; // by the stand-in for such a texture
    std::map<GLuint, TextureBuffer> textureBuffers;    // by texture
    // Those that another API or process fills, with their targets.
    std::map<std::pair<NameClass, GLuint>, GLenum> importedImages;
    std::atomic<bool> hasImports = false;
    std::map<GLuint, GLint> externalHeights; // by texture, where a shader would not learn it
    std::map<Word, Bytes> handles;           // bindless ones, with the calls that gave them
    // Those whose contexts have joined this one. Another thread may still be in one of them.
    std::vector<std::shared_ptr<ShareGroup>> absorbed;

    std::mutex helpersMutex;
    std::vector<KeptHelper> keptHelpers;
};

// Enough to make a second context like this one.
struct NativeContext {
    enum class System : std::uint8_t { Glx, Egl, Wgl };
    System system = System::Egl;
    Word display = 0;
    Word handle = 0;
    Word config = 0;
    Bytes visual; // the XVisualInfo, for a context made without a config
    std::optional<std::vector<GLint>> attributes;
    Word drawSurface = 0;
    Word readSurface = 0;
    bool hidesErrors = false; // the program asked for no error checks, and believes it has none
};

class ListRecorder;

struct Context : std::enable_shared_from_this<Context> {
    std::uint32_t id = 0;
    NativeContext native;
    std::shared_ptr<ShareGroup> group;
    std::array<NameSet, 4> containerNames;

    // It or its surface was destroyed while current, and would not survive being released.
    std::atomic<bool> destroyedWhileCurrent = false;

    std::atomic<bool> isCurrent = false;
    Word presentedSurface = 0;
    bool withoutWindow = false; // for now; see capture/window_use.h
    // An error that we took from the driver, and owe to the program.
    GLenum pendingError = GL_NO_ERROR;
    std::shared_ptr<ListRecorder> openList;
    // By framebuffer and attachment point: Mesa reports layer 0 for most kinds of array.
    std::map<std::pair<GLuint, GLenum>, Attachment> attachedLayers;

    std::optional<std::pair<GLuint, GLenum>> condition; // the query and the mode
    Holders holders;
    std::map<GLuint, GLdouble> doubleAttributes; // the first value that each was last given so

    // Known only while every call is watched.
    bool inPrimitive = false;
    bool primitiveIsSure = false; // its glBegin is known to have worked
    std::optional<std::vector<VertexArray>> enabledArrays;

    NameSet& names(NameClass nameClass) {
        return isShared(nameClass)
                   ? group->names[std::size_t(nameClass)]
                   : containerNames[std::size_t(nameClass) - std::size_t(NameClass::Framebuffer)];
    }
    // Neither may be the first to ask between glBegin and glEnd.
    const Features& features();
    const std::vector<VertexArray>& arrays();
    // Takes the driver's error, keeps it for the program, and returns it.
    GLenum collectError();

    std::optional<Features> knownFeatures;
};

// Constant-initialised, so that a bind can read it without a call.
[[gnu::tls_model("initial-exec")]] inline constinit thread_local Context* currentContext = nullptr;

// One series for contexts, share groups and surfaces.
std::uint32_t newTrackingId();

void contextCreated(NativeContext native, Word sharedWith);
std::shared_ptr<Context> findContext(NativeContext::System system, Word handle);
// Of two contexts, the one that has no objects yet joins the other's group.
void contextsShare(NativeContext::System system, Word first, Word second);
// A handle of 0 releases this thread's context.
void contextMadeCurrent(const NativeContext& native);
// A handle of 0 stands for all of the display's.
void contextDestroyed(NativeContext::System system, Word display, Word handle);
void surfaceDestroyed(Word surface);

// While it lives, our own calls may fail without the program learning of it.
class HiddenCalls {
public:
    explicit HiddenCalls(Context& context);
    ~HiddenCalls();

private:
    std::optional<ScopedSwitch> m_debugOutput;
};

} // namespace stillframe::gl
