// What the debuggers of kernels and shaders share: the source with its break points, the moves and
// their keys, the stack, and a line that says where things stand. UI thread.
#pragma once

#include "client/views/view.h"
#include "client/views/widgets/stepped_source.h"

namespace stillframe::client::views {

class DebuggerView : public View {
protected:
    enum class Move { Over, Into, Out, Back, Continue, Restart };

    // `subject` starts the names of its widgets.
    DebuggerView(models::Session& owner, Follows follows, const QString& subject);

    virtual void makeMove(Move move) = 0;
    virtual void toggleBreakPoint(int line) = 0;
    virtual void inspectFrame(int position) = 0; // of the stack; negative if that is empty
    virtual void showFile(const QString& file) = 0;

    // The moves go between the two lists of controls, and the inspector lies beside the source.
    void layOut(const QList<QWidget*>& first, const QList<QWidget*>& last, QWidget* inspector);
    QPushButton* keyedButton(const char* name, const QString& text, QKeyCombination keys,
                             const std::function<void()>& act);
    void offerFiles(const QStringList& names);
    void showStack(const std::vector<connection::SourcePlace>& calls); // and its innermost frame

    QLabel* const state;
    SteppedSource* const source;
    QComboBox* const files;
    QComboBox* const stack;

private:
    void showFrame(int position);
    bool eventFilter(QObject* watched, QEvent* event) override;

    std::vector<connection::SourcePlace> m_calls; // as the stack shows them
    QMap<int, QPushButton*> m_buttonOfKeys;
};

} // namespace stillframe::client::views
