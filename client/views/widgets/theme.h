// The light and the dark palette, and colours that can be read on either. UI thread.
#pragma once

#include <QColor>

namespace stillframe::client::views {

enum class Tone { Plain, Dim, Good, Warning, Bad, Accent };

QColor colourOf(Tone tone);
QColor washOf(Tone tone); // faint enough to lie behind text

void applySavedTheme();
void setDarkTheme(bool dark); // and remembers it
bool isDarkTheme();

} // namespace stillframe::client::views
