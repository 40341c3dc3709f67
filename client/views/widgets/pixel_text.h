// A pixel's values, in words and as a colour. UI thread.
#pragma once

#include "client/connection/debugging_replies.h"

namespace stillframe::client::views {

// Fractions are cut to that many digits; whole numbers, infinities and NaN stay as they are.
inline QString pixelText(const connection::PixelValue& value, const QString& separator,
                         int digits) {
    const auto shortened = [](const QString& number, int most) {
        return number.contains('.') ? QString::number(number.toDouble(), 'g', most) : number;
    };
    QStringList channels;
    for (const QString& channel : value.colour)
        channels << shortened(channel, digits);
    QStringList parts;
    if (!channels.empty())
        parts << "RGBA " + channels.join(", ");
    if (!value.depth.isEmpty())
        parts << QObject::tr("depth %1").arg(value.depth); // whose last digits decide a test
    if (!value.stencil.isEmpty())
        parts << QObject::tr("stencil %1").arg(value.stencil);
    return parts.join(separator);
}

// Invalid if it has none.
inline QColor colourOf(const connection::PixelValue& value) {
    const auto channel = [&](int at) {
        const float level = value.colour[at].toFloat();
        return level > 0 ? std::min(level, 1.0F) : 0;
    };
    return value.colour.size() < 3 ? QColor()
                                   : QColor::fromRgbF(channel(0), channel(1), channel(2));
}

} // namespace stillframe::client::views
