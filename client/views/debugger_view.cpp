#include "client/views/debugger_view.h"

#include <QApplication>
#include <QKeyEvent>

namespace stillframe::client::views {

DebuggerView::DebuggerView(models::Session& owner, Follows follows, const QString& subject)
    : View(owner, follows), state(named(subject + "State", wrappedLabel(""))),
      source(new SteppedSource(subject + "Source")),
      files(named(subject + "File", newChoice("", {}))),
      stack(named(subject + "Stack", newChoice("", {}))) {
    source->marginChosen = [this](int line) { toggleBreakPoint(line); };
    connect(stack, &QComboBox::activated, this, &DebuggerView::showFrame);
    connect(files, &QComboBox::activated, this, [this] { showFile(files->currentText()); });
    QApplication::instance()->installEventFilter(this);
}

void DebuggerView::layOut(const QList<QWidget*>& first, const QList<QWidget*>& last,
                          QWidget* inspector) {
    const auto button = [this](const char* name, const QString& text, QKeyCombination keys,
                               Move move) {
        return keyedButton(name, text, keys, [this, move] { makeMove(move); });
    };
    addControls(first);
    addControls({button("stepOver", tr("Over"), Qt::Key_F10, Move::Over),
                 button("stepInto", tr("Into"), Qt::Key_F11, Move::Into),
                 button("stepOut", tr("Out"), Qt::SHIFT | Qt::Key_F11, Move::Out),
                 button("stepBack", tr("Back"), Qt::SHIFT | Qt::Key_F10, Move::Back),
                 button("continue", tr("Continue"), Qt::Key_F8, Move::Continue),
                 button("restart", tr("Restart"), Qt::CTRL | Qt::Key_F8, Move::Restart)});
    QPushButton* toggle = keyedButton("toggleBreak", tr("Break point"), Qt::Key_F9,
                                      [this] { toggleBreakPoint(source->cursorLine()); });
    toggle->setToolTip(tr("At the cursor's line; or click the margin (F9)"));
    addControls(QList<QWidget*>{toggle} + last + QList<QWidget*>{files});
    files->hide();
    QWidget* side = newColumn({labelled(tr("Stack"), stack), inspector}, 1);
    setContent(newColumn({state, newSplitter(Qt::Horizontal, {source, side}, {3, 2})}, 1));
}

QPushButton* DebuggerView::keyedButton(const char* name, const QString& text, QKeyCombination keys,
                                       const std::function<void()>& act) {
    return m_buttonOfKeys[keys.toCombined()] =
               newButton(name, text, QKeySequence(keys).toString(QKeySequence::NativeText), act);
}

void DebuggerView::offerFiles(const QStringList& names) {
    files->clear();
    files->addItems(names);
    files->setVisible(names.size() > 1);
}

void DebuggerView::showStack(const std::vector<connection::SourcePlace>& calls) {
    m_calls = calls;
    stack->clear();
    for (const connection::SourcePlace& call : calls)
        stack->addItem(tr("%1, line %2").arg(call.text, QString::number(call.line)));
    showFrame(stack->currentIndex());
}

void DebuggerView::showFrame(int position) {
    const connection::SourcePlace place =
        position < 0 ? connection::SourcePlace{files->currentText()} : m_calls[position];
    source->markCurrent(place);
    showFile(place.file);
    inspectFrame(position);
}

// F10 also steps a frame, which would end the capture. So while a debugger is in sight, its keys
// outrank the window's, wherever the focus is.
bool DebuggerView::eventFilter(QObject* watched, QEvent* event) {
    if ((event->type() != QEvent::ShortcutOverride && event->type() != QEvent::KeyPress) ||
        !inSight() || !watched->isWidgetType() || QApplication::activeModalWidget() != nullptr)
        return false;
    QPushButton* button =
        m_buttonOfKeys.value(static_cast<QKeyEvent*>(event)->keyCombination().toCombined());
    if (button == nullptr || !button->isEnabled())
        return false;
    event->accept();
    if (event->type() == QEvent::KeyPress)
        button->click();
    return true;
}

} // namespace stillframe::client::views
