// What looks wrong or wasteful in the frame, and what the driver says of it.
#include "client/views/view.h"
#include "client/views/widgets/card_list.h"
#include "protocol/forms/advice_forms.h"
#include "protocol/forms/debugging_forms.h"

#include <utility>

namespace stillframe::client::views {
namespace {

// A finding, or a message of the driver's.
struct Remark {
    enum Rank { Error, Warning, Driver, Note };
    Rank rank = Driver;
    int draw = 0;
    QString text;
    int group = 0; // the same for those that are alike; 0 for none
};

std::vector<Remark> readAdvice(const QByteArray& xml) {
    constexpr std::array ranks{Remark::Error, Remark::Warning, Remark::Note};
    std::vector<Remark> remarks;
    for (const protocol::ListedFinding& one :
         connection::readReply<std::vector<protocol::ListedFinding>>(xml))
        remarks.push_back({ranks.at(std::size_t(one.finding.severity)), int(one.finding.draw),
                           toQt(one.finding.text), int(one.group)});
    return remarks;
}

std::vector<Remark> readDriverMessages(const QByteArray& xml) {
    std::vector<Remark> remarks;
    for (const protocol::CallNote& note :
         connection::readReply<std::vector<protocol::CallNote>>(xml)) {
        for (const std::string& message : note.messages)
            remarks.push_back(
                {Remark::Driver, int(note.draw), toQt(message) + '\n' + toQt(note.call)});
    }
    return remarks;
}

Card cardOf(const Remark& remark) {
    constexpr std::array tags{"error", "warning", "driver", "note"};
    constexpr std::array tones{Tone::Bad, Tone::Warning, Tone::Dim, Tone::Dim};
    return {remark.draw == 0 ? QObject::tr("Frame") : QObject::tr("Draw %1").arg(remark.draw),
            tags.at(remark.rank),
            tones.at(remark.rank),
            remark.text,
            {},
            remark.draw};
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
        fetch({session.root() + "FD/Advice.xml?all=1", tr("Examining each draw"), true}, readAdvice,
              [this](const std::vector<Remark>& advice) { addMessages(advice); });
    }

    void addMessages(const std::vector<Remark>& advice) {
        const auto take = [this, advice](std::vector<Remark> findings) {
            findings.insert(findings.begin(), advice.begin(), advice.end());
            std::ranges::stable_sort(findings, {}, &Remark::rank);
            m_findings = std::move(findings);
            list();
        };
        m_messageLane.get(
            {session.root() + "FD/Messages.xml", tr("Asking the driver")}, readDriverMessages, take,
            [take](const connection::Failure& failure) {
                take({{Remark::Driver, 0,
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
        for (const Remark& finding : *m_findings) {
            if ((scope == "draw" && finding.draw != frame.selected()) ||
                (scope == "errors" && finding.rank != Remark::Error))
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
    std::optional<std::vector<Remark>> m_findings;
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
