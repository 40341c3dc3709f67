// An editor for the C-like languages of shaders and kernels, which shows errors under their lines.
// UI thread.
#pragma once

#include "client/connection/worker.h"

#include <QEvent>
#include <QMap>
#include <QString>
#include <QTimer>
#include <Qsci/qsciscintilla.h>

namespace stillframe::client::views {

class SourceEditor : public QsciScintilla {
public:
    SourceEditor();

    void replaceText(const QString& text);                  // as one step that can be undone
    void showErrors(const QMap<int, QString>& errorOfLine); // lines count from 1

    // Marks each place that has the text, and selects the next. Returns how many there are.
    int search(const QString& words, bool movesOn);

private:
    void changeEvent(QEvent* event) override;
    void applyColours();
    void greyDeadLines();

    QTimer m_typing;
    connection::Worker m_preprocessor;
};

} // namespace stillframe::client::views
