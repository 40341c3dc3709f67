// The rows of the state tables. Their order is the order of restoring.
#include "wrappers/gl/state/state_table.h"

namespace stillframe::gl {
namespace {

using Enums = std::vector<GLenum>;
using enum StateGroup;
using enum Availability;

constexpr GLenum openKey = 0;

Enums series(GLenum first, GLenum count) {
    Enums all;
    while (all.size() < count)
        all.push_back(first + all.size());
    return all;
}

class Rows {
public:
    Rows& in(StateGroup group, Availability availability = Any, Repeat repeat = Repeat::Once) {
        m_next = {group, availability, repeat};
        return *this;
    }
    Rows& switches(const Enums& caps) {
        for (const GLenum cap : caps)
            add(m_next.isIndexed() ? Id::glEnablei : Id::glEnable, Id::Count, {}, {cap});
        return *this;
    }
    Rows& plain(Id setter, const Enums& fields) { return add(setter, Id::Count, {}, fields); }
    Rows& keyed(Id setter, GLenum key, const Enums& fields) {
        return add(setter, Id::Count, {key}, fields);
    }
    // For setters that take the name of the value, as glHint does.
    Rows& named(Id setter, const Enums& pnames) {
        for (const GLenum pname : pnames)
            keyed(setter, pname, {pname});
        return *this;
    }
    Rows& paired(Id setter, Id getter, const Enums& keys, const Enums& pnames) {
        for (const GLenum key : keys)
            for (const GLenum pname : pnames)
                add(setter, getter, {key, pname}, {pname});
        return *this;
    }
    Rows& add(Id setter, Id getter, const Enums& keys, const Enums& fields) {
        m_table.push_back(
            {m_next.group, m_next.availability, m_next.repeat, setter, getter, keys, fields});
        return *this;
    }
    // Never destroyed: the program may still draw while it exits.
    const StateTable& done() { return *new StateTable(std::move(m_table)); }

private:
    StateRow m_next{};
    StateTable m_table;
};

void addVertexInput(Rows& rows) {
    rows.in(Input).switches({GL_PRIMITIVE_RESTART_FIXED_INDEX});
    rows.in(Input, Desktop)
        .switches({GL_PRIMITIVE_RESTART})
        .plain(Id::glPrimitiveRestartIndex, {GL_PRIMITIVE_RESTART_INDEX});
    // Before the named attributes, which some drivers keep in the same places.
    rows.in(Input, Any, Repeat::Attribute)
        .add(Id::glVertexAttrib4fv, Id::glGetVertexAttribfv, {}, {GL_CURRENT_VERTEX_ATTRIB});
    rows.in(Input, Legacy)
        .plain(Id::glColor4f, {GL_CURRENT_COLOR})
        .plain(Id::glSecondaryColor3f, {GL_CURRENT_SECONDARY_COLOR})
        .plain(Id::glNormal3f, {GL_CURRENT_NORMAL})
        .plain(Id::glFogCoordf, {GL_CURRENT_FOG_COORD})
        .plain(Id::glEdgeFlag, {GL_EDGE_FLAG})
        .plain(Id::glListBase, {GL_LIST_BASE})
        .switches(series(GL_MAP1_COLOR_4, 9))
        .switches(series(GL_MAP2_COLOR_4, 9))
        .switches({GL_AUTO_NORMAL});
    rows.in(Input, Legacy, Repeat::TextureUnit)
        .plain(Id::glMultiTexCoord4f, {GL_CURRENT_TEXTURE_COORDS});
    rows.in(Tessellation).named(Id::glPatchParameteri, {GL_PATCH_VERTICES});
    rows.in(Tessellation, Desktop)
        .named(Id::glPatchParameterfv,
               {GL_PATCH_DEFAULT_OUTER_LEVEL, GL_PATCH_DEFAULT_INNER_LEVEL});
}

void addTransformAndLighting(Rows& rows) {
    rows.in(Transform).switches(series(GL_CLIP_DISTANCE0, 8));
    rows.in(Transform, Legacy)
        .switches(
            {GL_NORMALIZE, GL_RESCALE_NORMAL, GL_VERTEX_PROGRAM_ARB, GL_VERTEX_PROGRAM_TWO_SIDE})
        .named(Id::glClampColor, {GL_CLAMP_VERTEX_COLOR});
    for (const GLenum plane : series(GL_CLIP_PLANE0, 8))
        rows.add(Id::glClipPlane, Id::glGetClipPlane, {plane}, {plane});
    rows.in(Lighting, Legacy)
        .switches({GL_LIGHTING})
        .switches(series(GL_LIGHT0, 8))
        .paired(Id::glLightfv, Id::glGetLightfv, series(GL_LIGHT0, 8), series(GL_AMBIENT, 10))
        .named(Id::glLightModelfv, {GL_LIGHT_MODEL_LOCAL_VIEWER, GL_LIGHT_MODEL_TWO_SIDE,
                                    GL_LIGHT_MODEL_AMBIENT, GL_LIGHT_MODEL_COLOR_CONTROL})
        .paired(Id::glMaterialfv, Id::glGetMaterialfv, {GL_FRONT, GL_BACK},
                {GL_AMBIENT, GL_DIFFUSE, GL_SPECULAR, GL_EMISSION, GL_SHININESS})
        .plain(Id::glColorMaterial, {GL_COLOR_MATERIAL_FACE, GL_COLOR_MATERIAL_PARAMETER})
        .switches({GL_COLOR_MATERIAL})
        .plain(Id::glShadeModel, {GL_SHADE_MODEL});
}

void addRasterizer(Rows& rows) {
    rows.in(Rasterizer)
        .switches({GL_RASTERIZER_DISCARD, GL_CULL_FACE, GL_SCISSOR_TEST, GL_POLYGON_OFFSET_FILL,
                   GL_POLYGON_OFFSET_LINE, GL_POLYGON_OFFSET_POINT, GL_DEPTH_CLAMP, GL_MULTISAMPLE,
                   GL_SAMPLE_ALPHA_TO_COVERAGE, GL_SAMPLE_ALPHA_TO_ONE, GL_SAMPLE_COVERAGE,
                   GL_SAMPLE_MASK, GL_SAMPLE_SHADING})
        .plain(Id::glViewport, {GL_VIEWPORT})
        .plain(Id::glScissor, {GL_SCISSOR_BOX})
        .plain(Id::glCullFace, {GL_CULL_FACE_MODE})
        .plain(Id::glFrontFace, {GL_FRONT_FACE})
        .plain(Id::glLineWidth, {GL_LINE_WIDTH})
        .plain(Id::glPolygonOffset, {GL_POLYGON_OFFSET_FACTOR, GL_POLYGON_OFFSET_UNITS})
        .plain(Id::glPolygonOffsetClampEXT,
               {GL_POLYGON_OFFSET_FACTOR, GL_POLYGON_OFFSET_UNITS, GL_POLYGON_OFFSET_CLAMP})
        .plain(Id::glClipControl, {GL_CLIP_ORIGIN, GL_CLIP_DEPTH_MODE})
        .plain(Id::glSampleCoverage, {GL_SAMPLE_COVERAGE_VALUE, GL_SAMPLE_COVERAGE_INVERT})
        .plain(Id::glMinSampleShading, {GL_MIN_SAMPLE_SHADING_VALUE});
    rows.in(Rasterizer, Es).plain(Id::glDepthRangef, {GL_DEPTH_RANGE});
    rows.in(Rasterizer, Desktop)
        .switches({GL_PROGRAM_POINT_SIZE, GL_LINE_SMOOTH, GL_POLYGON_SMOOTH,
                   GL_DEPTH_CLAMP_NEAR_AMD, GL_DEPTH_CLAMP_FAR_AMD})
        .plain(Id::glDepthRange, {GL_DEPTH_RANGE})
        .plain(Id::glPointSize, {GL_POINT_SIZE})
        .plain(Id::glProvokingVertex, {GL_PROVOKING_VERTEX})
        .keyed(Id::glPolygonMode, GL_FRONT_AND_BACK, {GL_POLYGON_MODE})
        .named(Id::glPointParameterfv, {GL_POINT_FADE_THRESHOLD_SIZE, GL_POINT_SPRITE_COORD_ORIGIN})
        .named(Id::glHint, {GL_LINE_SMOOTH_HINT, GL_POLYGON_SMOOTH_HINT});
    rows.in(Rasterizer, Legacy)
        .switches({GL_POINT_SMOOTH, GL_POINT_SPRITE, GL_LINE_STIPPLE, GL_POLYGON_STIPPLE})
        .plain(Id::glLineStipple, {GL_LINE_STIPPLE_REPEAT, GL_LINE_STIPPLE_PATTERN})
        .named(Id::glPointParameterfv,
               {GL_POINT_SIZE_MIN, GL_POINT_SIZE_MAX, GL_POINT_DISTANCE_ATTENUATION})
        .named(Id::glHint, {GL_PERSPECTIVE_CORRECTION_HINT, GL_POINT_SMOOTH_HINT});
    rows.in(Rasterizer, Any, Repeat::SampleMask).plain(Id::glSampleMaski, {GL_SAMPLE_MASK_VALUE});
    rows.in(Rasterizer, Any, Repeat::Viewport)
        .switches({GL_SCISSOR_TEST})
        .plain(Id::glViewportIndexedf, {GL_VIEWPORT})
        .plain(Id::glScissorIndexed, {GL_SCISSOR_BOX});
    rows.in(Rasterizer, Desktop, Repeat::Viewport).plain(Id::glDepthRangeIndexed, {GL_DEPTH_RANGE});
}

void addFragment(Rows& rows) {
    const Enums coordinates = series(GL_S, 4);
    rows.in(Texturing, Legacy, Repeat::TextureUnit)
        .switches({GL_TEXTURE_1D, GL_TEXTURE_2D, GL_TEXTURE_3D, GL_TEXTURE_CUBE_MAP,
                   GL_TEXTURE_RECTANGLE})
        .switches(series(GL_TEXTURE_GEN_S, 4))
        .paired(Id::glTexGenfv, Id::glGetTexGenfv, coordinates,
                {GL_TEXTURE_GEN_MODE, GL_OBJECT_PLANE, GL_EYE_PLANE})
        .paired(Id::glTexEnvfv, Id::glGetTexEnvfv, {GL_TEXTURE_ENV},
                {GL_TEXTURE_ENV_MODE, GL_TEXTURE_ENV_COLOR, GL_COMBINE_RGB, GL_COMBINE_ALPHA,
                 GL_RGB_SCALE, GL_ALPHA_SCALE})
        .paired(Id::glTexEnvfv, Id::glGetTexEnvfv, {GL_TEXTURE_FILTER_CONTROL},
                {GL_TEXTURE_LOD_BIAS})
        .paired(Id::glTexEnvfv, Id::glGetTexEnvfv, {GL_POINT_SPRITE}, {GL_COORD_REPLACE});
    // The fourth of each is NV_texture_env_combine4's.
    for (const GLenum first : {GL_SRC0_RGB, GL_SRC0_ALPHA, GL_OPERAND0_RGB, GL_OPERAND0_ALPHA})
        rows.paired(Id::glTexEnvfv, Id::glGetTexEnvfv, {GL_TEXTURE_ENV}, series(first, 4));
    rows.in(Texturing, Desktop)
        .switches({GL_TEXTURE_CUBE_MAP_SEAMLESS})
        .named(Id::glHint, {GL_TEXTURE_COMPRESSION_HINT});
    rows.in(Texturing).named(Id::glHint, {GL_GENERATE_MIPMAP_HINT});
    rows.in(Fragment).named(Id::glHint, {GL_FRAGMENT_SHADER_DERIVATIVE_HINT});
    rows.in(Fragment, Legacy)
        .switches({GL_FRAGMENT_PROGRAM_ARB, GL_FRAGMENT_SHADER_ATI, GL_COLOR_SUM, GL_FOG})
        .named(Id::glFogfv, {GL_FOG_MODE, GL_FOG_COLOR, GL_FOG_DENSITY, GL_FOG_START, GL_FOG_END,
                             GL_FOG_COORD_SRC, GL_FOG_DISTANCE_MODE_NV})
        .named(Id::glHint, {GL_FOG_HINT})
        .named(Id::glClampColor, {GL_CLAMP_FRAGMENT_COLOR});
}

void addOutput(Rows& rows) {
    const Enums blendFactors{GL_BLEND_SRC_RGB, GL_BLEND_DST_RGB, GL_BLEND_SRC_ALPHA,
                             GL_BLEND_DST_ALPHA};
    const Enums blendEquations{GL_BLEND_EQUATION_RGB, GL_BLEND_EQUATION_ALPHA};
    rows.in(Output, Legacy)
        .switches({GL_ALPHA_TEST})
        .plain(Id::glAlphaFunc, {GL_ALPHA_TEST_FUNC, GL_ALPHA_TEST_REF})
        .plain(Id::glClearAccum, {GL_ACCUM_CLEAR_VALUE});
    rows.in(Output)
        .switches({GL_DEPTH_TEST, GL_STENCIL_TEST, GL_BLEND, GL_DITHER, GL_FRAMEBUFFER_SRGB,
                   GL_BLEND_ADVANCED_COHERENT_KHR})
        .plain(Id::glDepthFunc, {GL_DEPTH_FUNC})
        .plain(Id::glDepthMask, {GL_DEPTH_WRITEMASK})
        .keyed(Id::glStencilFuncSeparate, GL_FRONT,
               {GL_STENCIL_FUNC, GL_STENCIL_REF, GL_STENCIL_VALUE_MASK})
        .keyed(Id::glStencilFuncSeparate, GL_BACK,
               {GL_STENCIL_BACK_FUNC, GL_STENCIL_BACK_REF, GL_STENCIL_BACK_VALUE_MASK})
        .keyed(Id::glStencilOpSeparate, GL_FRONT, series(GL_STENCIL_FAIL, 3))
        .keyed(Id::glStencilOpSeparate, GL_BACK, series(GL_STENCIL_BACK_FAIL, 3))
        .keyed(Id::glStencilMaskSeparate, GL_FRONT, {GL_STENCIL_WRITEMASK})
        .keyed(Id::glStencilMaskSeparate, GL_BACK, {GL_STENCIL_BACK_WRITEMASK})
        .plain(Id::glBlendFuncSeparate, blendFactors)
        // Only glBlendEquation takes the advanced equations.
        .plain(Id::glBlendEquation, {GL_BLEND_EQUATION_RGB})
        .plain(Id::glBlendEquationSeparate, blendEquations)
        .plain(Id::glBlendColor, {GL_BLEND_COLOR})
        .plain(Id::glColorMask, {GL_COLOR_WRITEMASK})
        .plain(Id::glClearColor, {GL_COLOR_CLEAR_VALUE})
        .plain(Id::glClearStencil, {GL_STENCIL_CLEAR_VALUE});
    rows.in(Output, Es).plain(Id::glClearDepthf, {GL_DEPTH_CLEAR_VALUE});
    rows.in(Output, Desktop)
        .switches({GL_COLOR_LOGIC_OP, GL_DEPTH_BOUNDS_TEST_EXT})
        .plain(Id::glLogicOp, {GL_LOGIC_OP_MODE})
        .plain(Id::glDepthBoundsEXT, {GL_DEPTH_BOUNDS_EXT})
        .plain(Id::glClearDepth, {GL_DEPTH_CLEAR_VALUE});
    rows.in(Output, Any, Repeat::DrawBuffer)
        .switches({GL_BLEND})
        .plain(Id::glBlendFuncSeparatei, blendFactors)
        .plain(Id::glBlendEquationSeparatei, blendEquations)
        .plain(Id::glColorMaski, {GL_COLOR_WRITEMASK});
}

// What ES 1 sets by other calls than desktop OpenGL, or has although later versions of ES lack it.
void addEs1(Rows& rows) {
    rows.in(Transform, Es1);
    for (const GLenum plane : series(GL_CLIP_PLANE0, 6))
        rows.add(Id::glClipPlanef, Id::glGetClipPlanef, {plane}, {plane});
    rows.in(Lighting, Es1)
        .paired(Id::glMaterialfv, Id::glGetMaterialfv, {GL_FRONT_AND_BACK},
                {GL_AMBIENT, GL_DIFFUSE, GL_SPECULAR, GL_EMISSION, GL_SHININESS});
    rows.in(Rasterizer, Es1)
        .switches({GL_LINE_SMOOTH})
        .plain(Id::glPointSize, {GL_POINT_SIZE})
        .named(Id::glPointParameterfv, {GL_POINT_FADE_THRESHOLD_SIZE})
        .named(Id::glHint, {GL_LINE_SMOOTH_HINT});
    rows.in(Output, Es1)
        .switches({GL_COLOR_LOGIC_OP})
        .plain(Id::glLogicOp, {GL_LOGIC_OP_MODE})
        .plain(Id::glBlendFunc, {GL_BLEND_SRC, GL_BLEND_DST})
        .plain(Id::glStencilFunc, {GL_STENCIL_FUNC, GL_STENCIL_REF, GL_STENCIL_VALUE_MASK})
        .plain(Id::glStencilOp, series(GL_STENCIL_FAIL, 3))
        .plain(Id::glStencilMask, {GL_STENCIL_WRITEMASK});
}

void addPixels(Rows& rows) {
    // Both series: swap bytes, LSB first, row length, skip rows, skip pixels, alignment.
    rows.in(Pixels)
        .named(Id::glPixelStorei, series(GL_UNPACK_SWAP_BYTES, 6))
        .named(Id::glPixelStorei, series(GL_PACK_SWAP_BYTES, 6))
        .named(Id::glPixelStorei, series(GL_PACK_SKIP_IMAGES, 4))
        .named(Id::glPixelStorei, series(GL_UNPACK_COMPRESSED_BLOCK_WIDTH, 8))
        .named(Id::glPixelStorei, {GL_PACK_INVERT_MESA});
    rows.in(Pixels, Desktop).named(Id::glClampColor, {GL_CLAMP_READ_COLOR});
    rows.in(Pixels, Legacy)
        .named(Id::glPixelTransferf, series(GL_MAP_COLOR, 6))
        .named(Id::glPixelTransferf, series(GL_GREEN_SCALE, 8))
        .plain(Id::glPixelZoom, {GL_ZOOM_X, GL_ZOOM_Y});
}

void addSampling(Rows& rows, Id setInteger, Id getInteger, Id setFloat, Id getFloat) {
    rows.in(Texturing)
        .paired(setInteger, getInteger, {openKey},
                {GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER, GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T,
                 GL_TEXTURE_WRAP_R, GL_TEXTURE_COMPARE_MODE, GL_TEXTURE_COMPARE_FUNC,
                 GL_TEXTURE_SRGB_DECODE_EXT, GL_TEXTURE_CUBE_MAP_SEAMLESS,
                 GL_TEXTURE_REDUCTION_MODE_ARB})
        .paired(setFloat, getFloat, {openKey},
                {GL_TEXTURE_MIN_LOD, GL_TEXTURE_MAX_LOD, GL_TEXTURE_LOD_BIAS,
                 GL_TEXTURE_MAX_ANISOTROPY, GL_TEXTURE_BORDER_COLOR});
}

void addTexture(Rows& rows) {
    addSampling(rows, Id::glTexParameteri, Id::glGetTexParameteriv, Id::glTexParameterfv,
                Id::glGetTexParameterfv);
    rows.paired(Id::glTexParameteri, Id::glGetTexParameteriv, {openKey},
                {GL_TEXTURE_BASE_LEVEL, GL_TEXTURE_MAX_LEVEL, GL_TEXTURE_SWIZZLE_R,
                 GL_TEXTURE_SWIZZLE_G, GL_TEXTURE_SWIZZLE_B, GL_TEXTURE_SWIZZLE_A,
                 GL_DEPTH_STENCIL_TEXTURE_MODE});
    rows.in(Texturing, Legacy)
        .paired(Id::glTexParameteri, Id::glGetTexParameteriv, {openKey},
                {GL_DEPTH_TEXTURE_MODE, GL_GENERATE_MIPMAP});
}

void addSampler(Rows& rows) {
    addSampling(rows, Id::glSamplerParameteri, Id::glGetSamplerParameteriv,
                Id::glSamplerParameterfv, Id::glGetSamplerParameterfv);
}

const StateTable& tableOf(std::initializer_list<void (*)(Rows&)> parts) {
    Rows rows;
    for (const auto addPart : parts)
        addPart(rows);
    return rows.done();
}

} // namespace

const StateTable& contextTable() {
    static const StateTable& table = tableOf({addEs1, addVertexInput, addTransformAndLighting,
                                              addRasterizer, addFragment, addOutput, addPixels});
    return table;
}

const StateTable& textureTable() {
    static const StateTable& table = tableOf({addTexture});
    return table;
}

const StateTable& samplerTable() {
    static const StateTable& table = tableOf({addSampler});
    return table;
}

} // namespace stillframe::gl
