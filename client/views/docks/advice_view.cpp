// What looks wrong or wasteful in the frame, and what the driver says of it.
#include "client/connection/window_words.h"
#include "client/views/view.h"
#include "client/views/widgets/card_list.h"
#include "protocol/forms/advice_forms.h"
#include "protocol/forms/debugging_forms.h"

#include <set>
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
    protocol::Finding finding;
};

std::vector<Remark> readAdvice(const QByteArray& xml) {
    constexpr std::array ranks{Remark::Error, Remark::Warning, Remark::Note};
    std::vector<Remark> remarks;
    for (const protocol::ListedFinding& one :
         connection::readReply<std::vector<protocol::ListedFinding>>(xml))
        remarks.push_back({ranks.at(std::size_t(one.finding.severity)), int(one.finding.draw),
                           connection::inWindowWords(toQt(one.finding.text)), int(one.group),
                           one.finding});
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

// What leaks is mostly made by one line, so it is many of a kind, of which the frame uses the last.
std::vector<Remark> noteUnused(const models::ResourceIndex& resources) {
    constexpr int many = 50;
    struct Kind {
        int unused = 0;
        const protocol::Resource* used = nullptr;
    };
    std::map<std::tuple<std::string, std::string, std::uint64_t, std::uint32_t, std::string>, Kind>
        kinds;
    for (const protocol::Resource& one : resources.all()) {
        Kind& kind = kinds[{one.kind, one.format, one.bytes, one.width, one.label}];
        kind.unused += one.readBy.empty() && one.writtenBy.empty() ? 1 : 0;
        kind.used = one.readBy.empty() ? kind.used : &one;
    }
    std::vector<Remark> remarks;
    for (const auto& [key, kind] : kinds)
        if (kind.unused >= many && kind.used != nullptr && kind.used->bytes != 0)
            remarks.push_back(
                {Remark::Note, int(kind.used->readBy.front()),
                 QObject::tr(
                     "It reads %1. The program holds %L2 more of just that size and format, which "
                     "no draw uses. If their number rises as it runs, they leak.")
                     .arg(toQt(kind.used->id))
                     .arg(kind.unused)});
    return remarks;
}

Card cardOf(const Remark& remark, const models::ResourceIndex& resources, int position) {
    constexpr std::array tags{"error", "warning", "driver", "note"};
    constexpr std::array tones{Tone::Bad, Tone::Warning, Tone::Dim, Tone::Dim};
    return {remark.draw == 0 ? QObject::tr("Frame") : QObject::tr("Draw %1").arg(remark.draw),
            tags.at(remark.rank),
            tones.at(remark.rank),
            resources.withLabels(remark.text),
            {},
            position};
}

class AdviceView : public View {
public:
    explicit AdviceView(models::Session& owner) : View(owner, Follows::Capture) {
        m_scope->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
        m_scope->setMinimumContentsLength(10);
        m_filter->setFixedWidth(15 * fontMetrics().averageCharWidth());
        addControls({m_scope, m_filter});
        setContent(m_list);
        m_list->chosen = [this](const Card& card) { goTo(card.key); };
        connect(m_scope, &QComboBox::activated, this, &AdviceView::list);
        connect(m_filter, &QLineEdit::textChanged, this, &AdviceView::list);
        connect(&frame, &models::CapturedFrame::resourcesChanged, this, [this] {
            list();
            glance();
        });
        connect(&frame, &models::CapturedFrame::replayChanged, this, [this] {
            markValues({});
            glance();
        });
        connect(&frame, &models::CapturedFrame::selectionChanged, this, &AdviceView::follow);
    }

private:
    void forget() override {
        m_findings.reset();
        emit countChanged(0);
    }

    QString route(bool quick) const {
        return session.root() + "FD/Advice.xml?all=1" + (quick ? "&quick=1" : "");
    }

    // Out of sight, what is quick to find still marks its rows and shows in the title.
    void glance() {
        constexpr int mostDraws = 5000;
        if (!inSight() && frame.isOpen() && frame.draws().drawCount() <= mostDraws &&
            session.offers("FD/Advice.xml"))
            m_glanceLane.get(
                {route(true)}, readAdvice,
                [this](const std::vector<Remark>& advice) { markValues(advice); },
                connection::ignoreFailure);
    }

    void goTo(int position) {
        if (!m_findings)
            return;
        const Remark remark = m_findings->at(position);
        frame.select(remark.draw);
        if (const auto& [output, x, y] = remark.finding.pixel; output && x && y)
            session.focus().pick({{QPoint(int(*x), int(*y)), remark.draw, int(*output)}});
        if (!remark.finding.values.empty())
            emit session.focus().faultedValueWanted();
    }

    void follow() {
        if (m_scope->currentData() == "draw" || !m_findings)
            return list();
        const auto isSelected = [this](const Card& card) {
            return m_findings->at(card.key).draw == frame.selected();
        };
        if (m_list->currentCard() && isSelected(*m_list->currentCard()))
            return;
        const auto first = std::ranges::find_if(m_list->cards(), isSelected);
        m_list->showKey(first == m_list->cards().end() ? -1 : first->key);
    }

    void markValues(const std::vector<Remark>& advice) {
        std::vector<protocol::Finding> findings;
        for (const Remark& remark : advice)
            if (!remark.finding.values.empty())
                findings.push_back(remark.finding);
        std::ranges::stable_sort(findings, {}, &protocol::Finding::draw);
        session.focus().setFindings(std::move(findings));
        std::set<int> grave;
        for (const Remark& remark : advice)
            if (remark.rank <= Remark::Warning)
                grave.insert(remark.group);
        emit countChanged(int(grave.size()));
    }

    void refresh() override {
        m_findings.reset();
        m_messageLane.cancel();
        m_glanceLane.cancel();
        fetch({route(true), tr("Examining each draw"), true}, readAdvice,
              [this](const std::vector<Remark>& first) {
                  markValues(first);
                  if (std::ranges::any_of(
                          first, [](const Remark& one) { return one.rank <= Remark::Warning; })) {
                      m_findings = first;
                      list();
                  }
                  runEachDraw();
              });
    }

    void runEachDraw() {
        fetch({route(false), tr("Looking at what each draw writes"), true}, readAdvice,
              [this](const std::vector<Remark>& advice) {
                  markValues(advice);
                  addMessages(advice);
              });
    }

    void addMessages(const std::vector<Remark>& advice) {
        const auto take = [this, advice](std::vector<Remark> findings) {
            findings.insert(findings.begin(), advice.begin(), advice.end());
            std::ranges::copy(noteUnused(frame.resources()), std::back_inserter(findings));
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
        const models::WordFilter filter(m_filter->text());
        std::vector<Card> cards;
        qint64 count = 0;
        int group = 0;
        int alike = 0; // on the last card, besides the first
        for (const Remark& finding : *m_findings) {
            if ((scope == "draw" && finding.draw != frame.selected()) ||
                (scope == "errors" && finding.rank != Remark::Error) ||
                (!filter.empty() &&
                 !filter.matches({frame.resources().withLabels(finding.text),
                                  toQt(finding.finding.kind), QString::number(finding.draw)})))
                continue;
            ++count;
            const bool folds = std::exchange(group, finding.group) == finding.group && group != 0 &&
                               (scope == "all" || scope == "errors");
            alike = folds ? alike + 1 : 0;
            if (folds)
                cards.back().title = tr("Draw %1, and %2 more like it")
                                         .arg(m_findings->at(cards.back().key).draw)
                                         .arg(alike);
            else
                cards.push_back(
                    cardOf(finding, frame.resources(), int(&finding - m_findings->data())));
        }
        if (cards.empty()) {
            m_list->setCards({});
            return showNotice(
                {filter.empty()
                     ? tr("Nothing looks wrong here. If the picture does, click a pixel of it.")
                     : tr("No finding matches the filter.")});
        }
        showContent(models::counted(count, tr("finding")));
        m_list->setCards(std::move(cards));
    }

    connection::RequestLane& m_messageLane = newLane();
    connection::RequestLane& m_glanceLane = newLane();
    std::optional<std::vector<Remark>> m_findings;
    QComboBox* m_scope = newChoice("adviceScope", {{tr("The whole frame"), "all"},
                                                   {tr("The whole frame, ungrouped"), "each"},
                                                   {tr("Only errors"), "errors"},
                                                   {tr("The selected draw"), "draw"}});
    QLineEdit* m_filter = newFilter("adviceFilter", tr("Filter"));
    CardList* m_list = new CardList("advice");
};

} // namespace

View* newAdviceView(models::Session& session) {
    return new AdviceView(session);
}

} // namespace stillframe::client::views
