// The selected draw's vertices, as a shape and as a table.
#include "client/connection/worker.h"
#include "client/models/mesh_picture.h"
#include "client/views/view.h"
#include "client/views/widgets/row_pages.h"
#include "client/views/widgets/theme.h"

#include <QCheckBox>
#include <QMouseEvent>
#include <QPaintEvent>
#include <QPainter>
#include <QResizeEvent>
#include <QWheelEvent>
#include <QWidget>
#include <algorithm>
#include <cmath>
#include <utility>

namespace stillframe::client::views {
namespace {

// A mesh that can be turned, moved and zoomed. It is drawn on the thread pool.
class MeshCanvas : public QWidget {
public:
    MeshCanvas() {
        setObjectName("meshCanvas");
        setMinimumSize(100, 80);
        setCursor(Qt::OpenHandCursor);
    }

    void setShape(connection::Shape shape, bool onScreen) {
        m_scene.shape = std::make_shared<connection::Shape>(std::move(shape));
        if (std::exchange(m_scene.withScreen, onScreen) != onScreen)
            m_scene.camera = {};
        redraw();
    }

    void setSolid(bool solid) {
        m_scene.solid = solid;
        redraw();
    }

    void markPoint(int point) {
        if (std::exchange(m_scene.markedPoint, point) != point)
            redraw();
    }

    std::function<void(int point)> picked;

    void resetCamera() {
        m_scene.camera = {};
        redraw();
    }

private:
    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        painter.fillRect(rect(), palette().color(QPalette::Base));
        painter.drawImage(0, 0, m_picture);
        painter.setPen(colourOf(Tone::Dim));
        painter.drawText(rect().adjusted(6, 0, 0, -4), Qt::AlignBottom,
                         tr("Click a vertex. Drag to turn, right-drag to move."));
    }

    void resizeEvent(QResizeEvent* /*event*/) override { redraw(); }

    void wheelEvent(QWheelEvent* event) override {
        const float zoom = std::clamp(
            m_scene.camera.zoom * std::pow(2.0F, event->angleDelta().y() / 360.0F), 1e-3F, 1e3F);
        m_scene.camera.shift *= zoom / m_scene.camera.zoom;
        m_scene.camera.zoom = zoom;
        redraw();
    }

    void mousePressEvent(QMouseEvent* event) override { m_pressed = m_grip = event->position(); }

    void mouseReleaseEvent(QMouseEvent* event) override {
        constexpr double reach = 12;
        const QPointF place = event->position();
        if (!m_scene.shape || (place - m_pressed).manhattanLength() > 2)
            return;
        m_picker.run([scene = m_scene, pixels = size(),
                      place] { return models::pointAt(scene, pixels, place, reach); },
                     [this](int point) {
                         if (point >= 0)
                             picked(point);
                     });
    }

    void mouseMoveEvent(QMouseEvent* event) override {
        const QPointF moved = event->position() - std::exchange(m_grip, event->position());
        models::MeshCamera& camera = m_scene.camera;
        if (event->buttons().testFlag(Qt::LeftButton))
            camera.turn =
                (QQuaternion::fromEulerAngles(moved.y() / 2, moved.x() / 2, 0) * camera.turn)
                    .normalized();
        else
            camera.shift += moved / std::min(width(), height());
        redraw();
    }

    void redraw() {
        if (!m_scene.shape)
            return;
        m_scene.dark = isDarkTheme();
        const qreal ratio = devicePixelRatioF();
        m_painter.run([scene = m_scene, pixels = size() * ratio,
                       ratio] { return models::drawMesh(scene, pixels, ratio); },
                      [this](const QImage& picture) {
                          m_picture = picture;
                          update();
                      });
    }

    models::MeshScene m_scene;
    connection::Worker m_painter;
    QImage m_picture;
    QPointF m_grip;
    QPointF m_pressed;
    connection::Worker m_picker;
};

class MeshView : public View {
public:
    explicit MeshView(models::Session& owner) : View(owner, Follows::Draw) {
        auto* solid = named("solid", new QCheckBox(tr("Solid")));
        solid->setChecked(true);
        addControls({labelled(tr("Vertices"), m_stage), solid,
                     newButton("resetCamera", tr("Reset view"), tr("Look at it from the front"),
                               [this] { m_canvas->resetCamera(); }),
                     m_debug});
        m_debug->hide();
        m_shape->setContent(m_canvas);
        setContent(newSplitter(Qt::Horizontal, {m_shape, m_rows}, {2, 3}));
        m_canvas->picked = [this](int point) { m_rows->chooseRow(point); };
        connect(m_stage, &QComboBox::activated, this, &MeshView::invalidate);
        connect(solid, &QCheckBox::toggled, m_canvas, &MeshCanvas::setSolid);
        connect(m_rows, &RowPages::rowChosen, m_canvas, &MeshCanvas::markPoint);
        connect(m_rows, &RowPages::rowChosen, this, &MeshView::offerVertex);
    }

private:
    void forget() override {
        m_rows->forget();
        m_shape->showNotice({tr("Reading…")});
    }

    // What reaches the screen may have been through other stages, and is numbered anew.
    void offerVertex(int row) {
        m_vertex = std::max(row, 0);
        m_debug->setText(tr("Step through vertex %1").arg(m_vertex));
        m_debug->setVisible(m_stage->currentData() == "input" &&
                            session.offers("FD/ShaderTrace.xml"));
    }

    void debugVertex() {
        emit session.focus().shaderRunWanted(
            {connection::ShaderRun::Kind::Vertex, QString::number(m_vertex)});
    }

    void refresh() override {
        offerVertex(0);
        const QString stage = m_stage->currentData().toString();
        const int draw = frame.selected();
        const auto take = [=, this](connection::Shape shape) {
            showContent(tr("Draw %1, %2 shown")
                            .arg(draw)
                            .arg(models::counted(std::ssize(shape.primitives), tr("primitive"))));
            if (shape.primitives.empty())
                return m_shape->showNotice({tr(
                    "There is no primitive to show. Any that reach behind the eye are left out.")});
            m_canvas->setShape(std::move(shape), stage == "output");
            m_shape->showContent();
        };
        lane().get({connection::withArgument(atDraw("FD/Mesh.obj"), "stage", stage),
                    tr("Reading the mesh")},
                   connection::readShape, take, [=, this](const connection::Failure& failure) {
                       showContent(tr("Draw %1").arg(draw));
                       m_shape->showFailure(failure, [this] { invalidate(); });
                   });
        m_rows->showRows(connection::withArgument(atDraw("FD/Mesh.xml"), "stage", stage), false);
        if (caption().isEmpty())
            showNotice({tr("Reading the mesh…")});
    }

    QComboBox* m_stage = newChoice(
        "meshStage", {{tr("As they go in"), "input"}, {tr("As they reach the screen"), "output"}});
    int m_vertex = 0;
    QPushButton* m_debug =
        newButton("debugVertex", {}, tr("In its shader; choose a row for another"),
                  [this] { debugVertex(); });
    Pane* m_shape = new Pane;
    MeshCanvas* m_canvas = new MeshCanvas;
    RowPages* m_rows = new RowPages(newLane());
};

} // namespace

View* newMeshView(models::Session& session) {
    return new MeshView(session);
}

} // namespace stillframe::client::views
