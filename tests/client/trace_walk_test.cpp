#include "client/models/trace_walk.h"

#include "protocol/forms/shader_forms.h"

#include <gtest/gtest.h>

namespace stillframe::client {
namespace {

// main sets a struct, calls f, changes a member, and declares a second `a` in a block.
constexpr const char* traceXml = R"xml(<XML><Trace end="finished"/><Check result="equal"/><Source/>
<Step line="1" depth="0"><Variable name="s" type="S" value="1, (2, 3)" local="1">
  <Variable name="s.x" type="int" value="1"/><Variable name="s.v" type="vec2" value="2, 3"/>
</Variable></Step>
<Step line="2" depth="0"><Variable name="a" type="int" value="7" local="2"/></Step>
<Step line="8" depth="1" caller="1" kind="call"><Variable name="p" type="int" value="6" local="3"/></Step>
<Step line="9" depth="1" caller="1"><Variable name="return" type="int" value="7"/></Step>
<Step line="3" depth="0" forgets="3"><Variable name="s.v" type="vec2" value="4, 5" local="1"/></Step>
<Step line="4" depth="0"><Variable name="a" type="int" value="0" local="4"/></Step>
<Step line="5" depth="0"/>
<Step line="6" depth="0" forgets="4"/></XML>)xml";

models::TraceWalk newWalk() {
    models::TraceWalk walk;
    walk.setTrace(protocol::read<protocol::ShaderTrace>(traceXml));
    return walk;
}

std::string localsAt(int position, int frame = 0) {
    models::TraceWalk walk = newWalk();
    walk.goTo(position);
    QString text;
    for (const connection::Variable& group : walk.variables(frame))
        for (const connection::Variable& one : group.members)
            text += one.name + '=' + one.value + ';';
    return text.toStdString();
}

TEST(TraceWalk, ShowsOnlyWhatHasBeenSetAndIsInScope) {
    EXPECT_EQ(localsAt(0), "");
    EXPECT_EQ(localsAt(2), "p=6;");
    EXPECT_EQ(localsAt(3, 1), "s=1, (2, 3);");
    EXPECT_EQ(localsAt(4), "s=1, (2, 3);a=7;return=7;");
    EXPECT_EQ(localsAt(6), "s=1, (4, 5);a=0;");
    EXPECT_EQ(localsAt(7), "s=1, (4, 5);a=7;");
}

TEST(TraceWalk, StepsOverCallsButNotOverTheirBreakPoints) {
    models::TraceWalk walk = newWalk();
    walk.goTo(1);
    walk.stepOver();
    EXPECT_EQ(walk.position(), 4);
    walk.toggleBreakPoint({0, 9});
    walk.runToBreakPoint(-1);
    EXPECT_EQ(walk.stack(), (std::vector{3, 1}));
    walk.goTo(1);
    walk.stepOver();
    EXPECT_EQ(walk.position(), 3);
    walk.stepOut();
    EXPECT_EQ(walk.position(), 4);
    walk.runToBreakPoint(1);
    EXPECT_EQ(walk.position(), walk.end());
}

} // namespace
} // namespace stillframe::client
