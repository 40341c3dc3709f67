// The real window against a real server and real programs. It needs a display.
#pragma once

#include "tests/client/user.h"

namespace stillframe::client {

class Scenarios : public QObject {
    Q_OBJECT

private slots:
    // In session_scenarios.cpp.
    void launchPauseCaptureAndStep();
    void saveAndReopen();
    void loseTheServer();
    void outliveThePlayerAndTheProgram();
    void runCommandsAndCopyThemAsCurl();
    // In view_scenarios.cpp.
    void reachAPixelsDrawInFourClicks();
    void editAShader();
    void profile();
    void costlyCallsAndFoldedAdvice();
    void findAndMendAPlantedBug();
    void browseResourcesAndCalls();
    void compareTwoCaptures();
    void reduceAndExport();
    // In context_scenarios.cpp.
    void seeWhatADrawUses();
    void followANanToItsSource();
    void mendAFaultedStride();
    void readDataInItsShape();
    void seeALeakAndLoseNoKey();
    // In frame_scenarios.cpp.
    void watchAndCaptureSeveralFrames();
    void catchAFlickerAndAStutter();

    // In shader_scenarios.cpp.
    void stepThroughAShader();
    // In kernel_scenarios.cpp.
    void profileAndDebugAKernel();
    void browseAKernelsProgramAsItRuns();
};

// From the start page to an exact replay.
void launchAndCapture(User& user, const QString& program, const QString& arguments = {});

// Pixels of known_areas, and their colours.
constexpr QPoint inFirstQuad(24, 100);
constexpr QPoint inLastQuad(105, 102);
constexpr QRgb firstQuad = qRgb(255, 0, 0);
constexpr QRgb lastQuad = qRgb(255, 255, 0);

} // namespace stillframe::client
