#include "client/views/widgets/stage_diagram.h"

#include "client/views/widgets/theme.h"

#include <QAbstractButton>
#include <QGridLayout>
#include <QPainter>
#include <QPen>
#include <QPolygonF>
#include <algorithm>

namespace stillframe::client::views {
namespace {

constexpr int boxesInRow = 5;
constexpr int boxGap = 14;

QString statusOf(const protocol::Stage& stage) {
    if (!stage.used)
        return QObject::tr("not used");
    if (const auto changes = std::ranges::count_if(stage.properties, models::isChanged))
        return QObject::tr("%1 changed").arg(changes);
    return models::isReplaced(stage) ? QObject::tr("edited") : QString();
}

} // namespace

class StageDiagram::Box : public QAbstractButton {
public:
    Box() {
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

StageDiagram::StageDiagram() {
    auto* grid = new QGridLayout(this);
    grid->setContentsMargins(0, 0, 0, 2);
    grid->setSpacing(boxGap);
}

void StageDiagram::showStages(const std::vector<protocol::TitledStage>& stages,
                              protocol::StageId shown) {
    for (; m_boxes.size() > stages.size(); m_boxes.pop_back())
        delete m_boxes.back();
    for (int at = 0; at < std::ssize(stages); ++at) {
        if (at == std::ssize(m_boxes)) {
            Box* box = m_boxes.emplace_back(new Box);
            static_cast<QGridLayout*>(layout())->addWidget(box, at / boxesInRow, at % boxesInRow);
            connect(box, &QAbstractButton::clicked, this, [this, box] { chosen(box->id()); });
        }
        m_boxes[at]->show(stages[at]);
        m_boxes[at]->setChecked(stages[at].id == shown);
    }
    update();
}

void StageDiagram::paintEvent(QPaintEvent* /*event*/) {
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

} // namespace stillframe::client::views
