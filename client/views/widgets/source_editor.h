// An editor for the C-like languages of shaders and kernels, which shows errors under their lines.
// UI thread.
#pragma once

#include <QEvent>
#include <QMap>
#include <QString>
#include <Qsci/qsciscintilla.h>

namespace stillframe::client::views {

class SourceEditor : public QsciScintilla {
public:
    SourceEditor();

    void replaceText(const QString& text);                  // as one step that can be undone
    void showErrors(const QMap<int, QString>& errorOfLine); // lines count from 1

private:
    void changeEvent(QEvent* event) override;
    void applyColours();
};

} // namespace stillframe::client::views
