// Line icons, drawn in the theme's colours at any size. UI thread.
#pragma once

#include <QIcon>

namespace stillframe::client::views {

enum class Symbol {
    Pause,
    Resume,
    Capture,
    StepFrame,
    Profile,
    Open,
    Save,
    Close,
    Previous,
    Next,
    Fit,
    Menu,
    Help
};

QIcon iconOf(Symbol symbol);

} // namespace stillframe::client::views
