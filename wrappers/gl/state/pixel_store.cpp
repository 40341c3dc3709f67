#include "wrappers/gl/state/pixel_store.h"

namespace stillframe::gl {
namespace {

struct StoreParameter {
    GLenum pack;
    GLenum unpack;
    int desktop;
    int es;
    std::string_view packExtension;
    std::string_view unpackExtension;
};

constexpr std::string_view packPart = "GL_NV_pack_subimage";
constexpr std::string_view unpackPart = "GL_EXT_unpack_subimage";
constexpr std::string_view blocks = "GL_ARB_compressed_texture_pixel_storage";

constexpr StoreParameter storeParameters[] = {
    {GL_PACK_ALIGNMENT, GL_UNPACK_ALIGNMENT, 0, 0},
    {GL_PACK_ROW_LENGTH, GL_UNPACK_ROW_LENGTH, 0, 30, packPart, unpackPart},
    {GL_PACK_SKIP_ROWS, GL_UNPACK_SKIP_ROWS, 0, 30, packPart, unpackPart},
    {GL_PACK_SKIP_PIXELS, GL_UNPACK_SKIP_PIXELS, 0, 30, packPart, unpackPart},
    {GL_PACK_SWAP_BYTES, GL_UNPACK_SWAP_BYTES, 0, never},
    {GL_PACK_LSB_FIRST, GL_UNPACK_LSB_FIRST, 0, never},
    {0, GL_UNPACK_IMAGE_HEIGHT, 12, 30},
    {0, GL_UNPACK_SKIP_IMAGES, 12, 30},
    {GL_PACK_IMAGE_HEIGHT, 0, 12, never},
    {GL_PACK_SKIP_IMAGES, 0, 12, never},
    {GL_PACK_COMPRESSED_BLOCK_SIZE, GL_UNPACK_COMPRESSED_BLOCK_SIZE, 42, never, blocks, blocks},
    {GL_PACK_INVERT_MESA, 0, never, never, "GL_MESA_pack_invert"},
};

constexpr std::pair<GLenum, GLfloat> plainTransfer[] = {
    {GL_MAP_COLOR, 0},   {GL_MAP_STENCIL, 0}, {GL_INDEX_SHIFT, 0}, {GL_INDEX_OFFSET, 0},
    {GL_RED_SCALE, 1},   {GL_GREEN_SCALE, 1}, {GL_BLUE_SCALE, 1},  {GL_ALPHA_SCALE, 1},
    {GL_DEPTH_SCALE, 1}, {GL_RED_BIAS, 0},    {GL_GREEN_BIAS, 0},  {GL_BLUE_BIAS, 0},
    {GL_ALPHA_BIAS, 0},  {GL_DEPTH_BIAS, 0},
};

} // namespace

GLint pixelStore(const Features& features, GLenum pname) {
    for (const StoreParameter& one : storeParameters)
        if ((pname == one.pack && features.since(one.desktop, one.es, one.packExtension)) ||
            (pname == one.unpack && features.since(one.desktop, one.es, one.unpackExtension)))
            return getInteger(pname);
    return 0;
}

TightPixels::TightPixels(const Features& features, Direction direction) {
    if (features.since(21, 30, "GL_NV_pixel_buffer_object"))
        m_buffer.emplace(direction == Pack ? GL_PIXEL_PACK_BUFFER : GL_PIXEL_UNPACK_BUFFER, 0);
    for (const StoreParameter& one : storeParameters) {
        const GLenum pname = direction == Pack ? one.pack : one.unpack;
        const GLint tight = one.pack == GL_PACK_ALIGNMENT ? 1 : 0;
        const GLint value = pname == 0 ? tight : pixelStore(features, pname);
        if (value != tight) {
            m_changed.emplace_back(pname, value);
            glPixelStorei(pname, tight);
        }
    }
}

TightPixels::~TightPixels() {
    for (const auto& [pname, value] : m_changed)
        glPixelStorei(pname, value);
}

PlainReading::PlainReading(const Features& features) : m_tight(features, TightPixels::Pack) {
    if (features.since(30, never))
        m_clamping = getInteger(GL_CLAMP_READ_COLOR);
    if (m_clamping == GL_TRUE)
        glClampColor(GL_CLAMP_READ_COLOR, GL_FIXED_ONLY);
    if (!features.legacy())
        return;
    for (const auto& [pname, plain] : plainTransfer) {
        if (const auto value = query<GLfloat>(glGetFloatv, pname); value != plain) {
            m_changed.emplace_back(pname, value);
            glPixelTransferf(pname, plain);
        }
    }
}

PlainReading::~PlainReading() {
    if (m_clamping == GL_TRUE)
        glClampColor(GL_CLAMP_READ_COLOR, GL_TRUE);
    for (const auto& [pname, value] : m_changed)
        glPixelTransferf(pname, value);
}

} // namespace stillframe::gl
