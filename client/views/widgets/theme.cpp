#include "client/views/widgets/theme.h"

#include <QApplication>
#include <QPainter>
#include <QProxyStyle>
#include <QSettings>
#include <QStyleOption>
#include <array>

namespace stillframe::client::views {
namespace {

// With narrower tabs, all the views fit side by side on a laptop.
class CompactStyle : public QProxyStyle {
public:
    CompactStyle() : QProxyStyle("Fusion") {}

    int pixelMetric(PixelMetric metric, const QStyleOption* option,
                    const QWidget* widget) const override {
        return metric == PM_TabBarTabHSpace ? 14 : QProxyStyle::pixelMetric(metric, option, widget);
    }

    // Fusion outlines a box in a darker shade of the window, which cannot be seen on a dark one.
    void drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                       const QWidget* widget) const override {
        QProxyStyle::drawPrimitive(element, option, painter, widget);
        if (isDarkTheme() &&
            (element == PE_IndicatorCheckBox || element == PE_IndicatorItemViewItemCheck ||
             element == PE_FrameLineEdit)) {
            painter->save();
            painter->setPen(option->palette.color(QPalette::Disabled, QPalette::Text));
            painter->drawRect(option->rect.adjusted(0, 0, -1, -1));
            painter->restore();
        }
    }
};

void applyPalette(bool dark) {
    const auto pick = [dark](QRgb onLight, QRgb onDark) { return QColor(dark ? onDark : onLight); };
    QPalette palette(pick(0xf3f4f6, 0x3a3d43), pick(0xf0f1f3, 0x2d2f34));
    palette.setColor(QPalette::Base, pick(0xffffff, 0x222428));
    palette.setColor(QPalette::AlternateBase, pick(0xf5f6f8, 0x292b30));
    palette.setColor(QPalette::Highlight, pick(0x2b6cc4, 0x2f62a8));
    palette.setColor(QPalette::HighlightedText, Qt::white);
    palette.setColor(QPalette::PlaceholderText, pick(0x686e77, 0x9aa0aa));
    palette.setColor(QPalette::Link, pick(0x1f5fb8, 0x7db4ff));
    for (const auto role : {QPalette::Text, QPalette::WindowText, QPalette::ButtonText}) {
        palette.setColor(role, pick(0x1b1e23, 0xe4e6ea));
        palette.setColor(QPalette::Disabled, role, pick(0x9a9fa6, 0x8d929b));
    }
    QApplication::setPalette(palette);
}

} // namespace

QColor colourOf(Tone tone) {
    constexpr std::array<QRgb, 6> onLight{0x1b1e23, 0x686e77, 0x1e7a3c,
                                          0x955f00, 0xb3261e, 0x1f5fb8};
    constexpr std::array<QRgb, 6> onDark{0xe4e6ea, 0x9aa0aa, 0x6fd08c,
                                         0xf0b94e, 0xff8a80, 0x7db4ff};
    return (isDarkTheme() ? onDark : onLight).at(static_cast<int>(tone));
}

QColor washOf(Tone tone) {
    QColor colour = colourOf(tone);
    colour.setAlpha(40);
    return colour;
}

void applySavedTheme() {
    const bool dark = QSettings().value("dark", isDarkTheme()).toBool(); // at first, the desktop's
    QApplication::setStyle(new CompactStyle);
    applyPalette(dark);
}

void setDarkTheme(bool dark) {
    QSettings().setValue("dark", dark);
    applyPalette(dark);
}

bool isDarkTheme() {
    return QApplication::palette().color(QPalette::Window).lightness() < 128;
}

} // namespace stillframe::client::views
