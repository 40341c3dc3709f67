#include "client/views/widgets/use_strip.h"

#include "client/views/widgets/controls.h"
#include "client/views/widgets/theme.h"

#include <QPainter>
#include <QScrollBar>

namespace stillframe::client::views {
namespace {

constexpr int useRole = Qt::UserRole; // its position; a heading has none
constexpr QSize thumbnailSize(52, 36);

} // namespace

class UseStrip::Delegate : public QAbstractItemDelegate {
public:
    explicit Delegate(UseStrip& strip) : QAbstractItemDelegate(&strip), m_strip(strip) {}

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        const int line = option.fontMetrics.height();
        return {1, index.data(useRole).isValid() ? std::max(thumbnailSize.height(), 2 * line) + 4
                                                 : line + 4};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override {
        QRect area = option.rect.adjusted(3, 2, -2, -2);
        const auto write = [&](const QString& text, Tone tone, Qt::Alignment place) {
            painter->setPen(colourOf(tone));
            painter->drawText(
                area, int(place),
                option.fontMetrics.elidedText(text.simplified(), Qt::ElideMiddle, area.width()));
        };
        if (!index.data(useRole).isValid())
            return write(index.data().toString(), Tone::Dim, Qt::AlignBottom);
        const Use& use = m_strip.m_uses.at(index.data(useRole).toInt());
        if (option.state.testFlag(QStyle::State_Selected))
            painter->fillRect(option.rect, washOf(Tone::Accent));
        paintThumbnail(*painter, {area.topLeft(), thumbnailSize},
                       m_strip.m_thumbnails.of(use.isTarget ? use.slot : toQt(use.id)));
        area.setLeft(area.left() + thumbnailSize.width() + 5);
        write(index.data().toString(), Tone::Plain, Qt::AlignTop);
        write(use.slot, Tone::Dim, Qt::AlignBottom);
    }

private:
    UseStrip& m_strip;
};

UseStrip::UseStrip(models::Session& session)
    : m_session(session), m_lane(session.link()), m_thumbnails(session, thumbnailSize * 2) {
    setObjectName("uses");
    setAccessibleName(tr("Outputs and inputs"));
    setItemDelegate(new Delegate(*this));
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_rest.setSingleShot(true);
    m_rest.setInterval(150);
    connect(&m_rest, &QTimer::timeout, this, &UseStrip::fetch);
    connect(&m_thumbnails, &models::ResourceThumbnails::arrived, viewport(),
            qOverload<>(&QWidget::update));
    connect(this, &QListWidget::currentItemChanged, this, [this](const QListWidgetItem* item) {
        if (item && item->data(useRole).isValid())
            chosen(Use(m_uses.at(item->data(useRole).toInt())));
    });
}

void UseStrip::forget() {
    m_lane.cancel();
    m_rest.stop();
    const QSignalBlocker quiet(this);
    clear();
    m_uses.clear();
}

void UseStrip::refresh() {
    forget();
    if (m_session.offers("FD/Pipeline/Pipeline.xml"))
        m_rest.start();
}

void UseStrip::fetch() {
    m_lane.get(
        {connection::withArgument(m_session.root() + "FD/Pipeline/Pipeline.xml", "draw",
                                  m_session.frame().selected())},
        connection::readReply<protocol::TitledPipeline>,
        [this](const protocol::TitledPipeline& pipeline) { take(pipeline); },
        connection::ignoreFailure);
}

void UseStrip::take(const protocol::TitledPipeline& pipeline) {
    for (const protocol::Stage& stage : pipeline.stages) {
        for (const models::Binding& binding : models::bindingsOf(stage)) {
            const Use use{toQt(binding.slot), binding.valueOf("resource"),
                          stage.id == protocol::StageId::OM};
            if (binding.section == protocol::Section::Textures &&
                use.id.find(':') != std::string::npos && (stage.used || use.isTarget))
                m_uses.push_back(use);
        }
    }
    addUses(tr("Outputs"), true);
    addUses(tr("Inputs"), false);
    listed();
}

void UseStrip::addUses(const QString& heading, bool targets) {
    if (std::ranges::count(m_uses, targets, &Use::isTarget) == 0)
        return;
    (new QListWidgetItem(heading, this))->setFlags(Qt::NoItemFlags);
    for (int at = 0; at < std::ssize(m_uses); ++at) {
        if (m_uses[at].isTarget != targets)
            continue;
        const QString title = m_session.frame().resources().titleOf(m_uses[at].id);
        auto* item = new QListWidgetItem(title, this);
        item->setData(useRole, at);
        item->setToolTip(
            models::plainToolTip(title + '\n' + toQt(m_uses[at].id) + ", " + m_uses[at].slot));
    }
}

} // namespace stillframe::client::views
