// Labels that show any text as it is, never as markup. UI thread.
#pragma once

#include <QLabel>

namespace stillframe::client::views {

// The name is how tests and accessibility tools find a widget.
template <typename Widget>
Widget* named(const char* name, Widget* widget) {
    widget->setObjectName(name);
    return widget;
}

inline QLabel* plainLabel(const char* name, const QString& text = {}) {
    auto* label = named(name, new QLabel);
    label->setTextFormat(Qt::PlainText);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    label->setText(text);
    return label;
}

inline QLabel* wrappedLabel(const char* name, const QString& text = {}) {
    QLabel* label = plainLabel(name, text);
    label->setWordWrap(true);
    label->setMinimumWidth(1); // a long word must not widen the window
    return label;
}

} // namespace stillframe::client::views
