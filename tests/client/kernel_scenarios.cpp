#include "client/views/widgets/stepped_source.h"
#include "tests/client/scenarios.h"

#include <QComboBox>
#include <QTest>

namespace stillframe::client {
namespace {

using State = models::Session::State;

QString valueOf(User& user, const QString& variable) {
    return user.rows("kernelVariables", 1).value(user.rows("kernelVariables").indexOf(variable));
}

} // namespace

void Scenarios::profileAndDebugAKernel() {
    const PrivateSettings settings;
    User user;
    user.session.launch(
        {{User::program("cl_dispatch"), QFINDTESTDATA("../programs/opencl/polynomial.cl"),
          "polynomial", "64", "16", "floats:64", "floats:4", "local:16", "int:4", "unset:64"},
         {},
         {"OPENCL_VENDOR_PATH="}});
    EVENTUALLY(user.session.state() == State::Ended && user.session.offers("FP/Kernels.xml"));
    QVERIFY(!user.can("pictureAction") && !user.can("profilerAction"));
    user.show("timeline");
    EVENTUALLY(user.rows("timelineCalls", 4).contains("polynomial(64) on queue:1"));
    user.show("kernels");
    user.clickRow("kernels", "polynomial");
    user.click("debugKernel");

    user.clickRow("findings", "Race");
    EVENTUALLY(user.find<QComboBox>("kernelStack").currentText() == "polynomial, line 13");
    user.type("workItem", "(18)");
    QTest::keyClick(&user.find("workItem"), Qt::Key_Return);
    EVENTUALLY(valueOf(user, "gid") == "18");
    EVENTUALLY(user.find<views::SteppedSource>("kernelSource").cursorLine() == 13);
    user.click("toggleBreak");
    user.settle();
    user.click("continue");
    EVENTUALLY(valueOf(user, "power") == "1");
    QVERIFY(user.text("kernelState").contains("break point"));
    QCOMPARE(valueOf(user, "sum"), "<uninitialised>"); // what the missing barrier comes to
    user.click("stepOver");
    EVENTUALLY(user.find<QComboBox>("kernelStack").currentText() == "polynomial, line 12");
}

void Scenarios::browseAKernelsProgramAsItRuns() {
    const PrivateSettings settings;
    User user;
    user.session.launch(
        {{User::program("cl_scenes"), "endless"}, {}, {"OPENCL_VENDOR_PATH="}, 0, "add", 2});
    EVENTUALLY(user.session.frame().isOpen() && user.session.state() == State::Paused);
    EVENTUALLY(valueOf(user, "amount") == "1");
    user.show("objects");
    user.clickRow("objects", "buffer:1");
    user.choose("objectFormat", "int");
    EVENTUALLY(user.rows("rows").value(10) == "12");
    user.command("capture");
    EVENTUALLY(user.rows("kernelVariables").contains("amount"));
    user.show("objects");
    user.click("refreshObjects");
    EVENTUALLY(user.rows("rows").value(10) == "13");
}

} // namespace stillframe::client
