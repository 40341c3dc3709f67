#include "wrappers/gl/state/driver.h"

#include <algorithm>
#include <atomic>
#include <sstream>

namespace stillframe::gl {
namespace {

DriverLoader driverLoader = nullptr;
DriverLoader standInLoader = nullptr;
std::array<std::atomic<void*>, commandCount> entries;

constexpr BindingPoint bufferPoints[] = {
    {GL_ARRAY_BUFFER, GL_ARRAY_BUFFER_BINDING},
    {GL_ELEMENT_ARRAY_BUFFER, GL_ELEMENT_ARRAY_BUFFER_BINDING},
    {GL_PIXEL_PACK_BUFFER, GL_PIXEL_PACK_BUFFER_BINDING},
    {GL_PIXEL_UNPACK_BUFFER, GL_PIXEL_UNPACK_BUFFER_BINDING},
    {GL_COPY_READ_BUFFER, GL_COPY_READ_BUFFER_BINDING},
    {GL_COPY_WRITE_BUFFER, GL_COPY_WRITE_BUFFER_BINDING},
    {GL_UNIFORM_BUFFER, GL_UNIFORM_BUFFER_BINDING},
    {GL_SHADER_STORAGE_BUFFER, GL_SHADER_STORAGE_BUFFER_BINDING},
    {GL_ATOMIC_COUNTER_BUFFER, GL_ATOMIC_COUNTER_BUFFER_BINDING},
    {GL_TRANSFORM_FEEDBACK_BUFFER, GL_TRANSFORM_FEEDBACK_BUFFER_BINDING},
    {GL_DRAW_INDIRECT_BUFFER, GL_DRAW_INDIRECT_BUFFER_BINDING},
    {GL_DISPATCH_INDIRECT_BUFFER, GL_DISPATCH_INDIRECT_BUFFER_BINDING},
    {GL_PARAMETER_BUFFER, GL_PARAMETER_BUFFER_BINDING},
    {GL_QUERY_BUFFER, GL_QUERY_BUFFER_BINDING},
    {GL_TEXTURE_BUFFER, GL_TEXTURE_BUFFER_BINDING},
};

constexpr BindingPoint texturePoints[] = {
    {GL_TEXTURE_2D, GL_TEXTURE_BINDING_2D},
    {GL_TEXTURE_CUBE_MAP, GL_TEXTURE_BINDING_CUBE_MAP},
    {GL_TEXTURE_3D, GL_TEXTURE_BINDING_3D},
    {GL_TEXTURE_2D_ARRAY, GL_TEXTURE_BINDING_2D_ARRAY},
    {GL_TEXTURE_1D, GL_TEXTURE_BINDING_1D},
    {GL_TEXTURE_1D_ARRAY, GL_TEXTURE_BINDING_1D_ARRAY},
    {GL_TEXTURE_RECTANGLE, GL_TEXTURE_BINDING_RECTANGLE},
    {GL_TEXTURE_CUBE_MAP_ARRAY, GL_TEXTURE_BINDING_CUBE_MAP_ARRAY},
    {GL_TEXTURE_BUFFER, GL_TEXTURE_BINDING_BUFFER},
    {GL_TEXTURE_2D_MULTISAMPLE, GL_TEXTURE_BINDING_2D_MULTISAMPLE},
    {GL_TEXTURE_2D_MULTISAMPLE_ARRAY, GL_TEXTURE_BINDING_2D_MULTISAMPLE_ARRAY},
    {GL_TEXTURE_EXTERNAL_OES, GL_TEXTURE_BINDING_EXTERNAL_OES},
};

GLuint boundTo(std::span<const BindingPoint> points, GLenum target) {
    const auto point = std::ranges::find(points, target, &BindingPoint::target);
    return point == points.end() ? 0 : getInteger(point->binding);
}

std::set<std::string, std::less<>> queryExtensions(int version) {
    std::set<std::string, std::less<>> names;
    if (version >= 30) {
        for (GLint index = getInteger(GL_NUM_EXTENSIONS); index-- > 0;)
            names.emplace(reinterpret_cast<const char*>(glGetStringi(GL_EXTENSIONS, index)));
        return names;
    }
    std::istringstream all(getString(GL_EXTENSIONS));
    for (std::string name; all >> name;)
        names.insert(name);
    return names;
}

std::uint64_t doNothing() {
    return 0;
}

void setSwitch(GLenum cap, bool on) {
    (on ? glEnable : glDisable)(cap);
}

} // namespace

void setDriverLoader(DriverLoader loader, DriverLoader standIn) {
    driverLoader = loader;
    standInLoader = standIn;
    gladSetGLOnDemandLoader([](const char* name) {
        void* function = driverLoader(name);
        if (function == nullptr && standInLoader != nullptr)
            function = standInLoader(name);
        return reinterpret_cast<GLADapiproc>(
            function != nullptr ? function : reinterpret_cast<void*>(&doNothing));
    });
}

Word callDriver(Id id, const Word* words) {
    std::atomic<void*>& entry = entries[static_cast<std::size_t>(id)];
    void* function = entry.load(std::memory_order_relaxed);
    if (function == nullptr)
        entry = function = driverLoader(describe(id).name.data());
    if (function == nullptr)
        throw std::runtime_error("the driver has no " + std::string(describe(id).name));
    return invoke(id, function, words);
}

void runOwnCalls(const CallBuffer& calls) {
    for (const Call call : calls.calls()) {
        std::array<Word, maxWords> words{};
        std::copy_n(call.arguments().words, call.wordCount(), words.begin());
        for (std::size_t index = 0; index < call.wordCount() && call.hasBlocks(); ++index)
            if (const auto block = call.block(index))
                words.at(index) = toWord(block->data());
        callDriver(call.id(), words.data());
    }
}

int versionIn(const std::string& text) {
    const std::size_t dot = text.find('.');
    return dot != 0 && dot < text.size() - 1 && dot != std::string::npos
               ? (text[dot - 1] - '0') * 10 + (text[dot + 1] - '0')
               : 0;
}

Features queryFeatures() {
    Features features;
    const std::string version = getString(GL_VERSION);
    features.version = versionIn(version);
    features.extensions = queryExtensions(features.version);
    if (version.starts_with("OpenGL ES"))
        features.profile = Profile::Es;
    else if (features.version >= 32
                 ? (getInteger(GL_CONTEXT_PROFILE_MASK) & GL_CONTEXT_CORE_PROFILE_BIT) != 0
                 : features.version == 31 && !features.has("GL_ARB_compatibility"))
        features.profile = Profile::Core;
    const GLint flags = features.since(30, 32) ? getInteger(GL_CONTEXT_FLAGS) : 0;
    features.forwardCompatible = (flags & GL_CONTEXT_FLAG_FORWARD_COMPATIBLE_BIT) != 0;
    features.robust = (flags & GL_CONTEXT_FLAG_ROBUST_ACCESS_BIT) != 0;
    return features;
}

GLint fixedTextureUnits(const Features& features) {
    return getInteger(features.es() ? GL_MAX_TEXTURE_UNITS : GL_MAX_TEXTURE_COORDS);
}

bool raisedError() {
    // A lost context reports its error for ever.
    int errors = 0;
    while (errors < 8 && glGetError() != GL_NO_ERROR)
        ++errors;
    return errors > 0;
}

void clearErrors() {
    raisedError();
}

GLint getInteger(GLenum pname) {
    return query(glGetIntegerv, pname);
}

GLint getInteger(GLenum pname, GLuint index) {
    return query(glGetIntegeri_v, pname, index);
}

GLint64 getInteger64(GLenum pname, GLuint index) {
    return query<GLint64>(glGetInteger64i_v, pname, index);
}

std::string getString(GLenum name) {
    const auto* text = reinterpret_cast<const char*>(glGetString(name));
    return text != nullptr ? text : "";
}

ScopedSwitch::ScopedSwitch(GLenum cap, bool on) : m_cap(cap), m_was(glIsEnabled(cap)), m_on(on) {
    if (m_was != m_on)
        setSwitch(m_cap, m_on);
}

ScopedSwitch::~ScopedSwitch() {
    if (m_was != m_on)
        setSwitch(m_cap, m_was);
}

std::span<const BindingPoint> bufferTargets() {
    return bufferPoints;
}

std::span<const BindingPoint> textureTargets() {
    return texturePoints;
}

bool gpuWritesTo(GLenum bufferTarget) {
    return bufferTarget == GL_SHADER_STORAGE_BUFFER || bufferTarget == GL_ATOMIC_COUNTER_BUFFER ||
           bufferTarget == GL_TRANSFORM_FEEDBACK_BUFFER || bufferTarget == GL_PIXEL_PACK_BUFFER;
}

GLuint textureReachedBy(Arguments call) {
    if (call.command().find(NameClass::Texture))
        return call.get(NameClass::Texture);
    if (!call.command().find("texunit"))
        return boundTexture(call.get(Role::Target));
    const GLint active = getInteger(GL_ACTIVE_TEXTURE);
    const ScopeExit reactivate([&] { glActiveTexture(active); });
    glActiveTexture(call.get("texunit"));
    return boundTexture(call.get(Role::Target));
}

GLuint boundBuffer(GLenum target) {
    return boundTo(bufferPoints, target);
}

GLuint boundTexture(GLenum target) {
    const bool face =
        target >= GL_TEXTURE_CUBE_MAP_POSITIVE_X && target <= GL_TEXTURE_CUBE_MAP_NEGATIVE_Z;
    return boundTo(texturePoints, face ? GL_TEXTURE_CUBE_MAP : target);
}

ScopedBuffer::ScopedBuffer(GLenum target, GLuint buffer)
    : m_target(target), m_was(boundBuffer(target)), m_buffer(buffer) {
    if (m_was != m_buffer)
        glBindBuffer(m_target, m_buffer);
}

ScopedBuffer::~ScopedBuffer() {
    if (m_was != m_buffer)
        glBindBuffer(m_target, m_was);
}

GLint64 boundBufferSize(const Features& features, GLenum target) {
    return features.since(32, 30) ? query<GLint64>(glGetBufferParameteri64v, target, GL_BUFFER_SIZE)
                                  : query(glGetBufferParameteriv, target, GL_BUFFER_SIZE);
}

bool feedbackRuns(const Features& features) {
    return features.since(40, 30, "GL_ARB_transform_feedback2") &&
           getInteger(GL_TRANSFORM_FEEDBACK_ACTIVE) != 0 &&
           getInteger(GL_TRANSFORM_FEEDBACK_PAUSED) == 0;
}

bool readBuffer(const Features& features, GLuint buffer, GLint64 offset,
                std::span<std::uint8_t> into) {
    if (into.empty())
        return true;
    const ScopedBuffer bound(GL_ARRAY_BUFFER, buffer);
    const bool read = readBoundBuffer(features, GL_ARRAY_BUFFER, offset, into);
    if (read && afterBufferRead)
        afterBufferRead(buffer, offset, into);
    return read;
}

bool readBoundBuffer(const Features& features, GLenum target, GLint64 offset,
                     std::span<std::uint8_t> into) {
    const auto size = static_cast<GLsizeiptr>(into.size());
    // While a feedback runs, NVIDIA gives what it gave the last time.
    const bool pauses =
        feedbackRuns(features) && !(features.legacy() && getInteger(GL_LIST_INDEX) != 0);
    if (pauses)
        glPauseTransformFeedback();
    const ScopeExit resume([&] {
        if (pauses)
            glResumeTransformFeedback();
    });
    clearErrors();
    if (!features.es() && !pauses) {
        glGetBufferSubData(target, offset, size, into.data());
        return !raisedError();
    }
    // ES reads only by mapping, which an immutable or mapped buffer may refuse; a copy never does.
    GLuint copy = 0;
    glGenBuffers(1, &copy);
    const ScopeExit deleteCopy([&] { glDeleteBuffers(1, &copy); });
    const ScopedBuffer boundCopy(GL_COPY_WRITE_BUFFER, copy);
    glBufferData(GL_COPY_WRITE_BUFFER, size, nullptr, GL_STREAM_READ);
    glCopyBufferSubData(target, GL_COPY_WRITE_BUFFER, offset, 0, size);
    if (const void* mapped = glMapBufferRange(GL_COPY_WRITE_BUFFER, 0, size, GL_MAP_READ_BIT)) {
        std::memcpy(into.data(), mapped, into.size());
        glUnmapBuffer(GL_COPY_WRITE_BUFFER);
    }
    return !raisedError();
}

} // namespace stillframe::gl
