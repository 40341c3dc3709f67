// A pixel's values, in words and as a colour. UI thread.
#pragma once

#include "client/connection/replies.h"
#include "protocol/forms/debugging_forms.h"

#include <QColor>
#include <QObject>
#include <cmath>

namespace stillframe::client::views {

// Fractions are cut to that many digits; whole numbers, infinities and NaN stay as they are.
inline QString pixelText(const protocol::PixelValue& value, const QString& separator, int digits) {
    QStringList channels;
    for (const double level : value.color) {
        const bool stays = std::isnan(level) || level == std::floor(level);
        channels << (stays ? toQt(protocol::channelText(level))
                           : QString::number(level, 'g', digits));
    }
    QStringList parts;
    if (!channels.empty())
        parts << "RGBA " + channels.join(", ");
    if (value.depth) // whose last digits decide a test
        parts << QObject::tr("depth %1").arg(toQt(protocol::channelText(*value.depth)));
    if (value.stencil)
        parts << QObject::tr("stencil %1").arg(*value.stencil);
    return parts.join(separator);
}

// Invalid if it has none.
inline QColor colourOf(const protocol::PixelValue& value) {
    const auto channel = [&](int at) {
        return value.color[at] > 0 ? float(std::min(value.color[at], 1.0)) : 0;
    };
    return value.color.size() < 3 ? QColor() : QColor::fromRgbF(channel(0), channel(1), channel(2));
}

} // namespace stillframe::client::views
