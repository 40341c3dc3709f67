#include "client/views/widgets/value_cell.h"

#include "client/connection/window_words.h"
#include "client/views/widgets/controls.h"
#include "client/views/widgets/theme.h"

namespace stillframe::client::views {
namespace {

QString noteOn(const protocol::Property& property) {
    if (const QString before = toQt(property.previousValue.value_or(""));
        models::isChanged(property))
        return before.isEmpty() ? QObject::tr("new in this draw")
                                : QObject::tr("was %1").arg(before);
    if (property.defaultValue)
        return QObject::tr("default %1").arg(toQt(*property.defaultValue));
    return property.type == "resource" ? QString() : toQt(property.type);
}

} // namespace

ValueCell::ValueCell(models::Session& session, int draw, const protocol::Stage& stage,
                     const protocol::Property& property)
    : draw(draw), name(toQt(property.name)), value(toQt(property.value)), text(value),
      isResource(property.type == "resource" && value.contains(':')) {
    const models::ResourceIndex& resources = session.frame().resources();
    const protocol::Finding* finding =
        models::findingAbout(session.focus().findings(), draw, property);
    isFaulted = finding != nullptr;
    note = resources.withLabels(finding ? connection::inWindowWords(toQt(finding->text))
                                        : noteOn(property));
    QString help;
    if (isResource) {
        text = resources.titleOf(property.value);
        foreground = colourOf(Tone::Accent);
        help = QObject::tr("Click to see it.");
    } else if (session.offers("FD/Experiments/SetState")) {
        setter = models::setterOf(stage, property);
        help = setter.isEmpty() ? "" : QObject::tr("Double-click to try another value.");
    }
    if (isFaulted || models::isChanged(property))
        background = washOf(isFaulted ? Tone::Bad : Tone::Warning);
    if (isFaulted) {
        text.prepend("⚠ ");
        foreground = colourOf(Tone::Bad);
    }
    toolTip =
        models::plainToolTip(QStringList{name + " = " + value, note, help}.join('\n').trimmed());
}

void ValueCell::activate(QWidget& parent, models::Session& session) const {
    if (isResource)
        return emit session.focus().resourceWanted(value);
    if (setter.isEmpty())
        return;
    const QString question =
        QObject::tr("%1 in draw %2, in the replay only.\nPut commas between values, "
                    "and a point in a fraction.")
            .arg(name, QString::number(draw));
    const auto set = [&session, cell = *this](const QString& typed) {
        session.frame().experiment(connection::withArguments(
            cell.setter, {{"draw", cell.draw}, {"value", typed.trimmed()}}));
    };
    QDialog* dialog = askForText(&parent, QObject::tr("Try another value"),
                                 models::plainToolTip(question), value, set);
    QObject::connect(&session.frame(), &models::CapturedFrame::captureChanged, dialog,
                     &QDialog::reject);
}

} // namespace stillframe::client::views
