// Every texture, target, buffer and program, with what it holds and the draws that use it.
#include "client/models/pipeline_facts.h"
#include "client/models/resource_thumbnails.h"
#include "client/views/view.h"
#include "client/views/widgets/card_list.h"
#include "client/views/widgets/image_viewer.h"
#include "client/views/widgets/row_pages.h"
#include "protocol/forms/inspection_forms.h"

#include <utility>

namespace stillframe::client::views {
namespace {

using connection::withArgument;
using protocol::Resource;

QString factsOf(const Resource& resource) {
    QStringList facts{toQt(resource.kind)};
    if (resource.width != 0)
        facts << QString("%1×%2").arg(resource.width).arg(resource.height);
    if (resource.bytes > 0)
        facts << QLocale().formattedDataSize(qint64(resource.bytes), 1);
    if (!resource.leftOut.empty())
        facts << QObject::tr("not captured");
    return facts.join(", ");
}

class ResourcesView : public View {
public:
    explicit ResourcesView(models::Session& owner) : View(owner, Follows::Capture) {
        addControls({m_filter, m_onlyUsed, labelled(tr("Sort by"), m_order)});
        addControls({m_earlier, m_later});
        auto* layout =
            new ControlBar({labelled(tr("Row"), m_format), labelled(tr("Offset"), m_offset),
                            labelled(tr("Stride"), m_stride)});
        m_format->setMinimumWidth(fontMetrics().horizontalAdvance("position:float3,color:nubyte4") +
                                  20);
        m_format->setToolTip(tr("Fields such as position:float3,skip4,color:nubyte4. The types are "
                                "float, double, half, int, uint, short, ushort, byte and ubyte; "
                                "nshort, nushort, nbyte and nubyte are normalized."));
        m_stride->setSpecialValueText(tr("Packed"));
        m_contents->addWidget(m_image);
        m_contents->addWidget(newColumn({layout, m_layoutNote, m_rows}, 2));
        m_contents->addWidget(new QWidget);
        m_details->setContent(newColumn({m_about, m_contents}, 1));
        setContent(newSplitter(Qt::Horizontal, {m_list, m_details}, {1, 2}));

        m_list->chosen = [this](const Card& card) { choose(m_resources[card.key].id); };
        m_list->thumbnailOf = [this](const Card& card) {
            return m_thumbnails.of(toQt(m_resources.at(card.key).id));
        };
        m_format->setPlaceholderText(tr("As the shader declares it"));
        connect(&m_thumbnails, &models::ResourceThumbnails::arrived, m_list->viewport(),
                qOverload<>(&QWidget::update));
        connect(m_filter, &QLineEdit::textChanged, this, &ResourcesView::list);
        connect(m_onlyUsed, &QCheckBox::toggled, this, &ResourcesView::list);
        connect(m_order, &QComboBox::activated, this, &ResourcesView::list);
        connect(m_format, &QLineEdit::editingFinished, this, [this] { showBuffer(false); });
        for (QSpinBox* box : {m_offset, m_stride})
            connect(box, &QSpinBox::valueChanged, this, [this] { showBuffer(false); });
        connect(&frame, &models::CapturedFrame::selectionChanged, this, &ResourcesView::invalidate);
        connect(&frame, &models::CapturedFrame::replayChanged, this, [this] {
            m_listed = false;
            invalidate();
        });
        connect(&session.focus(), &models::Focus::resourceWanted, this, [this](const QString& id) {
            m_filter->clear();
            m_onlyUsed->setChecked(false);
            choose(id.toStdString());
            emit raiseRequested();
        });
    }

private:
    void forget() override {
        m_listed = false;
        m_resources.clear();
        m_list->setCards({});
        m_image->forget();
        m_rows->forget();
    }

    void refresh() override {
        if (!m_listed && !frame.resources().all().empty()) {
            lane().cancel();
            m_resources = frame.resources().all();
            m_listed = true;
            m_list->setCards({});
        }
        if (m_listed) {
            list();
            return showChosen(true);
        }
        if (!lane().busy() || !m_resources.empty())
            fetch({withArgument(session.root() + "FD/Resources.xml", "draw",
                                frame.draws().drawCount()),
                   tr("Listing the resources")},
                  connection::readReply<std::vector<Resource>>,
                  [this](std::vector<Resource> resources) {
                      m_resources = std::move(resources);
                      m_listed = true;
                      m_list->setCards({});
                      refresh();
                  });
    }

    bool selectedIsAmong(const std::vector<std::uint32_t>& draws) const {
        return std::ranges::binary_search(draws, std::uint32_t(frame.selected()));
    }

    void list() {
        if (!m_listed)
            return;
        const models::WordFilter filter(m_filter->text());
        const QStringList uses{"", tr("read"), tr("written"), tr("read, written")};
        std::vector<Card> cards;
        qint64 bytes = 0;
        for (int at = 0; at < std::ssize(m_resources); ++at) {
            const Resource& one = m_resources[at];
            const bool written = selectedIsAmong(one.writtenBy);
            const QString& use = uses[int(selectedIsAmong(one.readBy)) + 2 * int(written)];
            if ((use.isEmpty() && m_onlyUsed->isChecked()) ||
                !filter.matches({toQt(one.id), toQt(one.label), toQt(one.kind), toQt(one.format)}))
                continue;
            cards.push_back({toQt(one.label.empty() ? one.id : one.label),
                             use,
                             written ? Tone::Bad : Tone::Good,
                             factsOf(one),
                             {},
                             at,
                             models::isImage(one)});
            bytes += qint64(one.bytes);
        }
        if (m_order->currentData() == "size")
            std::ranges::stable_sort(cards, std::greater(),
                                     [&](const Card& card) { return m_resources[card.key].bytes; });
        else if (m_order->currentData() == "use")
            std::stable_partition(cards.begin(), cards.end(),
                                  [](const Card& card) { return !card.tag.isEmpty(); });
        showContent(tr("%1, %2. Those of draw %3 are marked.")
                        .arg(models::counted(std::ssize(cards), tr("resource")),
                             QLocale().formattedDataSize(bytes, 1),
                             QString::number(frame.selected())));
        m_list->setCards(std::move(cards));
        m_list->showKey(chosen() ? static_cast<int>(chosen() - m_resources.data()) : -1);
    }

    const Resource* chosen() const {
        const auto found = std::ranges::find(m_resources, m_chosen, &Resource::id);
        return found == m_resources.end() ? nullptr : &*found;
    }

    void choose(const std::string& id) {
        if (std::exchange(m_chosen, id) != id) {
            m_contentLane.cancel();
            m_image->forget();
            m_rows->forget();
        }
        if (chosen())
            m_list->showKey(static_cast<int>(chosen() - m_resources.data()));
        showChosen(false);
    }

    // The nearest draw that way which uses it; 0 if there is none.
    int nextUse(int direction) const {
        int nearest = 0;
        for (const auto* draws : {&chosen()->readBy, &chosen()->writtenBy}) {
            for (const int draw : *draws) {
                if ((draw - frame.selected()) * direction > 0 &&
                    (nearest == 0 || (nearest - draw) * direction > 0))
                    nearest = draw;
            }
        }
        return nearest;
    }

    void showChosen(bool keepPlace) {
        const Resource* resource = chosen();
        session.focus().markUses(resource
                                     ? models::Focus::Uses{resource->readBy, resource->writtenBy}
                                     : models::Focus::Uses());
        m_earlier->setEnabled(resource && nextUse(-1) != 0);
        m_later->setEnabled(resource && nextUse(1) != 0);
        if (!resource)
            return m_details->showNotice(
                {tr("Choose a resource to see what it holds, and which draws use it.")});
        m_details->showContent();
        m_about->setText(
            tr("%1 after draw %2%3. Read by %4 (green on the scrubber) and written "
               "by %5 (red).")
                .arg(toQt(resource->label.empty() ? resource->id
                                                  : resource->label + " (" + resource->id + ')'),
                     QString::number(frame.selected()),
                     resource->format.empty() ? "" : ", " + toQt(resource->format),
                     models::counted(std::ssize(resource->readBy), tr("draw")),
                     QString::number(resource->writtenBy.size())));
        const bool isImage = models::isImage(*resource);
        m_contents->setCurrentIndex(isImage ? 0 : resource->kind == "Buffer" ? 1 : 2);
        if (isImage)
            m_image->showImage({ImageSource::Kind::Resource, toQt(resource->id), frame.selected(),
                                int(resource->mips), int(resource->layers),
                                int(resource->samples)});
        showBuffer(keepPlace);
    }

    void showBuffer(bool keepPlace) {
        if (!chosen() || chosen()->kind != "Buffer")
            return;
        const int later = nextUse(1);
        const int user = selectedIsAmong(chosen()->readBy) || selectedIsAmong(chosen()->writtenBy)
                             ? frame.selected()
                             : nextUse(-1);
        if (const int draw = user != 0 ? user : later;
            draw != 0 && m_format->text().trimmed().isEmpty() && m_offset->value() == 0 &&
            m_stride->value() == 0)
            showDeclared(draw, keepPlace);
        else
            showBytes(keepPlace);
    }

    // Only a draw that uses the buffer gives it a structure.
    void showDeclared(int draw, bool keepPlace) {
        const auto path = [=, this](const char* route) {
            return withArgument(session.root() + route, "draw", draw);
        };
        const auto take = [=, this](const protocol::TitledPipeline& pipeline) {
            connection::Rows rows = models::declaredRows(pipeline, m_chosen);
            const bool feedsVertices =
                std::ranges::any_of(pipeline.stages, [this](const protocol::Stage& stage) {
                    return stage.id == protocol::StageId::IA &&
                           std::ranges::count(stage.properties, m_chosen,
                                              &protocol::Property::value) != 0;
                });
            if (rows.total == 0 && !feedsVertices)
                return showBytes(keepPlace);
            m_layoutNote->setText(
                rows.total != 0
                    ? tr("As draw %1 finds it. Type a row for any other part.").arg(draw)
                    : tr("The vertices of draw %1, from all its buffers.").arg(draw));
            rows.total != 0 ? m_rows->showRows(std::move(rows))
                            : m_rows->showRows(path("FD/Mesh.xml"), keepPlace);
        };
        m_contentLane.get({path("FD/Pipeline/Pipeline.xml"), tr("Reading the rows")},
                          connection::readReply<protocol::TitledPipeline>, take,
                          [=, this](const connection::Failure& failure) {
                              if (!failure.cancelled)
                                  showBytes(keepPlace);
                          });
    }

    void showBytes(bool keepPlace) {
        m_layoutNote->clear();
        const QString path = connection::withArguments(
            atDraw("FD/Buffer.xml"),
            {{"id", toQt(m_chosen)},
             {"format", m_format->text().trimmed().isEmpty() ? "float" : m_format->text()},
             {"offset", m_offset->value()}});
        m_rows->showRows(m_stride->value() == 0 ? path
                                                : withArgument(path, "stride", m_stride->value()),
                         keepPlace);
    }

    connection::RequestLane& m_contentLane = newLane();
    std::vector<Resource> m_resources;
    bool m_listed = false;
    std::string m_chosen;
    QLineEdit* m_filter = newFilter("resourceFilter", tr("Filter resources"));
    QCheckBox* m_onlyUsed = named("onlyUsed", new QCheckBox(tr("Only this draw's")));
    QComboBox* m_order =
        newChoice("resourceOrder",
                  {{tr("This draw's first"), "use"}, {tr("Name"), "name"}, {tr("Size"), "size"}});
    CardList* m_list = new CardList("resources");
    Pane* m_details = new Pane;
    QLabel* m_about = elidedLabel("resourceFacts");
    QPushButton* m_earlier =
        newButton("earlierUse", tr("Previous use"), tr("Select the draw that used it before"),
                  [this] { frame.select(nextUse(-1)); });
    QPushButton* m_later =
        newButton("laterUse", tr("Next use"), tr("Select the draw that uses it next"),
                  [this] { frame.select(nextUse(1)); });
    QStackedWidget* m_contents = new QStackedWidget;
    ImageViewer* m_image = new ImageViewer(session, m_contentLane);
    RowPages* m_rows = new RowPages(m_contentLane);
    QLineEdit* m_format = named("rowFormat", new QLineEdit);
    QLabel* m_layoutNote = elidedLabel("layoutNote");
    models::ResourceThumbnails m_thumbnails{session, {96, 72}};
    QSpinBox* m_offset = newCount("offset", INT_MAX);
    QSpinBox* m_stride = newCount("stride", 1 << 20);
};

} // namespace

View* newResourcesView(models::Session& session) {
    return new ResourcesView(session);
}

} // namespace stillframe::client::views
