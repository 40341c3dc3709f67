// Keeps text that came from a program or a server from being taken for markup. Any thread.
#pragma once

#include <QString>

namespace stillframe::client::models {

// Qt guesses whether a tooltip is HTML, so the only safe one is HTML that shows the text itself.
inline QString plainToolTip(const QString& text) {
    return "<p style='white-space:pre-wrap'>" + text.toHtmlEscaped() + "</p>";
}

} // namespace stillframe::client::models
