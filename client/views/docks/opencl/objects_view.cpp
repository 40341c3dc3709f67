// The program's buffers, images and other objects, with what they hold now; and its programs.
#include "client/connection/opencl/journal_replies.h"
#include "client/models/plain_text.h"
#include "client/views/view.h"
#include "client/views/widgets/card_list.h"
#include "client/views/widgets/image_canvas.h"
#include "client/views/widgets/row_pages.h"
#include "client/views/widgets/source_editor.h"

#include <QStackedWidget>
#include <utility>

namespace stillframe::client::views {
namespace {

using connection::ProgramObject;
using connection::ProgramObjects;
using connection::withArguments;

class ObjectsView : public View {
public:
    explicit ObjectsView(models::Session& owner) : View(owner, Follows::Process) {
        m_format->setEditable(true);
        m_source->setReadOnly(true);
        addControls({m_kind, labelled(tr("Rows of"), m_format), labelled(tr("Layer"), m_layer),
                     newButton("refreshObjects", tr("Refresh"), {}, [this] { invalidate(); })});
        for (QWidget* page : QList<QWidget*>{m_rows, m_canvas, m_source})
            m_pages->addWidget(page);
        m_pane->setContent(m_pages);
        setContent(newSplitter(Qt::Horizontal, {m_list, m_pane}, {1, 2}));
        m_list->chosen = [this](const Card& card) {
            m_chosen = m_objects[card.key].id;
            showChosen(false);
        };
        connect(m_kind, &QComboBox::activated, this, &ObjectsView::invalidate);
        connect(m_format, &QComboBox::activated, this, [this] { showChosen(false); });
        connect(m_layer, &QSpinBox::valueChanged, this, [this] { showChosen(false); });
        followState();
    }

private:
    void refresh() override {
        if (!session.offers("LOG/Objects.xml"))
            return;
        const bool programs = m_kind->currentData() == "programs";
        fetch({session.root() + (programs ? "LOG/Programs.xml" : "LOG/Objects.xml"),
               tr("Listing the objects")},
              programs ? connection::readPrograms : connection::readObjects,
              [this](ProgramObjects objects) { list(std::move(objects)); });
    }

    void list(ProgramObjects objects) {
        const QString count =
            models::counted(objects.total, objects.leaked ? tr("leaked object") : tr("object"));
        showContent(objects.total > std::ssize(objects.list)
                        ? tr("The first %L1 of %2").arg(objects.list.size()).arg(count)
                        : count);
        m_objects = std::move(objects.list);
        std::vector<Card> cards;
        cards.reserve(m_objects.size());
        for (const ProgramObject& object : m_objects)
            cards.push_back({object.id,
                             objects.leaked ? tr("leaked") : "",
                             Tone::Warning,
                             object.description,
                             {},
                             static_cast<int>(cards.size())});
        m_list->setCards(std::move(cards));
        m_list->showKey(static_cast<int>(
            std::ranges::find(m_objects, m_chosen, &ProgramObject::id) - m_objects.begin()));
        showChosen(true);
    }

    void showChosen(bool keepPlace) {
        const auto object = std::ranges::find(m_objects, m_chosen, &ProgramObject::id);
        const QString kind = object == m_objects.end() ? "" : object->kind;
        m_format->parentWidget()->setVisible(kind == "buffer" || kind == "svm");
        m_layer->parentWidget()->setVisible(kind == "image");
        m_contentsLane.cancel();
        if (kind == "buffer" || kind == "svm") {
            showPage(m_rows);
            m_rows->showRows(withArguments(session.root() + "LOG/Buffer.xml",
                                           {{"id", m_chosen}, {"format", m_format->currentText()}}),
                             keepPlace);
        } else if (kind == "image") {
            showImage();
        } else if (kind == "program" && !object->text.isEmpty()) {
            m_source->setText(object->text);
            showPage(m_source);
        } else {
            m_pane->showNotice({tr(
                "Choose a buffer or an image to see what it holds. Programs have their source.")});
        }
    }

    void showImage() {
        m_contentsLane.get(
            {withArguments(session.root() + "LOG/Image.png?stretch=1",
                           {{"id", m_chosen}, {"layer", m_layer->value()}}),
             tr("Reading the image")},
            [](const QByteArray& png) { return QImage::fromData(png); },
            [this](const QImage& image) {
                m_canvas->setImage(image);
                showPage(m_canvas);
            },
            [this](const connection::Failure& failure) { m_pane->showNotice({failure.message}); });
    }

    void showPage(QWidget* page) {
        m_pages->setCurrentWidget(page);
        m_pane->showContent();
    }

    connection::RequestLane& m_contentsLane = newLane();
    std::vector<ProgramObject> m_objects;
    QString m_chosen;
    QComboBox* m_kind =
        newChoice("objectKind", {{tr("Objects"), "objects"}, {tr("Programs"), "programs"}});
    QComboBox* m_format = newChoice("objectFormat", {{"float", {}},
                                                     {"float2", {}},
                                                     {"float4", {}},
                                                     {"double", {}},
                                                     {"int", {}},
                                                     {"uint", {}},
                                                     {"ubyte16", {}}});
    QSpinBox* m_layer = newCount("objectLayer", 65535);
    CardList* m_list = new CardList("objects");
    Pane* m_pane = new Pane;
    QStackedWidget* m_pages = new QStackedWidget;
    RowPages* m_rows = new RowPages(m_contentsLane);
    ImageCanvas* m_canvas = new ImageCanvas;
    SourceEditor* m_source = new SourceEditor;
};

} // namespace

View* newObjectsView(models::Session& session) {
    return new ObjectsView(session);
}

} // namespace stillframe::client::views
