// The state of compatibility contexts that fits no row of the state table.
#include "wrappers/gl/calls/sizes.h"
#include "wrappers/gl/state/context_state.h"
#include "wrappers/gl/state/pixel_store.h"
#include "wrappers/gl/state/true_values.h"

#include <cmath>

namespace stillframe::gl {
namespace {

template <std::size_t Count>
std::array<GLfloat, Count> getFloats(GLenum pname) {
    std::array<GLfloat, Count> values{};
    glGetFloatv(pname, values.data());
    return values;
}

struct MatrixStack {
    GLenum mode;
    GLenum matrixName;
    GLenum depthName;
    GLuint unit;
};

// Visits each stack while its matrix and depth can be asked for.
void forEachMatrixStack(const Features& features, auto visit) {
    const GLint mode = getInteger(GL_MATRIX_MODE);
    const GLint active = getInteger(GL_ACTIVE_TEXTURE);
    visit(MatrixStack{GL_MODELVIEW, GL_MODELVIEW_MATRIX, GL_MODELVIEW_STACK_DEPTH, 0});
    visit(MatrixStack{GL_PROJECTION, GL_PROJECTION_MATRIX, GL_PROJECTION_STACK_DEPTH, 0});
    for (GLuint unit = fixedTextureUnits(features); unit-- > 0;) {
        glActiveTexture(GL_TEXTURE0 + unit);
        visit(MatrixStack{GL_TEXTURE, GL_TEXTURE_MATRIX, GL_TEXTURE_STACK_DEPTH, unit});
    }
    if (features.has("GL_ARB_vertex_program")) {
        for (GLuint index = getInteger(GL_MAX_PROGRAM_MATRICES_ARB); index-- > 0;) {
            glMatrixMode(GL_MATRIX0_ARB + index);
            visit(MatrixStack{GL_MATRIX0_ARB + index, GL_CURRENT_MATRIX_ARB,
                              GL_CURRENT_MATRIX_STACK_DEPTH_ARB, 0});
        }
    }
    glActiveTexture(active);
    glMatrixMode(mode);
}

void writeEvaluators(CallBuffer& out) {
    for (GLenum kind = 0; kind < 18; ++kind) {
        const bool surface = kind >= 9;
        const GLenum target = (surface ? GL_MAP2_COLOR_4 : GL_MAP1_COLOR_4) + kind % 9;
        std::array<GLint, 2> order{1, 1};
        std::array<GLfloat, 4> domain{};
        glGetMapiv(target, GL_ORDER, order.data());
        glGetMapfv(target, GL_DOMAIN, domain.data());
        const std::size_t channels = evaluatorChannels(target);
        std::vector<GLfloat> points(order[0] * order[1] * channels);
        glGetMapfv(target, GL_COEFF, points.data());
        if (surface)
            out.add(Id::glMap2f, target, domain[0], domain[1], order[1] * channels, order[0],
                    domain[2], domain[3], channels, order[1], bytesOf(points));
        else
            out.add(Id::glMap1f, target, domain[0], domain[1], channels, order[0], bytesOf(points));
    }
    const auto line = getFloats<2>(GL_MAP1_GRID_DOMAIN);
    out.add(Id::glMapGrid1f, getInteger(GL_MAP1_GRID_SEGMENTS), line[0], line[1]);
    const auto grid = getFloats<4>(GL_MAP2_GRID_DOMAIN);
    const auto segments = getFloats<2>(GL_MAP2_GRID_SEGMENTS);
    out.add(Id::glMapGrid2f, segments[0], grid[0], grid[1], segments[1], grid[2], grid[3]);
}

void writePixelTables(CallBuffer& out, const Features& features) {
    const TightPixels tight(features, TightPixels::Pack);
    for (GLenum map = 0; map < 10; ++map) {
        std::vector<GLfloat> values(getInteger(GL_PIXEL_MAP_I_TO_I_SIZE + map));
        glGetPixelMapfv(GL_PIXEL_MAP_I_TO_I + map, values.data());
        out.add(Id::glPixelMapfv, GL_PIXEL_MAP_I_TO_I + map, values.size(), bytesOf(values));
    }
    std::array<GLubyte, 128> stipple{};
    glGetPolygonStipple(stipple.data());
    out.add(Id::glPolygonStipple, bytesOf(stipple));
}

void writeAssemblyEnvironment(CallBuffer& out, GLenum target, Detail detail) {
    out.add(Id::glBindProgramARB, target, query(glGetProgramivARB, target, GL_PROGRAM_BINDING_ARB));
    for (GLint index = query(glGetProgramivARB, target, GL_MAX_PROGRAM_ENV_PARAMETERS_ARB);
         index-- > 0;) {
        std::array<GLfloat, 4> value{};
        glGetProgramEnvParameterfvARB(target, index, value.data());
        if (value != decltype(value){} || detail == Detail::Complete)
            out.add(Id::glProgramEnvParameter4fvARB, target, index, bytesOf(value));
    }
}

// EXT_stencil_two_side keeps a second set of back-face state, reached through the front's calls.
void writeTwoSidedStencil(CallBuffer& out) {
    const GLint active = getInteger(GL_ACTIVE_STENCIL_FACE_EXT);
    for (const GLenum face : {GL_FRONT, GL_BACK}) {
        if (face == GL_FRONT && active == GL_FRONT)
            continue; // the state table has read it
        glActiveStencilFaceEXT(face);
        out.add(Id::glActiveStencilFaceEXT, face);
        out.add(Id::glStencilFunc, getInteger(GL_STENCIL_FUNC), getInteger(GL_STENCIL_REF),
                getInteger(GL_STENCIL_VALUE_MASK));
        out.add(Id::glStencilOp, getInteger(GL_STENCIL_FAIL),
                getInteger(GL_STENCIL_PASS_DEPTH_FAIL), getInteger(GL_STENCIL_PASS_DEPTH_PASS));
        out.add(Id::glStencilMask, getInteger(GL_STENCIL_WRITEMASK));
    }
    glActiveStencilFaceEXT(active);
    out.add(Id::glActiveStencilFaceEXT, active);
    out.add(glIsEnabled(GL_STENCIL_TEST_TWO_SIDE_EXT) ? Id::glEnable : Id::glDisable,
            GL_STENCIL_TEST_TWO_SIDE_EXT);
}

} // namespace

void writeLegacyTables(CallBuffer& out, const Features& features, Detail detail) {
    writeEvaluators(out);
    writePixelTables(out, features);
    if (features.has("GL_ARB_vertex_program"))
        writeAssemblyEnvironment(out, GL_VERTEX_PROGRAM_ARB, detail);
    if (features.has("GL_ARB_fragment_program"))
        writeAssemblyEnvironment(out, GL_FRAGMENT_PROGRAM_ARB, detail);
    if (features.has("GL_EXT_stencil_two_side")) {
        const UnclampedStencil unclamped(features);
        writeTwoSidedStencil(out);
    }
    // The state table's one mode served both faces.
    const auto modes = getFloats<2>(GL_POLYGON_MODE);
    out.add(Id::glPolygonMode, GL_BACK, modes[1]);

    out.add(Id::glRenderMode, GL_RENDER);
    if (const GLint size = getInteger(GL_SELECTION_BUFFER_SIZE); size > 0)
        out.add(Id::glSelectBuffer, size, 0);
    if (const GLint size = getInteger(GL_FEEDBACK_BUFFER_SIZE); size > 0)
        out.add(Id::glFeedbackBuffer, size, getInteger(GL_FEEDBACK_BUFFER_TYPE), 0);
    out.add(Id::glRenderMode, getInteger(GL_RENDER_MODE));
}

void writeMatrices(CallBuffer& out, const Features& features) {
    forEachMatrixStack(features, [&](const MatrixStack& stack) {
        constexpr std::array<GLfloat, 16> identity{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
        const auto matrix = getFloats<16>(stack.matrixName);
        out.add(Id::glActiveTexture, GL_TEXTURE0 + stack.unit);
        out.add(Id::glMatrixMode, stack.mode);
        // Drivers take shortcuts, with their own rounding, for a matrix known to be the identity.
        if (matrix == identity)
            out.add(Id::glLoadIdentity);
        else
            out.add(Id::glLoadMatrixf, bytesOf(matrix));
    });
    out.add(Id::glMatrixMode, getInteger(GL_MATRIX_MODE));
}

// Mesa inverts a matrix that only glRotate has made by transposing it, however its rounding has
// added up. It inverts a loaded one exactly, and no call tells it otherwise.
void doubtDriftedRotation(CallBuffer& out) {
    const auto matrix = getFloats<16>(GL_MODELVIEW_MATRIX);
    double drift = 0;
    for (std::size_t at = 0; at < 12; at += 4)
        drift = std::max(drift, std::abs(std::hypot(double(matrix[at]), double(matrix[at + 1]),
                                                    double(matrix[at + 2])) -
                                         1));
    if (glIsEnabled(GL_LIGHTING) != GL_FALSE && drift > 1e-7 && drift < 1e-3)
        out.add(Id::sfDoubt, std::string("The model-view matrix was rotated in earlier frames. A "
                                         "driver may round lighting by how a matrix was made, so "
                                         "lit pixels can be off by one level."));
}

void writeRasterPosition(CallBuffer& out) {
    if (getInteger(GL_CURRENT_RASTER_POSITION_VALID) == GL_FALSE)
        return out.add(Id::glRasterPos2f, 2, 2);
    const auto position = getFloats<4>(GL_CURRENT_RASTER_POSITION);
    const auto secondary = getFloats<4>(GL_CURRENT_RASTER_SECONDARY_COLOR);
    out.add(Id::glColor4fv, bytesOf(getFloats<4>(GL_CURRENT_RASTER_COLOR)));
    out.add(Id::glSecondaryColor3f, secondary[0], secondary[1], secondary[2]);
    const GLint active = getInteger(GL_ACTIVE_TEXTURE);
    for (GLint unit = getInteger(GL_MAX_TEXTURE_COORDS); unit-- > 0;) {
        glActiveTexture(GL_TEXTURE0 + unit);
        out.add(Id::glMultiTexCoord4fv, GL_TEXTURE0 + unit,
                bytesOf(getFloats<4>(GL_CURRENT_RASTER_TEXTURE_COORDS)));
    }
    glActiveTexture(active);
    out.add(Id::glDepthRange, 0, 1);
    out.add(Id::glWindowPos3f, position[0], position[1], position[2]);
}

std::vector<DeepStack> findDeepStacks(const Features& features) {
    std::vector<DeepStack> stacks;
    if (!features.fixedFunction())
        return stacks;
    for (const GLenum depthName : {GL_ATTRIB_STACK_DEPTH, GL_CLIENT_ATTRIB_STACK_DEPTH})
        stacks.push_back({depthName, 0, 0, getInteger(depthName)});
    forEachMatrixStack(features, [&](const MatrixStack& stack) {
        stacks.push_back(
            {stack.depthName, stack.mode, stack.unit, getInteger(stack.depthName) - 1});
    });
    std::erase_if(stacks, [](const DeepStack& stack) { return stack.extraDepth <= 0; });
    return stacks;
}

void writeStackSteps(CallBuffer& out, const std::vector<DeepStack>& stacks, StackStep direction) {
    const bool push = direction == StackStep::Push;
    for (const DeepStack& stack : stacks) {
        if (stack.matrixMode != 0) {
            out.add(Id::glActiveTexture, GL_TEXTURE0 + stack.unit);
            out.add(Id::glMatrixMode, stack.matrixMode);
        }
        const bool client = stack.depthName == GL_CLIENT_ATTRIB_STACK_DEPTH;
        for (GLint step = 0; step < stack.extraDepth; ++step) {
            if (stack.matrixMode != 0)
                out.add(push ? Id::glPushMatrix : Id::glPopMatrix);
            else if (push)
                out.add(client ? Id::glPushClientAttrib : Id::glPushAttrib, 0);
            else
                out.add(client ? Id::glPopClientAttrib : Id::glPopAttrib);
        }
    }
}

} // namespace stillframe::gl
