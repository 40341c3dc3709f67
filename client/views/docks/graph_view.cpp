// The selected frame's passes as boxes, with the resources that flow between them.
#include "client/models/frame_graph.h"
#include "client/views/view.h"
#include "client/views/widgets/theme.h"

#include <QHelpEvent>
#include <QMouseEvent>
#include <QPainter>
#include <QPainterPath>
#include <QScrollArea>
#include <QToolTip>

namespace stillframe::client::views {
namespace {

using models::FrameGraph;

class GraphCanvas : public QWidget {
public:
    explicit GraphCanvas(models::Session& session) : m_session(session), m_frame(session.frame()) {
        setObjectName("graph");
        setAccessibleName(tr("Passes"));
    }

    void setGraph(FrameGraph graph) {
        m_graph = std::move(graph);
        m_places.clear();
        std::map<int, int> bottoms; // by column
        QRect all;
        QFont bold = font();
        bold.setBold(true);
        int widest = 19 * fontMetrics().averageCharWidth();
        for (const FrameGraph::Box& box : m_graph.boxes)
            widest = std::max(widest, QFontMetrics(bold).horizontalAdvance(textOf(box, 0)) + 12);
        widest = std::min(widest, 30 * fontMetrics().averageCharWidth());
        for (const FrameGraph::Box& box : m_graph.boxes) {
            const QSize size(widest, (rowsOf(box) + 1) * rowHeight() + 4);
            int& bottom = bottoms[box.column];
            all |= m_places.emplace_back(
                QPoint(gap + box.column * (size.width() + 3 * gap), bottom + gap), size);
            bottom += gap + size.height();
        }
        // A flow that skips a column runs below the boxes.
        m_floor = all.bottom() + gap;
        setMinimumSize(all.right() + gap, m_floor + 2 * gap);
        update();
    }

private:
    static constexpr int gap = 10;
    static constexpr int mostRows = 8;

    static int rowsOf(const FrameGraph::Box& box) {
        return std::min(int(box.outputs.size()), mostRows);
    }
    int rowHeight() const { return fontMetrics().height() + 3; }

    // Row 0 is the title.
    QRect rowOf(std::size_t box, int row) const {
        const QRect& place = m_places[box];
        return {place.left(), place.top() + 2 + std::min(row, mostRows) * rowHeight(),
                place.width(), rowHeight()};
    }

    QString textOf(const FrameGraph::Box& box, int row) const {
        if (row == 0)
            return toQt(box.pass.name);
        if (row == mostRows && box.outputs.size() > mostRows)
            return tr("and %L1 more").arg(box.outputs.size() - mostRows + 1);
        return m_frame.resources().titleOf(box.outputs[row - 1]);
    }

    bool isSelected(std::size_t box) const {
        const auto [first, last] = models::rangeOf(m_graph.boxes[box].pass);
        return first <= m_frame.selected() && m_frame.selected() <= last;
    }

    void paintFlow(QPainter& painter, const FrameGraph::Flow& flow) const {
        const QRectF source = rowOf(flow.from, int(flow.output) + 1);
        const QPointF start(source.right(), source.center().y());
        const QPointF end(m_places[flow.to].left(), rowOf(flow.to, 0).center().y());
        QPainterPath path(start);
        const auto curveTo = [&](QPointF place) {
            const double middle = (path.currentPosition().x() + place.x()) / 2;
            path.cubicTo({middle, path.currentPosition().y()}, {middle, place.y()}, place);
        };
        if (m_graph.boxes[flow.to].column > m_graph.boxes[flow.from].column + 1) {
            const double low = m_floor + 3.0 * double((flow.from + flow.output) % 4);
            curveTo({start.x() + 3 * gap, low});
            path.lineTo(end.x() - 3 * gap, low);
        }
        curveTo(end);
        path.addPolygon(QPolygonF({end + QPointF(-5, -3), end, end + QPointF(-5, 3)}));
        const bool stands = isSelected(flow.from) || isSelected(flow.to);
        painter.strokePath(path,
                           QPen(colourOf(stands ? Tone::Accent : Tone::Dim), stands ? 1.8 : 1));
    }

    void paintEvent(QPaintEvent* event) override {
        QPainter painter(this);
        painter.fillRect(event->rect(), palette().color(QPalette::Base));
        painter.setRenderHint(QPainter::Antialiasing);
        for (const FrameGraph::Flow& flow : m_graph.flows)
            if ((m_places[flow.from] | m_places[flow.to] |
                 QRect(m_places[flow.to].left(), m_floor, 1, 2 * gap))
                    .intersects(event->rect()))
                paintFlow(painter, flow);
        for (std::size_t at = 0; at < m_places.size(); ++at) {
            if (!m_places[at].adjusted(-2, -2, 2, 2).intersects(event->rect()))
                continue;
            painter.setPen(
                QPen(colourOf(isSelected(at) ? Tone::Accent : Tone::Dim), isSelected(at) ? 2 : 1));
            painter.setBrush(palette().color(QPalette::Window));
            painter.drawRoundedRect(m_places[at], 4, 4);
            for (int row = 0; row <= rowsOf(m_graph.boxes[at]); ++row) {
                QFont style = font();
                style.setBold(row == 0);
                painter.setFont(style);
                painter.setPen(colourOf(row == 0 ? Tone::Plain : Tone::Accent));
                const QRect line = rowOf(at, row).adjusted(6, 0, -4, 0);
                painter.drawText(
                    line, Qt::AlignVCenter,
                    painter.fontMetrics().elidedText(textOf(m_graph.boxes[at], row).simplified(),
                                                     Qt::ElideRight, line.width()));
            }
        }
    }

    // The box and its row; null if there is none.
    std::pair<const FrameGraph::Box*, int> partAt(QPoint place) const {
        for (std::size_t at = 0; at < m_places.size(); ++at)
            if (m_places[at].contains(place))
                return {&m_graph.boxes[at], std::min((place.y() - m_places[at].top()) / rowHeight(),
                                                     rowsOf(m_graph.boxes[at]))};
        return {};
    }

    void mouseReleaseEvent(QMouseEvent* event) override {
        const auto [box, row] = partAt(event->position().toPoint());
        if (box == nullptr)
            return;
        const QString output = row == 0 ? "" : toQt(box->outputs[row - 1]);
        m_frame.select(int(box->pass.draws.last));
        if (!output.isEmpty())
            emit m_session.focus().resourceWanted(output);
    }

    bool event(QEvent* event) override {
        if (event->type() != QEvent::ToolTip)
            return QWidget::event(event);
        const auto& help = dynamic_cast<QHelpEvent&>(*event);
        if (const auto [box, row] = partAt(help.pos()); box != nullptr)
            QToolTip::showText(
                help.globalPos(),
                models::plainToolTip(
                    textOf(*box, row) + '\n' +
                    tr("Draws %1–%2").arg(box->pass.draws.first).arg(box->pass.draws.last)));
        return true;
    }

    models::Session& m_session;
    models::CapturedFrame& m_frame;
    FrameGraph m_graph;
    std::vector<QRect> m_places;
    int m_floor = 0;
};

class GraphView : public View {
public:
    explicit GraphView(models::Session& owner) : View(owner, Follows::Capture) {
        auto* scroller = new QScrollArea;
        scroller->setWidgetResizable(true);
        scroller->setWidget(m_canvas);
        setContent(scroller);
        connect(&frame, &models::CapturedFrame::selectionChanged, m_canvas,
                qOverload<>(&QWidget::update));
        connect(&frame, &models::CapturedFrame::resourcesChanged, this, &GraphView::invalidate);
        connect(&frame, &models::CapturedFrame::frameChanged, this, &GraphView::invalidate);
        connect(&frame, &models::CapturedFrame::changed, this, [this] {
            if (frame.draws().outline().passes.size() != m_knownPasses)
                invalidate();
        });
    }

    QString curl() const override {
        return session.link().curl({session.root() + "FD/Passes.xml"}) + '\n' +
               session.link().curl({session.root() + "FD/Resources.xml"});
    }

private:
    void refresh() override {
        constexpr std::size_t mostPasses = 1000;
        std::vector<protocol::Pass> passes = frame.draws().outline().passes;
        m_knownPasses = passes.size();
        if (frame.frameNumber() != 0)
            std::erase_if(passes, [this](const protocol::Pass& pass) {
                return !frame.frames()[frame.framePosition()].holds(pass.draws.first);
            });
        if (passes.empty() || frame.resources().all().empty())
            return showNotice({frame.draws().drawCount() == 0 ? tr("This frame has no draws.")
                                                              : tr("Following the draws…")});
        const std::size_t count = std::min(passes.size(), mostPasses);
        m_canvas->setGraph(models::graphOf(std::span(passes).first(count), frame.resources()));
        showContent(count < passes.size()
                        ? tr("The first %L1 of %L2 passes").arg(count).arg(passes.size())
                        : tr("Each pass with what it writes. Click either."));
    }

    std::size_t m_knownPasses = 0;
    GraphCanvas* m_canvas = new GraphCanvas(session);
};

} // namespace

View* newGraphView(models::Session& session) {
    return new GraphView(session);
}

} // namespace stillframe::client::views
