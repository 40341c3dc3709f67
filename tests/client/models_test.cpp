#include "client/connection/replies.h"
#include "client/models/counter_table.h"
#include "tests/client/xml_reply.h"

#include <QAbstractItemModelTester>
#include <gmock/gmock.h>

namespace stillframe::client {
namespace {

using models::DrawTree;
using protocol::Event;
using testing::ElementsAre;
using Kind = Event::Kind;

constexpr auto fatal = QAbstractItemModelTester::FailureReportingMode::Fatal;

TEST(Replies, EventsComeBackAsTheyWereWritten) {
    const std::vector<Event> events = {{Kind::MarkerBegin, 0, "push", "<a> & 'é'"},
                                       {Kind::Draw, 1, "draw", "1, 2", ~0ULL, "INVALID"},
                                       {Kind::Marker, 1, "note", "here"},
                                       {Kind::MarkerEnd, 1, "pop"}};
    const std::vector<Event> read = connection::readEvents(xmlReply(events));
    ASSERT_EQ(read.size(), events.size());
    for (std::size_t i = 0; i < read.size(); ++i)
        EXPECT_EQ(Event::fields(read[i]), Event::fields(events[i]));
}

TEST(Replies, AReplayThatWasNotComparedIsNotExact) {
    const protocol::Fidelity read =
        connection::readFidelity(xmlReply(protocol::Fidelity{{}, 0, "driver", {"why"}}));
    EXPECT_EQ(read.differingPixels, std::nullopt);
    EXPECT_THAT(read.warnings, ElementsAre("why"));
}

TEST(Replies, OnlyMeasuredCountersAreColumnsAndGapsStayGaps) {
    const protocol::Counter time{"GPUTime", "", "Float64", "milliseconds"};
    const protocol::Counter samples{"Samples", "", "UInt64", "items"};
    const protocol::CounterTable table{{time, samples}, {{1, {0.25, std::nullopt}}, {2, {1, 64}}}};
    const auto read = connection::readCounterTable(xmlReply(table, std::vector<Event>()),
                                                   {time, {"Unselected"}, samples});
    ASSERT_EQ(read.columns.size(), 2);
    ASSERT_EQ(read.rows.size(), 2);
    EXPECT_THAT(read.rows[0].values, ElementsAre(0.25, std::nullopt));
    EXPECT_THAT(read.rows[1].values, ElementsAre(1, 64));
}

TEST(Replies, OtherDocumentsAreRefused) {
    EXPECT_ANY_THROW(connection::readProcesses("<html>Welcome</html>"));
    EXPECT_ANY_THROW(connection::readEvents("<XML><drawcall>"));
    EXPECT_ANY_THROW(connection::readSpeed("<XML/>"));
}

TEST(DrawTree, NestsDrawsInGroupsThatOutliveTheFrame) {
    DrawTree tree;
    const QAbstractItemModelTester tester(&tree, fatal);
    tree.setEvents({{Kind::MarkerEnd},
                    {Kind::Draw, 1, "clear"},
                    {Kind::MarkerBegin, 1, "push", "Shadows"},
                    {Kind::Draw, 2, "first"},
                    {Kind::Draw, 3, "second"}});
    EXPECT_EQ(tree.drawCount(), 3);
    EXPECT_FALSE(tree.indexOfDraw(1).parent().isValid());
    const QModelIndex group = tree.indexOfDraw(3).parent();
    EXPECT_EQ(group.data().toString(), "Shadows");
    EXPECT_EQ(group.siblingAtColumn(DrawTree::Number).data().toString(), "2–3");
    EXPECT_EQ(group.data(models::drawRole).toInt(), 3);
    EXPECT_FALSE(tree.indexOfDraw(4).isValid());
}

TEST(DrawTree, GroupsThatNeverCloseStopNesting) {
    std::vector<Event> events(1000, {Kind::MarkerBegin});
    events.push_back({Kind::Draw, 1});
    DrawTree tree;
    tree.setEvents(events);
    int depth = 0;
    for (QModelIndex index = tree.indexOfDraw(1); index.isValid(); index = index.parent())
        ++depth;
    EXPECT_EQ(depth, 33);
}

TEST(DrawTree, ToolTipsShowMarkupAsText) {
    DrawTree tree;
    tree.setEvents({{Kind::Marker, 0, "note", "<img src=x>"}});
    EXPECT_TRUE(tree.index(0, 0).data(Qt::ToolTipRole).toString().contains("&lt;img src=x&gt;"));
}

TEST(CounterTable, SaysWhatWasNotMeasured) {
    DrawTree tree;
    tree.setEvents({{Kind::Draw, 1, "clear"}});
    models::CounterTable table(tree);
    const QAbstractItemModelTester tester(&table, fatal);
    table.setTable({{{"Samples", "", "UInt64", "items"}}, {{1, {std::nullopt}}}});
    EXPECT_EQ(table.index(0, models::CounterTable::Call).data().toString(), "clear");
    EXPECT_EQ(table.index(0, models::CounterTable::FirstCounter).data().toString(), "not measured");
}

} // namespace
} // namespace stillframe::client
