// The stages that the selected draw passes through, and the values of one of them.
#include "client/views/view.h"
#include "client/views/widgets/property_tree.h"
#include "client/views/widgets/stage_diagram.h"

namespace stillframe::client::views {
namespace {

using protocol::Property;
using protocol::StageId;
using Stage = protocol::TitledStage;

class PipelineView : public View {
public:
    explicit PipelineView(models::Session& owner) : View(owner, Follows::Draw) {
        auto* controls = new ControlBar;
        controls->add({m_filter, labelled(tr("Show"), m_scope), m_shader});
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
