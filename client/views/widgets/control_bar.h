// A row of controls that wraps, so that none is ever cut off. UI thread.
#pragma once

#include <QList>
#include <QWidget>

namespace stillframe::client::views {

class ControlBar : public QWidget {
public:
    ControlBar();
    void add(const QList<QWidget*>& controls);
};

} // namespace stillframe::client::views
