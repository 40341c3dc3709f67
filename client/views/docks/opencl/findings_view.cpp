// The races and bad accesses of the captured kernel, and its output against the device's.
#include "client/connection/opencl/kernel_replies.h"
#include "client/models/plain_text.h"
#include "client/views/view.h"
#include "client/views/widgets/card_list.h"

namespace stillframe::client::views {
namespace {

using protocol::KernelCheck;

class FindingsView : public View {
public:
    explicit FindingsView(models::Session& owner) : View(owner, Follows::Capture) {
        addControls({m_all});
        setContent(m_list);
        m_list->chosen = [this](const Card& card) {
            if (card.key > 0) {
                const protocol::Witness& witness = m_witnesses[card.key - 1];
                emit session.focus().kernelLineWanted(toQt(fileOf(m_dispatch, witness.place)),
                                                      int(witness.place.line),
                                                      connection::itemIn(m_dispatch, witness.item));
            }
        };
    }

private:
    models::Problem capturePrompt() const override {
        return {tr("Capture a kernel to have it checked.")};
    }

    void refresh() override { check("FD/Check.xml"); }

    void check(const QString& route) {
        fetch({session.root() + route, tr("Checking the kernel"), true},
              connection::readReply<KernelCheck>,
              [this](const KernelCheck& result) { list(result); });
    }

    // A card for each work-item that took part, so that either can be gone to.
    void list(const KernelCheck& result) {
        std::vector<Card> cards;
        const protocol::KernelReport& report = result.report;
        m_dispatch = result.dispatch;
        m_witnesses.clear();
        for (const protocol::KernelFinding& finding : report.findings) {
            for (const protocol::Witness& witness : finding.witnesses) {
                const bool first = &witness == &finding.witnesses.front();
                m_witnesses.push_back(witness);
                const QString act =
                    tr("Work-item (%1) %2.")
                        .arg(connection::itemIn(m_dispatch, witness.item), toQt(witness.action));
                cards.push_back({first ? toQt(finding.kind) : tr("… and then"),
                                 tr("line %1").arg(witness.place.line),
                                 Tone::Bad,
                                 first
                                     ? act + '\n' + toQt(finding.summary) + " (" +
                                           models::counted(qint64(finding.count), tr("time")) + ')'
                                     : act,
                                 {},
                                 static_cast<int>(m_witnesses.size())});
            }
        }
        for (const protocol::Obstacle& obstacle : report.obstacles)
            cards.push_back({tr("The simulation stopped"), tr("line %1").arg(obstacle.place.line),
                             Tone::Warning, toQt(obstacle.feature)});
        cards.push_back({tr("Checked"), report.findings.empty() ? tr("no findings") : "",
                         Tone::Good,
                         (QStringList(toQt(result.coverage)) + toQt(report.notes)).join('\n')});
        for (const protocol::OutputComparison& output : report.outputs)
            cards.push_back({tr("Output"),
                             {},
                             Tone::Dim,
                             tr("%1: %2 of %3 simulated elements differ from the device's. %4")
                                 .arg(toQt(output.name), QString::number(output.differing),
                                      QString::number(output.compared), toQt(output.detail))});
        m_all->setEnabled(report.checkedGroups != report.totalGroups);
        showContent(models::counted(std::ssize(report.findings), tr("finding")));
        m_list->setCards(std::move(cards));
    }

    protocol::DispatchInfo m_dispatch;
    std::vector<protocol::Witness> m_witnesses;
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
