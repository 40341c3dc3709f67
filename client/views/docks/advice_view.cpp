// What looks wrong or wasteful in the frame, and what the driver says of it.
#include "client/connection/debugging_replies.h"
#include "client/views/view.h"
#include "client/views/widgets/card_list.h"

#include <QHash>
#include <utility>

namespace stillframe::client::views {
namespace {

using connection::Finding;

Card cardOf(const Finding& finding) {
    static const QHash<QString, Tone> tones{{"error", Tone::Bad}, {"warning", Tone::Warning}};
    return {finding.draw == 0 ? QObject::tr("Frame") : QObject::tr("Draw %1").arg(finding.draw),
            finding.severity,
            tones.value(finding.severity, Tone::Dim),
            finding.text,
            {},
            finding.draw};
}

class AdviceView : public View {
public:
    explicit AdviceView(models::Session& owner) : View(owner, Follows::Capture) {
        addControls({m_scope});
        setContent(m_list);
        m_list->chosen = [this](const Card& card) { frame.select(card.key); };
        connect(m_scope, &QComboBox::activated, this, &AdviceView::list);
        connect(&frame, &models::CapturedFrame::selectionChanged, this, [this] {
            m_scope->currentData() == "draw" ? list() : m_list->showKey(frame.selected());
        });
    }

private:
    void forget() override { m_findings.reset(); }

    void refresh() override {
        m_findings.reset();
        m_messageLane.cancel();
        fetch({session.root() + "FD/Advice.xml?all=1", tr("Examining each draw"), true},
              connection::readAdvice,
              [this](const std::vector<Finding>& advice) { addMessages(advice); });
    }

    void addMessages(const std::vector<Finding>& advice) {
        const auto take = [this, advice](std::vector<Finding> findings) {
            findings.insert(findings.begin(), advice.begin(), advice.end());
            const QStringList order{"error", "warning", "driver", "note"};
            std::ranges::stable_sort(findings, {}, [&](const Finding& finding) {
                return order.indexOf(finding.severity);
            });
            m_findings = std::move(findings);
            list();
        };
        m_messageLane.get(
            {session.root() + "FD/Messages.xml", tr("Asking the driver")},
            connection::readDriverMessages, take, [take](const connection::Failure& failure) {
                take({{0, "driver",
                       tr("The driver's messages could not be read. %1").arg(failure.message)}});
            });
    }

    void list() {
        if (!m_findings)
            return;
        const QString scope = m_scope->currentData().toString();
        std::vector<Card> cards;
        qint64 count = 0;
        int group = 0;
        int alike = 0; // on the last card, besides the first
        for (const Finding& finding : *m_findings) {
            if ((scope == "draw" && finding.draw != frame.selected()) ||
                (scope == "errors" && finding.severity != "error"))
                continue;
            ++count;
            const bool folds = std::exchange(group, finding.group) == finding.group && group != 0 &&
                               (scope == "all" || scope == "errors");
            alike = folds ? alike + 1 : 0;
            if (folds)
                cards.back().title =
                    tr("Draw %1, and %2 more like it").arg(cards.back().key).arg(alike);
            else
                cards.push_back(cardOf(finding));
        }
        if (cards.empty())
            return showNotice(
                {tr("Nothing looks wrong here. If the picture does, click a pixel of it.")});
        showContent(models::counted(count, tr("finding")));
        m_list->setCards(std::move(cards));
    }

    connection::RequestLane& m_messageLane = newLane();
    std::optional<std::vector<Finding>> m_findings;
    QComboBox* m_scope = newChoice("adviceScope", {{tr("The whole frame"), "all"},
                                                   {tr("The whole frame, ungrouped"), "each"},
                                                   {tr("Only errors"), "errors"},
                                                   {tr("The selected draw"), "draw"}});
    CardList* m_list = new CardList("advice");
};

} // namespace

View* newAdviceView(models::Session& session) {
    return new AdviceView(session);
}

} // namespace stillframe::client::views
