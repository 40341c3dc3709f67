// A kernel's or a shader's source, with its break points, the line that is about to run, and values
// on hover. UI thread.
#pragma once

#include "client/connection/stepping.h"
#include "client/views/widgets/source_editor.h"

#include <functional>

namespace stillframe::client::views {

class SteppedSource : public SourceEditor {
public:
    explicit SteppedSource(const QString& name);

    void showFile(const QString& file, const QString& text);
    const QString& file() const { return m_file; }
    // Each shows only what lies in the file. Lines count from 1.
    void markBreakPoints(std::vector<connection::SourcePlace> points);
    void markCurrent(const connection::SourcePlace& place);
    const connection::SourcePlace* breakPointAt(int line) const;
    int cursorLine() const;

    std::function<void(int line)> marginChosen;
    std::function<QString(const QString& expression)> describe; // empty for no tool tip

private:
    bool viewportEvent(QEvent* event) override;
    QString expressionAt(QPoint place) const;
    void redraw();

    QString m_file;
    std::vector<connection::SourcePlace> m_points;
    connection::SourcePlace m_current;
};

} // namespace stillframe::client::views
