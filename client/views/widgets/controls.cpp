#include "client/views/widgets/controls.h"

#include "client/models/plain_text.h"
#include "client/views/widgets/theme.h"

#include <QBoxLayout>
#include <QEvent>
#include <QFileDialog>
#include <QFileInfo>
#include <QFontDatabase>
#include <QHeaderView>
#include <QItemSelectionModel>
#include <QMessageBox>
#include <QPaintEvent>
#include <QPainter>
#include <QScrollBar>
#include <QSettings>
#include <QStyledItemDelegate>

namespace stillframe::client::views {
namespace {

class ElidedLabel : public QLabel {
    bool event(QEvent* event) override {
        if (event->type() == QEvent::ToolTip)
            setToolTip(text().isEmpty() ? QString() : models::plainToolTip(text()));
        return QLabel::event(event);
    }
    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter(this).drawText(
            contentsRect(), int(alignment()),
            fontMetrics().elidedText(text().simplified(), Qt::ElideRight, contentsRect().width()));
    }
    QSize sizeHint() const override { return {0, fontMetrics().height()}; }
    QSize minimumSizeHint() const override { return sizeHint(); }
};

class WrappingLayout : public QHBoxLayout {
public:
    using QHBoxLayout::QHBoxLayout;

    bool hasHeightForWidth() const override { return true; }
    int heightForWidth(int width) const override { return arrange({0, 0, width, 0}, false); }
    int minimumHeightForWidth(int width) const override { return heightForWidth(width); }
    void setGeometry(const QRect& area) override {
        QLayout::setGeometry(area); // NOLINT(bugprone-parent-virtual-call): the box would not wrap
        arrange(area, true);
    }
    QSize sizeHint() const override { return minimumSize(); }
    QSize minimumSize() const override {
        QSize size(0, 0);
        for (int at = 0; at < count(); ++at)
            size = size.expandedTo(itemAt(at)->minimumSize());
        return size;
    }
    QSize maximumSize() const override { return {QLAYOUTSIZE_MAX, QLAYOUTSIZE_MAX}; }

private:
    // Returns the height that it takes.
    int arrange(const QRect& area, bool place) const {
        constexpr int across = 8;
        constexpr int down = 4;
        int lineHeight = 0;
        for (int at = 0; at < count(); ++at)
            lineHeight = std::max(lineHeight, itemAt(at)->sizeHint().height());
        QPoint next;
        for (int at = 0; at < count(); ++at) {
            QLayoutItem* item = itemAt(at);
            if (item->isEmpty())
                continue;
            const QSize size = item->sizeHint();
            if (next.x() > 0 && next.x() + size.width() > area.width())
                next = {0, next.y() + lineHeight + down};
            if (place)
                item->setGeometry(
                    {area.topLeft() + next + QPoint(0, (lineHeight - size.height()) / 2), size});
            next.rx() += size.width() + across;
        }
        return next.y() + lineHeight;
    }
};

class WrappingDelegate : public QStyledItemDelegate {
public:
    explicit WrappingDelegate(QTreeView& tree) : QStyledItemDelegate(&tree), m_tree(tree) {}

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        constexpr int margins = 8;
        QSize size = QStyledItemDelegate::sizeHint(option, index);
        const bool spans = m_tree.isFirstColumnSpanned(index.row(), index.parent());
        const int width = (spans ? m_tree.header()->length() : m_tree.columnWidth(index.column())) -
                          margins - (index.column() == 0 ? 2 * m_tree.indentation() : 0);
        const QRect text = option.fontMetrics.boundingRect(
            {0, 0, std::max(width, 40), 0}, Qt::TextWordWrap, index.data().toString());
        size.setHeight(text.height() + 4);
        return size;
    }

private:
    QTreeView& m_tree;
};

} // namespace

ControlBar::ControlBar(const QList<QWidget*>& controls) {
    (new WrappingLayout(this))->setContentsMargins({});
    add(controls);
}

void ControlBar::add(const QList<QWidget*>& controls) {
    for (QWidget* control : controls)
        layout()->addWidget(control);
}

QLabel* plainLabel(const char* name, const QString& text) {
    auto* label = named(name, new QLabel);
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    return label;
}

QLabel* wrappedLabel(const char* name, const QString& text) {
    QLabel* label = plainLabel(name, text);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    label->setWordWrap(true);
    label->setMinimumWidth(1); // a long word must not widen the window
    return label;
}

QLabel* elidedLabel(const char* name) {
    auto* label = named(name, new ElidedLabel);
    label->setTextFormat(Qt::PlainText);
    label->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    return label;
}

QWidget* labelled(const QString& title, QWidget* control) {
    auto* pair = new QWidget;
    QBoxLayout* layout = layOutRow(pair, {plainLabel("", title), control});
    layout->setContentsMargins({});
    layout->setSpacing(4);
    control->setAccessibleName(title);
    return pair;
}

QPushButton* newButton(const char* name, const QString& text, const QString& tip,
                       const std::function<void()>& act) {
    auto* button = named(name, new QPushButton(text));
    button->setToolTip(tip);
    QObject::connect(button, &QPushButton::clicked, button, [act] { act(); });
    return button;
}

QComboBox* newChoice(const char* name, const QList<std::pair<QString, QString>>& choices) {
    auto* box = named(name, new QComboBox);
    box->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    for (const auto& [text, value] : choices)
        box->addItem(text, value);
    return box;
}

QLineEdit* newFilter(const char* name, const QString& placeholder) {
    auto* field = named(name, new QLineEdit);
    field->setPlaceholderText(placeholder);
    field->setAccessibleName(placeholder);
    field->setClearButtonEnabled(true);
    field->setMinimumWidth(field->fontMetrics().horizontalAdvance(placeholder) + 40);
    return field;
}

QSpinBox* newCount(const char* name, int highest) {
    auto* box = named(name, new QSpinBox);
    box->setRange(0, highest);
    box->setKeyboardTracking(false);
    return box;
}

QPlainTextEdit* newTextPane(const char* name, bool monospace) {
    auto* pane = named(name, new QPlainTextEdit);
    pane->setReadOnly(true);
    if (monospace)
        pane->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    return pane;
}

QTableView* newTable(const char* name, QAbstractItemModel* model) {
    auto* table = named(name, new QTableView);
    table->setModel(model);
    table->setSelectionBehavior(QAbstractItemView::SelectRows);
    table->setSelectionMode(QAbstractItemView::SingleSelection);
    table->setHorizontalScrollMode(QAbstractItemView::ScrollPerPixel);
    table->setAlternatingRowColors(true);
    table->setShowGrid(false);
    table->setWordWrap(false);
    table->setTabKeyNavigation(false);
    QHeaderView* rows = table->verticalHeader();
    rows->hide();
    rows->setSectionResizeMode(QHeaderView::Fixed);
    rows->setMinimumSectionSize(0);
    rows->setDefaultSectionSize(table->fontMetrics().height() + 6);
    rows->setHighlightSections(false);
    table->horizontalHeader()->setHighlightSections(false);
    table->horizontalHeader()->setResizeContentsPrecision(60);
    return table;
}

QSplitter* newSplitter(Qt::Orientation way, const QList<QWidget*>& parts,
                       const QList<int>& shares) {
    auto* splitter = new QSplitter(way);
    splitter->setChildrenCollapsible(false);
    QList<int> sizes;
    for (int at = 0; at < parts.size(); ++at) {
        splitter->addWidget(parts[at]);
        sizes << shares[at] * 1000; // beyond any real size, so that only their ratio counts
    }
    splitter->setSizes(sizes);
    return splitter;
}

QWidget* newColumn(const QList<QWidget*>& parts, int stretched) {
    auto* column = new QWidget;
    layOutColumn(column, parts, stretched);
    return column;
}

QBoxLayout* layOutColumn(QWidget* owner, const QList<QWidget*>& parts, int stretched) {
    QBoxLayout* layout = layOutRow(owner, parts, stretched);
    layout->setDirection(QBoxLayout::TopToBottom);
    layout->setContentsMargins({});
    layout->setSpacing(4);
    return layout;
}

QBoxLayout* layOutRow(QWidget* owner, const QList<QWidget*>& parts, int stretched) {
    auto* layout = new QBoxLayout(QBoxLayout::LeftToRight, owner);
    for (int at = 0; at < parts.size(); ++at)
        layout->addWidget(parts[at], at == stretched ? 1 : 0);
    return layout;
}

void wrapRows(QTreeView& tree) {
    tree.setItemDelegate(new WrappingDelegate(tree));
    tree.setWordWrap(true);
    tree.setVerticalScrollMode(QAbstractItemView::ScrollPerPixel);
    QObject::connect(tree.header(), &QHeaderView::sectionResized, &tree, &QTreeView::doItemsLayout,
                     Qt::QueuedConnection);
}

void paintThumbnail(QPainter& painter, const QRect& area, const QImage& image) {
    painter.fillRect(area, washOf(Tone::Dim));
    QRect fitted({}, image.size().scaled(area.size(), Qt::KeepAspectRatio));
    fitted.moveCenter(area.center());
    painter.setRenderHint(QPainter::SmoothPixmapTransform, image.width() > fitted.width());
    painter.drawImage(fitted, image);
    painter.setPen(washOf(Tone::Plain));
    painter.setBrush(Qt::NoBrush);
    painter.drawRect(fitted.adjusted(0, 0, -1, -1));
}

void showRow(QAbstractItemView& view, const QModelIndex& index) {
    if (!index.isValid())
        return view.selectionModel()->clear();
    const int across = view.horizontalScrollBar()->value();
    // A row from far away comes to the middle, with its neighbours in sight.
    const bool near =
        view.viewport()->rect().adjusted(-across, -60, 0, 60).intersects(view.visualRect(index));
    view.selectionModel()->setCurrentIndex(index, QItemSelectionModel::ClearAndSelect |
                                                      QItemSelectionModel::Rows);

    view.scrollTo(index,
                  near ? QAbstractItemView::EnsureVisible : QAbstractItemView::PositionAtCenter);
    view.horizontalScrollBar()->setValue(across);
}

void chooseFile(QWidget* parent, FileMode mode, const QString& title, const QString& filter,
                const QString& suggestion, const std::function<void(const QString&)>& chosen) {
    auto* dialog =
        new QFileDialog(parent->window(), title, QSettings().value("folder").toString(), filter);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    if (mode == FileMode::Save) {
        dialog->setAcceptMode(QFileDialog::AcceptSave);
        dialog->setDefaultSuffix(QFileInfo(suggestion).suffix());
        dialog->selectFile(suggestion);
    } else {
        dialog->setFileMode(mode == FileMode::Open ? QFileDialog::ExistingFile
                                                   : QFileDialog::Directory);
    }
    QObject::connect(dialog, &QFileDialog::fileSelected, parent, [chosen](const QString& path) {
        QSettings().setValue("folder", QFileInfo(path).absolutePath());
        chosen(path);
    });
    dialog->open();
}

void showMessage(QWidget* parent, const QString& title, const QString& text) {
    constexpr int longest = 1500;
    auto* box =
        new QMessageBox(QMessageBox::NoIcon, title, {}, QMessageBox::Close, parent->window());
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->setTextFormat(Qt::PlainText);
    box->setText(text.left(longest));
    if (text.size() > longest)
        box->setDetailedText(text);
    box->open();
}

QInputDialog* askForText(QWidget* parent, const QString& title, const QString& question,
                         const QString& text, const std::function<void(const QString&)>& entered) {
    auto* dialog = new QInputDialog(parent);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(title);
    dialog->setLabelText(question);
    dialog->setTextValue(text);
    QObject::connect(dialog, &QInputDialog::textValueSelected, parent, entered);
    dialog->open();
    return dialog;
}

} // namespace stillframe::client::views
