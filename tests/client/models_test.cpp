#include "client/models/counter_table.h"
#include "client/models/mesh_picture.h"
#include "client/models/shader_drafts.h"
#include "protocol/forms/outline_forms.h"

#include <QAbstractItemModelTester>
#include <QDir>
#include <QTemporaryDir>
#include <gmock/gmock.h>

namespace stillframe::client {
namespace {

using namespace models;
using Grouping = CounterTable::Grouping;

constexpr auto fatal = QAbstractItemModelTester::FailureReportingMode::Fatal;

class Frame : public testing::Test {
protected:
    void SetUp() override {
        tree.setDraws({{.call = "clear"},
                       {.call = "first", .parameters = "TRIANGLES"},
                       {.call = "second", .parameters = "LINES"}});
        ASSERT_TRUE(tree.setOutline(protocol::read<protocol::Outline>(
            "<XML><Pass name='Pass 1' draws='1' first='1' last='1'><Draw index='1'/></Pass>"
            "<Group name='=Shadows, &lt;img&gt;' draws='2' first='2' last='3'>"
            "<Draw index='2' program='p'/>"
            "<Group name='Near' draws='1' first='3' last='3'><Draw index='3' "
            "program='p'/></Group></Group></XML>")));
        table.setMeasurements({{time, {"Busy", "", "UInt64", "percentage"}},
                               {{1, {9, 1}}, {2, {100, std::nullopt}}, {3, {20.5, 3}}}});
    }
    QStringList column(int number) const {
        QStringList texts;
        for (int row = 0; row < table.rowCount(); ++row)
            texts << table.index(row, number).data().toString();
        return texts;
    }

    const protocol::Counter time{"Time", "", "Float64", "milliseconds"};
    DrawTree tree;
    CounterTable table{tree};
    QAbstractItemModelTester treeTester{&tree, fatal};
    QAbstractItemModelTester tableTester{&table, fatal};
};

TEST_F(Frame, DrawsNestInTheirGroups) {
    const QModelIndex group = tree.indexOfDraw(3).parent().parent();
    EXPECT_EQ(group, tree.indexOfDraw(2).parent());
    EXPECT_EQ(group.data(drawRole).toInt(), 3);
    EXPECT_TRUE(group.data(Qt::ToolTipRole).toString().contains("&lt;img&gt;"));
    EXPECT_FALSE(tree.indexOfDraw(4).isValid());
}

TEST_F(Frame, AFilterKeepsTheGroupsAroundAMatchAndAllInsideOne) {
    const auto shown = [&] {
        return std::array{tree.indexOfDraw(1).isValid(), tree.indexOfDraw(2).isValid(),
                          tree.indexOfDraw(3).isValid()};
    };
    tree.setFilter(" lines  SECOND ");
    EXPECT_THAT(shown(), testing::ElementsAre(false, false, true));
    EXPECT_EQ(tree.rowCount(), 1);
    tree.setFilter("shadows");
    EXPECT_THAT(shown(), testing::ElementsAre(false, true, true));
}

TEST_F(Frame, AnOutlineOfOtherDrawsIsRefused) {
    EXPECT_FALSE(tree.setOutline(
        protocol::read<protocol::Outline>("<XML><Draw index='1'/><Draw index='2'/></XML>")));
    EXPECT_EQ(tree.rowCount(), 2);
}

TEST_F(Frame, CountersSortAsNumbersAndOwnUpToGaps) {
    table.sort(CounterTable::FirstCounter, Qt::DescendingOrder);
    EXPECT_EQ(column(CounterTable::Name), (QStringList{"first", "second", "clear"}));
    EXPECT_EQ(column(CounterTable::FirstCounter + 1), (QStringList{"not measured", "3", "1"}));
    EXPECT_EQ(table.highest(1, 5).size(), 2);
}

TEST_F(Frame, GroupsAddUpOnlyWhatCanBeAddedAndExportSafely) {
    table.setGrouping(Grouping::Marker);
    QLocale::setDefault(QLocale::German);
    const QByteArray csv = table.csv()();
    QLocale::setDefault(QLocale::c());
    EXPECT_EQ(csv.toStdString(), "Draws,Name,Time,Busy\n"
                                 "1,\"'=Shadows, <img> / Near\",20.500000,\n"
                                 "2,\"'=Shadows, <img>\",120.500000,\n");
    table.setGrouping(Grouping::Program);
    EXPECT_EQ(column(CounterTable::FirstCounter), (QStringList{"9.0000", "120.5000"}));
}

TEST_F(Frame, TimesComeWithTheirSpreadsWhichAddUp) {
    table.setMeasurements(
        {{time},
         {{1, {9}, {{8, 9, 12}}}, {2, {100}, {{90, 100, 101}}}, {3, {20}, {{20, 20, 25}}}}});
    table.setGrouping(Grouping::Program);
    EXPECT_EQ(column(CounterTable::FirstCounter),
              (QStringList{"9.0000 (8.0000–12.0000)", "120.0000 (110.0000–126.0000)"}));
}

TEST(Numbers, MayBeTypedWithAPointOrAComma) {
    EXPECT_EQ(typedNumber(" 0,5 "), 0.5);
    EXPECT_EQ(typedNumber("-1.5e2"), -150);
    EXPECT_EQ(typedNumber("nan"), std::nullopt);
}

TEST(ShaderDrafts, AnEditReturnsWithItsShaderAndSavingOverwritesNothing) {
    ShaderDrafts drafts;
    protocol::TitledStage stage{
        {.id = protocol::StageId::PS, .program = "program:1", .shaders = {{"GLSL", "old"}}}};
    ShaderDrafts::Draft& draft = drafts.of(stage);
    draft.applied << (draft.text = "new\r\n");
    stage.shaders[0].source = "another program's";
    EXPECT_FALSE(drafts.of(stage).isEdited());
    stage.shaders[0].source = "new\n";
    stage.shaders[0].replaced = true;
    EXPECT_EQ(&drafts.of(stage), &draft);

    const QTemporaryDir folder;
    EXPECT_TRUE(drafts.saveAll(folder.filePath("missing")).contains("Cannot write"));
    EXPECT_EQ(drafts.unsavedCount(), 1);
    EXPECT_EQ(drafts.saveAll(folder.path()), "");
    draft.text = "newer";
    EXPECT_EQ(drafts.saveAll(folder.path()), "");
    EXPECT_EQ(drafts.unsavedCount(), 0);
    EXPECT_EQ(QDir(folder.path()).entryList(QDir::Files),
              (QStringList{"program-1-PS-2.txt", "program-1-PS.txt"}));
}

TEST(MeshPicture, TheNearerTriangleHidesTheOtherFromEitherSide) {
    const auto centre = [](const QByteArray& faces, float degrees) {
        // The first faces the eye, and the second leans, and so is darker.
        const auto shape = std::make_shared<connection::Shape>(connection::readShape(
            "v -2 -2 2\nv 2 -2 2\nv 0 2 2\nv -2 -2 -2\nv 2 -2 -2\nv 0 2 1\n" + faces));
        return drawMesh({shape, {QQuaternion::fromEulerAngles(0, degrees, 0)}}, {64, 64}, 1)
            .pixel(32, 32);
    };
    const QRgb facing = centre("f 1 2 3\n", 0);
    const QRgb leaning = centre("f 4 5 6\n", 180);
    EXPECT_NE(facing, leaning);
    EXPECT_EQ(centre("f 1 2 3\nf 4 5 6\n", 0), facing);
    EXPECT_EQ(centre("f 4 5 6\nf 1 2 3\n", 180), leaning);
}

} // namespace

} // namespace stillframe::client
