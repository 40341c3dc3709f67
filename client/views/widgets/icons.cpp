#include "client/views/widgets/icons.h"

#include "client/views/widgets/theme.h"

#include <QIconEngine>
#include <QPainter>
#include <QPainterPath>

namespace stillframe::client::views {
namespace {

// In a square of 16.
QPainterPath pathOf(Symbol symbol) {
    QPainterPath path;
    const auto lines = [&](std::initializer_list<QList<QPointF>> all) {
        for (const QList<QPointF>& points : all)
            path.addPolygon(points);
        return path;
    };
    switch (symbol) {
    case Symbol::Pause:
        return lines({{{5.5, 3}, {5.5, 13}}, {{10.5, 3}, {10.5, 13}}});
    case Symbol::Resume:
        return lines({{{4.5, 3}, {12.5, 8}, {4.5, 13}, {4.5, 3}}});
    case Symbol::Capture:
        path.addEllipse(QPointF(8, 8.8), 2.4, 2.4);
        return lines({{{1.5, 4.5},
                       {5, 4.5},
                       {6, 2.5},
                       {10, 2.5},
                       {11, 4.5},
                       {14.5, 4.5},
                       {14.5, 13.5},
                       {1.5, 13.5},
                       {1.5, 4.5}}});
    case Symbol::StepFrame:
        return lines({{{3, 3}, {10, 8}, {3, 13}, {3, 3}}, {{13, 3}, {13, 13}}});
    case Symbol::Profile:
        return lines({{{3.5, 13}, {3.5, 9}}, {{8, 13}, {8, 3}}, {{12.5, 13}, {12.5, 6}}});
    case Symbol::Open:
        return lines(
            {{{1.5, 3.5}, {6, 3.5}, {7.5, 5.5}, {14.5, 5.5}, {14.5, 13}, {1.5, 13}, {1.5, 3.5}}});
    case Symbol::Save:
        return lines({{{8, 2}, {8, 10}},
                      {{5, 7}, {8, 10}, {11, 7}},
                      {{2.5, 10.5}, {2.5, 13.5}, {13.5, 13.5}, {13.5, 10.5}}});
    case Symbol::Close:
        return lines({{{4, 4}, {12, 12}}, {{12, 4}, {4, 12}}});
    case Symbol::Previous:
        return lines({{{10, 3}, {5, 8}, {10, 13}}});
    case Symbol::Next:
        return lines({{{6, 3}, {11, 8}, {6, 13}}});
    case Symbol::Fit:
        return lines({{{2.5, 6}, {2.5, 2.5}, {6, 2.5}},
                      {{10, 2.5}, {13.5, 2.5}, {13.5, 6}},
                      {{13.5, 10}, {13.5, 13.5}, {10, 13.5}},
                      {{6, 13.5}, {2.5, 13.5}, {2.5, 10}}});
    case Symbol::Menu:
        for (const double y : {3.5, 8.0, 12.5})
            path.addEllipse(QPointF(8, y), 0.6, 0.6);
        return path;
    case Symbol::Help:
        path.addEllipse(QPointF(8, 8), 6.5, 6.5);
        return lines({{{8, 7.5}, {8, 11.5}}, {{8, 4.6}, {8, 4.8}}});
    }
    return path;
}

class SymbolEngine : public QIconEngine {
public:
    explicit SymbolEngine(Symbol symbol) : m_symbol(symbol) {}

    QIconEngine* clone() const override { return new SymbolEngine(m_symbol); }

    void paint(QPainter* painter, const QRect& area, QIcon::Mode mode,
               QIcon::State /*state*/) override {
        QColor colour = colourOf(m_symbol == Symbol::Capture ? Tone::Accent : Tone::Plain);
        colour.setAlpha(mode == QIcon::Disabled ? 80 : 220);
        painter->save();
        painter->setRenderHint(QPainter::Antialiasing);
        painter->translate(area.topLeft());
        painter->scale(area.width() / 16.0, area.height() / 16.0);
        painter->strokePath(pathOf(m_symbol),
                            QPen(colour, 1.5, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
        painter->restore();
    }

    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override {
        QPixmap picture(size);
        picture.fill(Qt::transparent);
        QPainter painter(&picture);
        paint(&painter, picture.rect(), mode, state);
        return picture;
    }

private:
    Symbol m_symbol;
};

} // namespace

QIcon iconOf(Symbol symbol) {
    return QIcon(new SymbolEngine(symbol));
}

} // namespace stillframe::client::views
