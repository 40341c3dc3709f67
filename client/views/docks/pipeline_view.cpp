// The stages that the selected draw passes through, and the values of one of them.
#include "client/models/pipeline_facts.h"
#include "client/views/view.h"
#include "client/views/widgets/property_tree.h"
#include "client/views/widgets/theme.h"

#include <QAbstractButton>
#include <QGridLayout>
#include <QPaintEvent>
#include <QPainter>
#include <QPen>
#include <QPolygonF>
#include <QWidget>
#include <algorithm>
#include <functional>

namespace stillframe::client::views {
namespace {

using protocol::Property;
using protocol::StageId;
using Stage = protocol::TitledStage;

constexpr int boxesInRow = 5;
constexpr int boxGap = 14;

QString statusOf(const protocol::Stage& stage) {
    if (!stage.used)
        return QObject::tr("not used");
    if (const auto changes = std::ranges::count_if(stage.properties, models::isChanged))
        return QObject::tr("%1 changed").arg(changes);
    return models::isReplaced(stage) ? QObject::tr("edited") : QString();
}

class StageBox : public QAbstractButton {
public:
    StageBox() {
        setCheckable(true);
        setAutoExclusive(true);
        setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        setMinimumWidth(fontMetrics().horizontalAdvance("Tessellation") + 8);
    }

    protocol::StageId id() const { return m_id; }

    void show(const protocol::TitledStage& stage) {
        setObjectName(toQt(stage.name()));
        setText(toQt(stage.title));
        m_id = stage.id;
        m_used = stage.used;
        m_status = statusOf(stage);
        setAccessibleDescription(m_status);
        update();
    }

    QSize sizeHint() const override { return {120, 3 * fontMetrics().lineSpacing() + 8}; }

private:
    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(QPen(colourOf(isChecked() ? Tone::Accent : Tone::Dim),
                            isChecked() ? 2 + int(hasFocus()) : 1,
                            m_used || isChecked() ? Qt::SolidLine : Qt::DotLine));
        painter.setBrush(m_used ? washOf(Tone::Accent) : QColor(Qt::transparent));
        painter.drawRoundedRect(QRectF(rect()).adjusted(1.5, 1.5, -1.5, -1.5), 5, 5);
        const QRect inside = rect().adjusted(3, 4, -3, -4);
        painter.setPen(colourOf(m_used ? Tone::Plain : Tone::Dim));
        painter.drawText(
            inside.adjusted(0, 0, 0, m_status.isEmpty() ? 0 : -fontMetrics().lineSpacing()),
            Qt::AlignCenter | Qt::TextWordWrap, text());
        painter.setPen(colourOf(m_used ? Tone::Warning : Tone::Dim));
        painter.drawText(inside, Qt::AlignHCenter | Qt::AlignBottom, m_status);
    }

    protocol::StageId m_id{};
    bool m_used = false;
    QString m_status;
};

// The pipeline as boxes and arrows. A stage that the draw does not use is grey, and one that
// differs from the draw before says in how many values.
class StageDiagram : public QWidget {
public:
    StageDiagram() {
        auto* grid = new QGridLayout(this);
        grid->setContentsMargins(0, 0, 0, 2);
        grid->setSpacing(boxGap);
    }

    void showStages(const std::vector<protocol::TitledStage>& stages, protocol::StageId shown) {
        for (; m_boxes.size() > stages.size(); m_boxes.pop_back())
            delete m_boxes.back();
        for (int at = 0; at < std::ssize(stages); ++at) {
            if (at == std::ssize(m_boxes)) {
                StageBox* box = m_boxes.emplace_back(new StageBox);
                static_cast<QGridLayout*>(layout())->addWidget(box, at / boxesInRow,
                                                               at % boxesInRow);
                connect(box, &QAbstractButton::clicked, this, [this, box] { chosen(box->id()); });
            }
            m_boxes[at]->show(stages[at]);
            m_boxes[at]->setChecked(stages[at].id == shown);
        }
        update();
    }

    std::function<void(protocol::StageId)> chosen;

private:
    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(QPen(colourOf(Tone::Dim), 1.5));
        for (std::size_t at = 1; at < m_boxes.size(); ++at) {
            if (m_boxes[at]->id() == protocol::StageId::CS) // no stage feeds it
                continue;
            const QRectF from = m_boxes[at - 1]->geometry();
            const QRectF to = m_boxes[at]->geometry();
            if (at % boxesInRow != 0) {
                const QPointF tip(to.left(), to.center().y());
                painter.drawLine(QPointF(from.right(), tip.y()), tip);
                painter.drawPolyline(QPolygonF({tip + QPointF(-4, -4), tip, tip + QPointF(-4, 4)}));
                continue;
            }
            const QPointF tip(to.center().x(), to.top());
            const double between = from.bottom() + boxGap / 2.0 - 1;
            painter.drawPolyline(QPolygonF({{from.center().x(), from.bottom()},
                                            {from.center().x(), between},
                                            {tip.x(), between},
                                            tip}));
            painter.drawPolyline(QPolygonF({tip + QPointF(-4, -4), tip, tip + QPointF(4, -4)}));
        }
    }

    std::vector<StageBox*> m_boxes;
};

class PipelineView : public View {
public:
    explicit PipelineView(models::Session& owner) : View(owner, Follows::Draw) {
        auto* controls = new ControlBar({m_filter, labelled(tr("Show"), m_scope), m_shader});
        m_values->setContent(m_tree);
        setContent(newColumn({m_diagram, controls, m_notes, m_values}, 3));
        m_diagram->chosen = [this](StageId stage) {
            m_stage = stage;
            list();
        };
        connect(m_filter, &QLineEdit::textChanged, this, &PipelineView::list);
        connect(m_scope, &QComboBox::activated, this, &PipelineView::list);
    }

private:
    void refresh() override {
        fetch(
            {atDraw("FD/Pipeline/Pipeline.xml"), tr("Reading the pipeline")},
            connection::readReply<protocol::TitledPipeline>,
            [this, draw = frame.selected()](protocol::TitledPipeline pipeline) {
                m_pipeline = std::move(pipeline);
                m_draw = draw;
                showContent(
                    tr("As draw %1 starts. Marked values differ from the draw before.").arg(draw));
                list();
            });
    }

    // Until the user chooses one, it is the stage that most questions are about.
    const Stage& shownStage() const {
        const std::vector<Stage>& stages = m_pipeline.stages;
        if (const auto chosen = std::ranges::find_if(
                stages, [this](const Stage& one) { return one.id == m_stage; });
            chosen != stages.end())
            return *chosen;
        const auto lastUsed =
            std::find_if(stages.rbegin(), stages.rend(), std::mem_fn(&Stage::used));
        const auto pixels = std::ranges::find(stages, StageId::PS, &Stage::id);
        return pixels != stages.end() && pixels->used ? *pixels
               : lastUsed != stages.rend()            ? *lastUsed
                                                      : stages.front();
    }

    void list() {
        const Stage& stage = shownStage();
        m_diagram->showStages(m_pipeline.stages, stage.id);
        m_shader->setVisible(!models::sourcesOf(stage).empty());
        m_notes->setText(toQt(m_pipeline.notes).join(' '));
        m_notes->setVisible(!m_pipeline.notes.empty());
        const models::WordFilter filter(m_filter->text());
        const QString scope = m_scope->currentData().toString();
        m_values->showContent();
        const int count = m_tree->showStages(m_draw, {stage}, [&](const Property& property) {
            const bool isSet = !models::isAtDefault(property) || !filter.empty();
            return (scope == "all" || models::isChanged(property) || (scope == "set" && isSet)) &&
                   filter.matches(
                       {toQt(property.name), toQt(property.group), toQt(property.value)});
        });
        if (count == 0 && stage.properties.empty())
            m_values->showNotice({stage.used
                                      ? tr("This stage has no values here.")
                                      : tr("This draw does not use that stage. Click another.")});
        else if (count == 0)
            m_values->showNotice(
                {tr("None of this stage's values is among those shown."), tr("Show all"), [this] {
                     m_scope->setCurrentIndex(m_scope->findData("all"));
                     m_filter->clear();
                     list();
                 }});
    }

    protocol::TitledPipeline m_pipeline;
    int m_draw = 0;
    std::optional<StageId> m_stage;
    StageDiagram* m_diagram = new StageDiagram;
    QLineEdit* m_filter = newFilter("stateFilter", tr("Filter values"));
    QComboBox* m_scope = newChoice("stateScope", {{tr("All but defaults"), "set"},
                                                  {tr("Changed by this draw"), "changed"},
                                                  {tr("All"), "all"}});
    QPushButton* m_shader =
        newButton("editShader", tr("Edit shader"), tr("Open this stage's source"),
                  [this] { emit session.focus().shaderWanted(toQt(shownStage().name())); });
    QLabel* m_notes = wrappedLabel("pipelineNotes");
    Pane* m_values = new Pane;
    PropertyTree* m_tree = new PropertyTree("state", session);
};

} // namespace

View* newPipelineView(models::Session& session) {
    return new PipelineView(session);
}

} // namespace stillframe::client::views
