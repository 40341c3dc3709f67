// A kernel's source, with its break points and the line that a work-item is at. UI thread.
#pragma once

#include "client/connection/kernel_replies.h"
#include "client/views/widgets/source_editor.h"

namespace stillframe::client::views {

class KernelSource : public SourceEditor {
public:
    KernelSource();

    void showFile(const QString& file, const QString& text);
    const QString& file() const { return m_file; }
    // Each shows only what lies in the file. Lines count from 1.
    void markBreakPoints(std::vector<connection::SourcePlace> points);
    void markCurrent(const connection::SourcePlace& place);
    const connection::SourcePlace* breakPointAt(int line) const;
    int cursorLine() const;

    std::function<void(int line)> marginChosen;

private:
    void redraw();

    QString m_file;
    std::vector<connection::SourcePlace> m_points;
    connection::SourcePlace m_current;
};

} // namespace stillframe::client::views
