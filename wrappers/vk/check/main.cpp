// Vulkan's driver check. It finds the drivers by the loader's rules, and makes a device on each.
#include "base/os/environment.h"
#include "wrappers/check/driver_check.h"
#include "wrappers/check/listings.h"

#include <array>
#include <elf.h>
#include <fstream>
#include <vulkan/vulkan_core.h>

namespace stillframe::check {
namespace {

constexpr const char* filesVariable = "VK_DRIVER_FILES";
constexpr const char* olderFilesVariable = "VK_ICD_FILENAMES";

std::string usualFolders() {
    const std::string home = os::variable("HOME");
    std::string folders = os::variable("VK_ADD_DRIVER_FILES");
    for (const std::string& list :
         {os::variable("XDG_CONFIG_HOME", home + "/.config"),
          os::variable("XDG_CONFIG_DIRS", "/etc/xdg"), std::string("/etc"),
          os::variable("XDG_DATA_HOME", home + "/.local/share"),
          os::variable("XDG_DATA_DIRS", "/usr/local/share:/usr/share")})
        for (const std::string& folder : itemsOf(list))
            folders.append(folders.empty() ? "" : ":").append(folder).append("/vulkan/icd.d");
    return folders;
}

// The drivers for 32-bit programs are listed beside the others, and the loader passes over them.
bool isOfAnotherWordSize(const std::string& library) {
    std::array<char, EI_NIDENT> start{};
    return std::ifstream(library).read(start.data(), start.size()) &&
           std::string_view(start.data(), SELFMAG) == ELFMAG &&
           start[EI_CLASS] != (sizeof(void*) == 8 ? ELFCLASS64 : ELFCLASS32);
}

DriverList listVulkan() {
    DriverList found{os::variable(filesVariable, os::variable(olderFilesVariable, usualFolders()))};
    for (const std::string& place : itemsOf(found.source)) {
        for (const auto& file : place.ends_with(".json")
                                    ? std::vector{std::filesystem::absolute(place)}
                                    : filesIn(place, ".json")) {
            std::string library = libraryInJson(file);
            if (library.find('/') != std::string::npos)
                library = file.parent_path() / library;
            if (!isOfAnotherWordSize(library))
                found.drivers.push_back({file, true, library});
        }
    }
    return found;
}

bool tryDevice(os::Module loader, VkPhysicalDevice gpu) {
    VkPhysicalDeviceProperties properties{};
    LOADED(vkGetPhysicalDeviceProperties)(gpu, &properties);
    enterStage("making a device");
    const float priority = 1;
    const VkDeviceQueueCreateInfo queue{
        VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, 0, 0, 1, &priority};
    const VkDeviceCreateInfo info{VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, nullptr, 0, 1, &queue};
    VkDevice device = VK_NULL_HANDLE;
    if (LOADED(vkCreateDevice)(gpu, &info, nullptr, &device) != VK_SUCCESS)
        return false;
    VkPhysicalDeviceFeatures features{};
    LOADED(vkGetPhysicalDeviceFeatures)(gpu, &features);
    report("Device", properties.deviceName);
    report("Versions", "Vulkan " + std::to_string(VK_API_VERSION_MAJOR(properties.apiVersion)) +
                           '.' + std::to_string(VK_API_VERSION_MINOR(properties.apiVersion)) + '.' +
                           std::to_string(VK_API_VERSION_PATCH(properties.apiVersion)));
    report("Stillframe",
           std::string("can capture, replay and profile") +
               (features.pipelineStatisticsQuery ? ", with pipeline statistics" : ""));
    enterStage("destroying the device");
    LOADED(vkDestroyDevice)(device, nullptr);
    return true;
}

void tryVulkan(const Driver& driver, bool /*thorough*/) {
    for (const char* name : {filesVariable, olderFilesVariable})
        os::setVariable(name, driver.listing);
    os::Module loader = openDriver(driver.library, "vk_icdGetInstanceProcAddr")
                            ? (enterStage("being set up"), openLoader("libvulkan.so.1"))
                            : nullptr;
    if (loader == nullptr)
        return;
    enterStage("making an instance");
    const VkInstanceCreateInfo info{VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO};
    VkInstance instance = VK_NULL_HANDLE;
    std::vector<VkPhysicalDevice> gpus(16);
    auto count = std::uint32_t(gpus.size());
    if (LOADED(vkCreateInstance)(&info, nullptr, &instance) != VK_SUCCESS ||
        (enterStage("listing its devices"),
         LOADED(vkEnumeratePhysicalDevices)(instance, &count, gpus.data()) < 0))
        count = 0;
    bool works = false;
    for (std::uint32_t at = 0; at < count; ++at)
        works |= tryDevice(loader, gpus[at]);
    if (!works)
        report(keys::limit, "loads, but offers no device; its hardware may be absent");
    enterStage("destroying the instance");
    LOADED(vkDestroyInstance)(instance, nullptr);
}

} // namespace
} // namespace stillframe::check

int main(int count, char** arguments) {
    using namespace stillframe::check;
    return run({listVulkan, tryVulkan}, count, arguments);
}
