// The races and bad accesses of the captured kernel, and its output against the device's.
#include "client/connection/kernel_replies.h"
#include "client/models/plain_text.h"
#include "client/views/view.h"
#include "client/views/widgets/card_list.h"

namespace stillframe::client::views {
namespace {

using connection::KernelCheck;
using connection::SourcePlace;

class FindingsView : public View {
public:
    explicit FindingsView(models::Session& owner) : View(owner, Follows::Capture) {
        addControls({m_all});
        setContent(m_list);
        m_list->chosen = [this](const Card& card) {
            if (card.key > 0) {
                const SourcePlace& witness = m_witnesses[card.key - 1];
                emit session.focus().kernelLineWanted(witness.file, witness.line, witness.item);
            }
        };
    }

private:
    models::Problem invitation() const override {
        return {tr("Capture a kernel to have it checked.")};
    }

    void refresh() override { check("FD/Check.xml"); }

    void check(const QString& route) {
        fetch({session.root() + route, tr("Checking the kernel"), true},
              connection::readKernelCheck, [this](const KernelCheck& result) { list(result); });
    }

    // A card for each work-item that took part, so that either can be gone to.
    void list(const KernelCheck& result) {
        std::vector<Card> cards;
        m_witnesses.clear();
        for (const connection::KernelFinding& finding : result.findings) {
            for (const SourcePlace& witness : finding.witnesses) {
                const bool first = &witness == &finding.witnesses.front();
                m_witnesses.push_back(witness);
                const QString act = tr("Work-item (%1) %2.").arg(witness.item, witness.text);
                cards.push_back({first ? finding.kind : tr("… and then"),
                                 tr("line %1").arg(witness.line),
                                 Tone::Bad,
                                 first ? act + '\n' + finding.summary + " (" +
                                             models::counted(finding.count, tr("time")) + ')'
                                       : act,
                                 {},
                                 static_cast<int>(m_witnesses.size())});
            }
        }
        for (const SourcePlace& obstacle : result.obstacles)
            cards.push_back({tr("The simulation stopped"), tr("line %1").arg(obstacle.line),
                             Tone::Warning, obstacle.text});
        cards.push_back({tr("Checked"), result.findings.empty() ? tr("no findings") : "",
                         Tone::Good, (QStringList(result.coverage) + result.notes).join('\n')});
        for (const QString& output : result.outputs)
            cards.push_back({tr("Output"), {}, Tone::Dim, output});
        m_all->setEnabled(!result.whole);
        showContent(models::counted(std::ssize(result.findings), tr("finding")));
        m_list->setCards(std::move(cards));
    }

    std::vector<SourcePlace> m_witnesses;
    CardList* m_list = new CardList("findings");
    QPushButton* m_all = newButton("checkAll", tr("Check all work-groups"),
                                   tr("In place of a sample; this may take long"),
                                   [this] { check("FD/Check.xml?groups=all"); });
};

} // namespace

View* newFindingsView(models::Session& session) {
    return new FindingsView(session);
}

} // namespace stillframe::client::views
