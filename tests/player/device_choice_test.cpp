#include "player/device_choice.h"

#include <gmock/gmock.h>

namespace stillframe::player {
namespace {

// In the forms that Mesa's and NVIDIA's drivers give.
const std::vector<std::string> devices{
    "Mesa Intel(R) UHD Graphics 620 (KBL GT2)",
    "AMD Radeon Graphics (radeonsi, renoir, LLVM 19.1.7, DRM 3.61, 6.12.43+deb13-amd64)",
    "AMD Radeon RX 6800 XT (radeonsi, navi21, LLVM 19.1.7, DRM 3.61, 6.12.43+deb13-amd64)",
    "AMD Radeon RX 6800 (radeonsi, navi21, LLVM 19.1.7, DRM 3.61, 6.12.43+deb13-amd64)",
    "NVIDIA GeForce RTX 3080/PCIe/SSE2",
    "llvmpipe (LLVM 19.1.7, 256 bits)",
    "llvmpipe (LLVM 19.1.7, 256 bits)"};

TEST(NearestDevice, IsTheSameOneAfterAnUpdate) {
    EXPECT_EQ(nearestDevice(devices, "AMD Radeon RX 6800 (navi21, LLVM 15.0.6, DRM 3.49, 6.1.0-9)"),
              3);
    EXPECT_EQ(nearestDevice(devices, "AMD Radeon RX 6800 XT (radeonsi, navi21, ACO, DRM 3.64)"), 2);
    EXPECT_EQ(nearestDevice(devices, "AMD RENOIR (DRM 3.40.0, 5.10.0-8-amd64, LLVM 11.0.1)"), 1);
    EXPECT_EQ(nearestDevice(devices, "llvmpipe (LLVM 15.0.6, 128 bits)"), 5);
}

TEST(NearestDevice, IsOfTheSameMakeOrElseTheFirst) {
    EXPECT_EQ(nearestDevice(devices, "NVIDIA H100 80GB HBM3/PCIe/SSE2"), 4);
    EXPECT_EQ(nearestDevice(devices, "Mali-G610 (Panfrost)"), 0);
}

TEST(FindDevice, TakesAnyPartThatOneNameHas) {
    EXPECT_EQ(findDevice(devices, "geforce"), 4);
    EXPECT_EQ(findDevice(devices, "LLVMpipe"), 5);
    EXPECT_THAT([] { findDevice(devices, "6800"); },
                testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr("several devices")));
    EXPECT_THAT([] { findDevice(devices, "Voodoo"); },
                testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr("RTX 3080")));
}

} // namespace
} // namespace stillframe::player
