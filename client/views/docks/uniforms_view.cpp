// The uniforms of all the selected draw's stages.
#include "client/views/view.h"
#include "client/views/widgets/property_tree.h"

#include <QCheckBox>

namespace stillframe::client::views {
namespace {

class UniformsView : public View {
public:
    explicit UniformsView(models::Session& owner) : View(owner, Follows::Draw) {
        addControls({m_filter, m_onlyChanged});
        setContent(m_tree);
        connect(&session.focus(), &models::Focus::findingsChanged, this, &UniformsView::list);
        connect(m_filter, &QLineEdit::textChanged, this, &UniformsView::list);
        connect(m_onlyChanged, &QCheckBox::toggled, this, &UniformsView::list);
    }

private:
    void forget() override { m_pipeline = {}; }

    void refresh() override {
        fetch({atDraw("FD/Pipeline/Pipeline.xml"), tr("Reading the uniforms")},
              connection::readReply<protocol::TitledPipeline>,
              [this, draw = frame.selected()](protocol::TitledPipeline pipeline) {
                  m_pipeline = std::move(pipeline);
                  m_draw = draw;
                  list();
              });
    }

    void list() {
        if (m_pipeline.stages.empty())
            return;
        showContent(tr("Of draw %1. Double-click one to try another value.").arg(m_draw));
        const models::WordFilter filter(m_filter->text());
        bool any = false;
        const int count =
            m_tree->showStages(m_draw, m_pipeline.stages, [&](const protocol::Property& property) {
                any = any || property.section == protocol::Section::Constants;
                return property.section == protocol::Section::Constants &&
                       (models::isChanged(property) || !m_onlyChanged->isChecked()) &&
                       filter.matches({toQt(property.name), toQt(property.group)});
            });
        if (count == 0)
            showNotice({any ? tr("No uniform of draw %1 matches.").arg(m_draw)
                            : tr("Draw %1 has no uniforms. The Pipeline view has its matrices and "
                                 "other state.")
                                  .arg(m_draw)});
    }

    protocol::TitledPipeline m_pipeline;
    int m_draw = 0;
    QLineEdit* m_filter = newFilter("uniformFilter", tr("Filter uniforms"));
    QCheckBox* m_onlyChanged = new QCheckBox(tr("Only those changed by this draw"));
    PropertyTree* m_tree = new PropertyTree("uniforms", session);
};

} // namespace

View* newUniformsView(models::Session& session) {
    return new UniformsView(session);
}

} // namespace stillframe::client::views
