// Qt's widgets, set up as every view wants them. Labels show any text as it is, never as markup. UI
// thread.
#pragma once

#include <QAbstractItemModel>
#include <QAbstractItemView>
#include <QBoxLayout>
#include <QComboBox>
#include <QInputDialog>
#include <QLabel>
#include <QLineEdit>
#include <QList>
#include <QModelIndex>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QSpinBox>
#include <QSplitter>
#include <QString>
#include <QTableView>
#include <QTreeView>
#include <QWidget>
#include <functional>

namespace stillframe::client::views {

// The name is how tests and accessibility tools find a widget.
template <typename Widget>
Widget* named(const QString& name, Widget* widget) {
    widget->setObjectName(name);
    return widget;
}

// A row of controls that wraps, so that none is ever cut off.
class ControlBar : public QWidget {
public:
    explicit ControlBar(const QList<QWidget*>& controls = {});
    void add(const QList<QWidget*>& controls);
};

QLabel* plainLabel(const char* name, const QString& text = {});
QLabel* wrappedLabel(const char* name, const QString& text = {});
QLabel* elidedLabel(const char* name); // one line, of any length
QWidget* labelled(const QString& title, QWidget* control);
QPushButton* newButton(const char* name, const QString& text, const QString& tip,
                       const std::function<void()>& act);
// Each choice is a text and the value behind it.
QComboBox* newChoice(const char* name, const QList<std::pair<QString, QString>>& choices);
QLineEdit* newFilter(const char* name, const QString& placeholder);
QSpinBox* newCount(const char* name, int highest); // signals only once the number is typed whole
QPlainTextEdit* newTextPane(const char* name, bool monospace = true);
QTableView* newTable(const char* name, QAbstractItemModel* model);
QSplitter* newSplitter(Qt::Orientation way, const QList<QWidget*>& parts, const QList<int>& shares);
// The one at `stretched` takes the spare room. A layout for use within another has no owner.
QWidget* newColumn(const QList<QWidget*>& parts, int stretched);
QBoxLayout* layOutColumn(QWidget* owner, const QList<QWidget*>& parts, int stretched);
QBoxLayout* layOutRow(QWidget* owner, const QList<QWidget*>& parts, int stretched = -1);

// Its rows grow to show all of their text.
void wrapRows(QTreeView& tree);
// Centred, in its own proportions, on a faint ground.
void paintThumbnail(QPainter& painter, const QRect& area, const QImage& image);

// Chooses the row and scrolls to it, but not sideways. An invalid index chooses none.
void showRow(QAbstractItemView& view, const QModelIndex& index);

// Dialogs that leave the event loop running, and start in the folder that was last used.
enum class FileMode { Open, Save, Folder };
void chooseFile(QWidget* parent, FileMode mode, const QString& title, const QString& filter,
                const QString& suggestion, const std::function<void(const QString&)>& chosen);
void showMessage(QWidget* parent, const QString& title, const QString& text);
// The question may be taken for markup.
QInputDialog* askForText(QWidget* parent, const QString& title, const QString& question,
                         const QString& text, const std::function<void(const QString&)>& entered);

} // namespace stillframe::client::views
