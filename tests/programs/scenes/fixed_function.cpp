// Scenes of OpenGL 1.x geometry: immediate mode, lighting, stacks, lists and evaluators.
#include "tests/programs/harness/drawing.h"

#include <cmath>

namespace stillframe::programs {
namespace {

void triangle() {
    glBegin(GL_TRIANGLES);
    glVertex2f(-0.9F, -0.9F);
    glVertex2f(0.9F, -0.7F);
    glVertex2f(0, 0.9F);
    glEnd();
}

void dome() {
    for (int row = -4; row < 4; ++row) {
        glBegin(GL_QUAD_STRIP);
        for (int column = -4; column <= 4; ++column) {
            for (const int edge : {row + 1, row}) {
                const float x = column / 4.0F;
                const float y = edge / 4.0F;
                glNormal3f(x, y, 1);
                glVertex3f(x, y, -(x * x + y * y) / 3);
            }
        }
        glEnd();
    }
}

Frame immediateMode() {
    glPolygonStipple(noise(128, 1).data());
    glLineStipple(2, 0x0f3f);
    glEnable(GL_LINE_STIPPLE);
    glLineWidth(3);
    glPointSize(7);
    glShadeModel(GL_FLAT);
    glPolygonMode(GL_BACK, GL_LINE);
    glSecondaryColor3f(0, 0.3F, 0);
    glEnable(GL_COLOR_SUM);
    glColor3f(1, 0.5F, 0);
    return [](int frame) {
        clearBackground(frame);
        cell(0, 2);
        glEnable(GL_POLYGON_STIPPLE);
        triangle(); // in the colour that the previous frame left current
        glDisable(GL_POLYGON_STIPPLE);
        cell(1, 2);
        glBegin(GL_POLYGON); // clockwise, so drawn as lines
        for (int i = 0; i < 6; ++i) {
            glEdgeFlag(i != 2);
            glVertex2d(0.8 * std::sin(i), 0.8 * std::cos(i));
        }
        glEnd();
        cell(2, 2);
        glBegin(GL_POINTS);
        for (int i = 0; i < 5; ++i) {
            const GLubyte color[] = {GLubyte(i * 60), 100, 255};
            const GLfloat position[] = {i * 0.4F - 0.8F, phase(frame) - 0.5F};
            glColor3ubv(color);
            glVertex2fv(position);
        }
        glEnd();
        cell(3, 2);
        glRectf(-0.5F, -0.5F, 0.5F, 0.5F);
        glColor3f(1, phase(frame), 0);
    };
}

// Lights and planes are given under a matrix that is gone by the first frame.
Frame lighting() {
    const GLfloat position[] = {0.3F, 0.2F, 1.5F, 1};
    const GLfloat direction[] = {0, 0, -1};
    const GLfloat orange[] = {1, 0.6F, 0.2F, 1};
    const GLfloat blue[] = {0.2F, 0.4F, 1, 1};
    const GLfloat eyePlane[] = {1, 0.3F, 0, 0};
    const GLfloat objectPlane[] = {0, 0.7F, 0, 0.1F};
    const GLdouble clipPlane[] = {1, 1, 0, 1.1};
    glRotatef(20, 0.2F, 1, 0.5F);
    glTranslatef(0.1F, -0.2F, 0);
    glLightfv(GL_LIGHT0, GL_POSITION, position);
    glLightfv(GL_LIGHT3, GL_POSITION, position);
    glLightfv(GL_LIGHT3, GL_SPOT_DIRECTION, direction);
    glLightf(GL_LIGHT3, GL_SPOT_CUTOFF, 25);
    glLightf(GL_LIGHT3, GL_LINEAR_ATTENUATION, 0.2F);
    glLightfv(GL_LIGHT3, GL_DIFFUSE, blue);
    glClipPlane(GL_CLIP_PLANE2, clipPlane);
    glTexGenfv(GL_S, GL_EYE_PLANE, eyePlane);
    glTexGeni(GL_T, GL_TEXTURE_GEN_MODE, GL_OBJECT_LINEAR);
    glTexGenfv(GL_T, GL_OBJECT_PLANE, objectPlane);
    glLoadIdentity();
    glMaterialfv(GL_FRONT, GL_SPECULAR, orange);
    glMaterialf(GL_FRONT, GL_SHININESS, 20);
    glLightModelfv(GL_LIGHT_MODEL_AMBIENT, blue);
    glLightModeli(GL_LIGHT_MODEL_COLOR_CONTROL, GL_SEPARATE_SPECULAR_COLOR);
    glColorMaterial(GL_FRONT, GL_DIFFUSE);
    glFogi(GL_FOG_MODE, GL_LINEAR);
    glFogf(GL_FOG_END, 1.2F);
    glFogfv(GL_FOG_COLOR, orange);
    noiseTexture(2);
    for (const GLenum name :
         {GL_LIGHTING, GL_LIGHT0, GL_LIGHT3, GL_NORMALIZE, GL_CLIP_PLANE2, GL_FOG,
          GL_COLOR_MATERIAL, GL_TEXTURE_GEN_S, GL_TEXTURE_GEN_T, GL_TEXTURE_2D, GL_DEPTH_TEST})
        glEnable(name);
    return [](int frame) {
        clearBackground(frame);
        glColor3f(0.8F, 0.8F, phase(frame));
        glRotatef(3, 0, 0, 1); // adds up over the frames
        dome();
    };
}

// Each frame pops what an earlier one pushed.
Frame matrixStacks() {
    noiseTexture(3);
    glEnable(GL_TEXTURE_2D);
    glTexCoord2f(0.3F, 0.3F);
    const auto push = [](int frame) {
        for (const GLenum mode : {GL_TEXTURE, GL_MODELVIEW, GL_PROJECTION}) {
            glMatrixMode(mode);
            glRotatef(5.0F + frame % 7, 0, 0, 1);
            glPushMatrix();
            glScalef(0.6F, 0.7F, 1);
        }
    };
    push(0);
    return [push](int frame) {
        clearBackground(frame);
        cell(0, 2);
        triangle();
        glPopMatrix();
        int index = 1;
        for (const GLenum mode : {GL_MODELVIEW, GL_TEXTURE}) {
            cell(index++, 2);
            triangle();
            glMatrixMode(mode);
            glPopMatrix();
        }
        cell(index, 2);
        glMatrixMode(GL_TEXTURE);
        glTranslatef(0.1F, 0, 0); // Mesa overlooks a texture matrix that was only popped
        triangle();
        push(frame);
    };
}

Frame attributeStacks() {
    static const GLfloat wide[] = {-1, -1, 1, -1, 0, 0};
    static const GLfloat tall[] = {-0.3F, -1, 0.3F, -1, 0, 1};
    const auto push = [](int frame) {
        cell(frame % 3, 2);
        glColor3f(1, phase(frame), 0);
        glDisable(GL_BLEND);
        glVertexPointer(2, GL_FLOAT, 0, wide);
        glPushAttrib(GL_CURRENT_BIT | GL_VIEWPORT_BIT | GL_ENABLE_BIT);
        glPushClientAttrib(GL_CLIENT_VERTEX_ARRAY_BIT);
        cell(3, 2);
        glColor3f(0, 0.7F, 0.2F);
        glEnable(GL_BLEND);
        glVertexPointer(2, GL_FLOAT, 0, tall);
    };
    glBlendFunc(GL_ONE, GL_ONE);
    glEnableClientState(GL_VERTEX_ARRAY);
    push(0);
    return [push](int frame) {
        clearBackground(frame);
        glDrawArrays(GL_TRIANGLES, 0, 3);
        glPopClientAttrib();
        glPopAttrib();
        // Mesa 25 draws with the arrays from before the pop, until something else changes them.
        glDisableClientState(GL_VERTEX_ARRAY);
        glEnableClientState(GL_VERTEX_ARRAY);
        glDrawArrays(GL_TRIANGLES, 0, 3);
        push(frame);
    };
}

Frame displayLists() {
    const GLuint base = glGenLists(6);
    glNewList(base, GL_COMPILE);
    triangle();
    glEndList();

    glNewList(base + 1, GL_COMPILE); // nested, and holding an image
    glEnable(GL_TEXTURE_2D);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB, 1, 1, 0, GL_RGB, GL_UNSIGNED_BYTE, noise(4, 4).data());
    glCallList(base);
    glDisable(GL_TEXTURE_2D);
    glEndList();

    std::vector<GLfloat> corners = {-1, 1, -0.2F, 0.2F, 0.5F, 1}; // read now, and gone later
    glVertexPointer(2, GL_FLOAT, 0, corners.data());
    glEnableClientState(GL_VERTEX_ARRAY);
    glNewList(base + 2, GL_COMPILE);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glEndList();
    glDisableClientState(GL_VERTEX_ARRAY);

    glNewList(base + 3, GL_COMPILE); // draws nothing
    glColor3f(0.2F, 1, 1);
    glEndList();
    glListBase(base);
    return [base](int frame) {
        clearBackground(frame);
        glColor3f(1, 1, 1);
        cell(0, 2);
        glCallList(base + 1);
        cell(1, 2);
        const GLushort lists[] = {0, 3, 2};
        glCallLists(3, GL_UNSIGNED_SHORT, lists);
        cell(2, 2);
        glCallList(base + 4); // as the previous frame defined it
        cell(3, 2);
        glNewList(base + 4, GL_COMPILE_AND_EXECUTE);
        glColor3f(1, phase(frame), 0);
        glRectf(-1, -1, phase(frame), 0.5F);
        glEndList();
    };
}

Frame evaluators() {
    // Rows are padded, so that the strides differ from the point size.
    const GLfloat patch[] = {-1, -1,   0, 9, 0, -0.4F, 0, 9, 1,    -1,   0, 9,
                             -1, 0.5F, 0, 9, 0, 1.4F,  0, 9, 0.8F, 0.2F, 0, 9};
    const GLfloat colors[] = {1, 0, 0, 1, 0, 1, 0, 1, 0, 0, 1, 1, 1, 1, 0, 1};
    const GLdouble curve[] = {-1, 0.9, 0, 0, -2, 0, 1, 0.9, 0};
    glMap2f(GL_MAP2_VERTEX_3, 0, 1, 4, 3, 0, 1, 12, 2, patch);
    glMap2f(GL_MAP2_COLOR_4, 0, 1, 4, 2, 0, 1, 8, 2, colors);
    glMap1d(GL_MAP1_VERTEX_3, 0, 2, 3, 3, curve);
    glMapGrid2f(6, 0, 1, 4, 0, 1);
    glMapGrid1f(12, 0, 2);
    for (const GLenum map : {GL_MAP2_VERTEX_3, GL_MAP2_COLOR_4, GL_MAP1_VERTEX_3})
        glEnable(map);
    return [](int frame) {
        clearBackground(frame);
        glEvalMesh2(GL_FILL, 0, 6, 0, 4);
        glColor3f(1, 1, 1); // Mesa leaves the colour undefined after a mesh
        glEvalMesh1(GL_LINE, 0, 12);
    };
}

// GL keeps both pointers, and writes through them in later frames.
Frame selectionAndFeedback() {
    static GLuint hits[64];
    static GLfloat tokens[64];
    glSelectBuffer(64, hits);
    glFeedbackBuffer(64, GL_2D, tokens);
    return [](int frame) {
        clearBackground(frame);
        glRenderMode(GL_SELECT);
        glInitNames();
        glPushName(frame);
        triangle();
        expect(glRenderMode(GL_FEEDBACK) == 1 && hits[3] == GLuint(frame), "one named hit");
        triangle();
        expect(glRenderMode(GL_RENDER) == 8 && tokens[0] == GL_POLYGON_TOKEN, "one polygon");
        glColor3f(tokens[4] / surfaceSize, 0.5F, 0);
        triangle();
    };
}

constexpr Config compatibility{Api::Compatibility};
const Registration scenes{
    {"immediate_mode", compatibility, immediateMode},
    {"lighting", compatibility, lighting},
    {"matrix_stacks", compatibility, matrixStacks},
    {"attribute_stacks", compatibility, attributeStacks},
    {"display_lists", compatibility, displayLists},
    {"evaluators", compatibility, evaluators},
    {"selection_and_feedback", compatibility, selectionAndFeedback},
};

} // namespace
} // namespace stillframe::programs
