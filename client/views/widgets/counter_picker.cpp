#include "client/views/widgets/counter_picker.h"

#include "client/views/widgets/controls.h"

#include <QBoxLayout>
#include <QDialog>
#include <QDialogButtonBox>
#include <QTreeWidget>

namespace stillframe::client::views {

void pickCounters(QWidget* parent, models::Profile& profile) {
    auto* dialog = new QDialog(parent);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(QObject::tr("Choose counters"));
    dialog->resize(760, 440);
    auto* list = named("counterList", new QTreeWidget);
    list->setHeaderLabels({QObject::tr("Counter"), QObject::tr("What it counts")});
    list->setRootIsDecorated(false);
    list->setWordWrap(true);
    list->setAlternatingRowColors(true);
    for (const protocol::Counter& counter : profile.counters()) {
        auto* item = new QTreeWidgetItem(list, {toQt(counter.name), toQt(counter.description)});
        item->setCheckState(0, profile.isChosen(counter) ? Qt::Checked : Qt::Unchecked);
        item->setToolTip(1, models::plainToolTip(toQt(counter.description)));
        if (list->topLevelItemCount() == 1) // the time is always measured
            item->setFlags(Qt::ItemIsEnabled);
    }
    list->resizeColumnToContents(0);
    const QList<QTreeWidgetItem*> items = list->findItems({}, Qt::MatchContains);

    QLineEdit* filter = newFilter("counterFilter", QObject::tr("Filter counters"));
    QObject::connect(filter, &QLineEdit::textChanged, list, [items](const QString& words) {
        const models::WordFilter wanted(words);
        for (QTreeWidgetItem* item : items)
            item->setHidden(!wanted.matches({item->text(0), item->text(1)}));
    });
    const auto checkShown = [items](Qt::CheckState state) {
        for (QTreeWidgetItem* item : items) {
            if (!item->isHidden() && item->flags().testFlag(Qt::ItemIsUserCheckable))
                item->setCheckState(0, state);
        }
    };
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    buttons->addButton(
        newButton("allCounters", QObject::tr("All"), {}, [=] { checkShown(Qt::Checked); }),
        QDialogButtonBox::ResetRole);
    buttons->addButton(
        newButton("noCounters", QObject::tr("None"), {}, [=] { checkShown(Qt::Unchecked); }),
        QDialogButtonBox::ResetRole);
    named("profileChosen", buttons->addButton(QObject::tr("Profile"), QDialogButtonBox::AcceptRole))
        ->setDefault(true);
    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    QObject::connect(buttons, &QDialogButtonBox::accepted, dialog, [dialog, items, &profile] {
        QStringList names;
        for (const QTreeWidgetItem* item : items) {
            if (item->checkState(0) == Qt::Checked)
                names << item->text(0);
        }
        profile.choose(names);
        profile.run();
        dialog->accept();
    });
    auto* layout = new QVBoxLayout(dialog);
    for (QWidget* part : QList<QWidget*>{filter, list, buttons})
        layout->addWidget(part);
    dialog->open();
}

} // namespace stillframe::client::views
