// The selected draw's vertices, as a shape and as a table.
#include "client/views/view.h"
#include "client/views/widgets/mesh_canvas.h"
#include "client/views/widgets/row_pages.h"

#include <QCheckBox>

namespace stillframe::client::views {
namespace {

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
        setContent(newSplitter(Qt::Vertical, {m_shape, m_rows}, {3, 2}));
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
