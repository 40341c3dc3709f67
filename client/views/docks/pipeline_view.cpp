// The stages that the selected draw passes through, and the values of one of them.
#include "client/connection/window_words.h"
#include "client/models/pipeline_facts.h"
#include "client/views/view.h"
#include "client/views/widgets/binding_table.h"
#include "client/views/widgets/property_tree.h"
#include "client/views/widgets/theme.h"

#include <QAbstractButton>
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

constexpr int boxGap = 10;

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
        setMinimumWidth(fontMetrics().horizontalAdvance("OM") + 10);
    }

    protocol::StageId id() const { return m_id; }

    void show(const protocol::TitledStage& stage) {
        setObjectName(toQt(stage.name()));
        setText(toQt(stage.title));
        m_id = stage.id;
        m_used = stage.used;
        m_status = statusOf(stage);
        setAccessibleDescription(m_status);
        setToolTip(models::plainToolTip((text() + '\n' + m_status).trimmed()));
        update();
    }

    QSize sizeHint() const override { return {120, 2 * fontMetrics().lineSpacing() + 8}; }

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
        const auto fits = [&](const QString& words) {
            return fontMetrics().horizontalAdvance(words) <= inside.width();
        };
        const bool hasStatus = m_used && !m_status.isEmpty() && fits(m_status);
        painter.drawText(inside, Qt::AlignHCenter | (hasStatus ? Qt::AlignTop : Qt::AlignVCenter),
                         fits(text()) ? text() : objectName());
        painter.setPen(colourOf(Tone::Warning));
        if (hasStatus)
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
        m_row->setContentsMargins({});
        m_row->setSpacing(boxGap);
    }

    void showStages(const std::vector<protocol::TitledStage>& stages, protocol::StageId shown) {
        for (; m_boxes.size() > stages.size(); m_boxes.pop_back())
            delete m_boxes.back();
        for (int at = 0; at < std::ssize(stages); ++at) {
            if (at == std::ssize(m_boxes)) {
                StageBox* box = m_boxes.emplace_back(new StageBox);
                m_row->addWidget(box);
                connect(box, &QAbstractButton::clicked, this, [this, box] { chosen(box->id()); });
            }
            m_boxes[at]->show(stages[at]);
            m_row->setStretch(at, stages[at].used ? 4 : 1);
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
            const QPointF tip(m_boxes[at]->x(), QRectF(m_boxes[at]->geometry()).center().y());
            painter.drawLine(tip - QPointF(boxGap, 0), tip);
            painter.drawPolyline(QPolygonF({tip + QPointF(-4, -4), tip, tip + QPointF(-4, 4)}));
        }
    }

    QHBoxLayout* m_row = new QHBoxLayout(this);
    std::vector<StageBox*> m_boxes;
};

class PipelineView : public View {
public:
    explicit PipelineView(models::Session& owner) : View(owner, Follows::Draw) {
        auto* controls = new ControlBar({m_filter, labelled(tr("Show"), m_scope), m_shader});
        QWidget* values = newColumn({m_textures, m_buffers, m_tree}, 2);
        auto& column = dynamic_cast<QBoxLayout&>(*values->layout());
        column.setStretch(0, 2);
        column.setStretch(1, 2);
        column.addStretch();
        m_values->setContent(values);
        setContent(newColumn({m_diagram, controls, m_notes, m_values}, 3));
        m_diagram->chosen = [this](StageId stage) {
            m_stage = stage;
            list();
        };
        connect(&frame, &models::CapturedFrame::resourcesChanged, this, &PipelineView::list);
        connect(&session.focus(), &models::Focus::findingsChanged, this, &PipelineView::list);
        connect(&session.focus(), &models::Focus::faultedValueWanted, this, [this] {
            m_seeksFault = true;
            m_filter->clear();
            emit raiseRequested();
            list();
        });
        connect(m_filter, &QLineEdit::textChanged, this, &PipelineView::list);
        connect(m_scope, &QComboBox::activated, this, &PipelineView::list);
    }

private:
    void forget() override { m_pipeline = {}; }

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

    bool isFaulted(const Property& property) const {
        return models::findingAbout(session.focus().findings(), m_draw, property) != nullptr;
    }

    void chooseFaultedStage() {
        for (const Stage& stage : m_pipeline.stages)
            if (std::ranges::any_of(stage.properties,
                                    [this](const Property& one) { return isFaulted(one); }))
                m_stage = stage.id;
    }

    void list() {
        if (m_pipeline.stages.empty())
            return;
        if (m_draw == frame.selected() && std::exchange(m_seeksFault, false))
            chooseFaultedStage();
        const Stage& stage = shownStage();
        m_diagram->showStages(m_pipeline.stages, stage.id);
        m_shader->setVisible(!models::sourcesOf(stage).empty());
        m_notes->setText(connection::inWindowWords(toQt(m_pipeline.notes).join(' ')));
        m_notes->setVisible(!m_pipeline.notes.empty());
        const models::WordFilter filter(m_filter->text());
        const QString scope = m_scope->currentData().toString();
        m_values->showContent();
        const auto wanted = [&](const Property& property) {
            const bool isSet = !models::isAtDefault(property) || !filter.empty();
            return (scope == "all" || models::isChanged(property) || (scope == "set" && isSet) ||
                    isFaulted(property)) &&
                   filter.matches(
                       {toQt(property.name), toQt(property.group), toQt(property.value)});
        };
        const int values = m_tree->showStages(m_draw, {stage}, wanted);
        m_tree->setVisible(values != 0);
        const int count = values + m_textures->showStage(m_draw, stage, wanted) +
                          m_buffers->showStage(m_draw, stage, wanted);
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
    bool m_seeksFault = false;
    BindingTable* m_textures =
        new BindingTable("boundTextures", protocol::Section::Textures, session);
    BindingTable* m_buffers = new BindingTable("boundBuffers", protocol::Section::Buffers, session);
    PropertyTree* m_tree = new PropertyTree("state", session);
};

} // namespace

View* newPipelineView(models::Session& session) {
    return new PipelineView(session);
}

} // namespace stillframe::client::views
