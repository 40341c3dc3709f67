#include "client/connection/window_words.h"
#include "client/views/widgets/controls.h"
#include "client/views/window/bars.h"
#include "protocol/data/steps.h"

namespace stillframe::client::views {
namespace {

struct Verdict {
    const char* colour;
    QString title;
    QString reason;
};

Verdict judge(const models::CapturedFrame& frame) {
    if (!frame.changes().empty())
        return {"#1f5fb8", QObject::tr("Changed replay"),
                QObject::tr(
                    "What you see follows the experiments in the Changes view, not the program.")};
    const auto& fidelity = frame.fidelity();
    if (!fidelity)
        return {"#666", QObject::tr("Not checked"),
                QObject::tr("The replay has not been compared with what the program showed yet.")};
    if (fidelity->withoutColor)
        return {
            fidelity->exact() ? "#1e7a3c" : "#b3261e",
            fidelity->exact() ? QObject::tr("Exact replay") : QObject::tr("Not exact"),
            QObject::tr("The frame has no picture. Of the %L1 resources that it writes, %L2 end "
                        "unlike the program's.")
                .arg(fidelity->checkedResources)
                .arg(fidelity->differingResources.size())};
    if (!fidelity->differingPixels)
        return {"#666", QObject::tr("Not checked"),
                QObject::tr("There is no picture to compare the replay with.")};
    if (*fidelity->differingPixels > 0)
        return {"#b3261e", QObject::tr("Replay differs"),
                QObject::tr("%L1 of %L2 pixels are not what the program showed, on %3. The Picture "
                            "view shows where, under Replay errors.")
                    .arg(*fidelity->differingPixels)
                    .arg(fidelity->totalPixels)
                    .arg(toQt(fidelity->replayDriver))};
    if (!fidelity->missingResources.empty())
        return {"#b3261e", QObject::tr("Not exact"),
                QObject::tr("The picture matches, but draws use what the capture lacks: %1.")
                    .arg(toQt(fidelity->missingResources).join(", "))};
    if (!fidelity->differingResources.empty())
        return {"#b3261e", QObject::tr("Not exact"),
                QObject::tr("The picture matches, but these end unlike the program's: %1.")
                    .arg(toQt(fidelity->differingResources).join(", "))};
    if (std::ranges::count(fidelity->warnings, protocol::reducedWarning) != 0)
        return {"#955f00", QObject::tr("Reduced"),
                QObject::tr("The replay equals the reducer's own, on %1.")
                    .arg(toQt(fidelity->replayDriver))};
    const QString exact = QObject::tr("The replay equals what the program showed, on %1.")
                              .arg(toQt(fidelity->replayDriver));
    if (!fidelity->warnings.empty())
        return {"#955f00", QObject::tr("Exact, with warnings"), exact};
    return {"#1e7a3c", QObject::tr("Exact replay"), exact};
}

QString explanationOf(models::CapturedFrame& frame) {
    const auto& fidelity = frame.fidelity();
    QString text = judge(frame).reason;
    for (const QString& warning : (fidelity ? toQt(fidelity->warnings) : QStringList()) +
                                      toQt(frame.draws().outline().warnings))
        text += "\n\n• " + frame.resources().withLabels(connection::inWindowWords(warning));
    return text;
}

} // namespace

QWidget* newFidelityBadge(models::Session& session) {
    models::CapturedFrame& frame = session.frame();
    auto* badge = named("badge", new QPushButton);
    QWidget* holder = newColumn({badge}, 0); // a tool bar would show the badge whenever it likes
    badge->hide();
    QObject::connect(&frame, &models::CapturedFrame::changed, badge, [badge, &frame, &session] {
        const Verdict verdict = judge(frame);
        if (badge->text() != verdict.title)
            badge->setStyleSheet(QString("QPushButton { color: white; font-weight: bold; "
                                         "border-radius: 4px; padding: 4px 10px; background: %1 }")
                                     .arg(verdict.colour));
        badge->setText(verdict.title);
        badge->setToolTip(models::plainToolTip(explanationOf(frame)));
        badge->setVisible(frame.isOpen() && session.offers("FC/Fidelity.xml"));
    });
    QObject::connect(badge, &QPushButton::clicked, badge, [badge, &frame] {
        showMessage(badge, badge->text(), explanationOf(frame));
        if (!frame.fidelity()) // the check may have been cancelled
            frame.checkFidelity();
    });
    return holder;
}

} // namespace stillframe::client::views
