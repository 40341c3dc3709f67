// Runs one kernel of a file: cl_dispatch FILE KERNEL GLOBAL GROUP KIND:VALUE... Sizes are written
// as 64x8, and a group of 0 leaves it to the driver. README.md lists the kinds.
#include "tests/programs/opencl/harness.h"

#include <fstream>
#include <map>
#include <sstream>

namespace {

using namespace opencl;

std::vector<std::size_t> sizesIn(const std::string& text) {
    std::vector<std::size_t> sizes;
    std::istringstream parts(text);
    for (std::string part; std::getline(parts, part, 'x');)
        sizes.push_back(std::stoul(part));
    return sizes;
}

cl_mem makeBuffer(const Device& device, const std::string& kind, std::size_t count) {
    if (kind == "unset")
        return clCreateBuffer(device.context, 0, count * 4, nullptr, nullptr);
    if (kind != "floats")
        return device.counting(count, kind == "readonly" ? CL_MEM_READ_ONLY : 0);
    std::vector<float> values(count);
    std::iota(values.begin(), values.end(), 0.0F);
    return clCreateBuffer(device.context, CL_MEM_COPY_HOST_PTR, count * 4, values.data(), nullptr);
}

// 8 pixels along each axis, and 2 layers. The kind is the channels' type.
cl_mem makeImage(const Device& device, const std::string& kind, const std::string& shape) {
    const std::map<std::string, cl_channel_type> types{
        {"unorm", CL_UNORM_INT8}, {"signed", CL_SIGNED_INT8}, {"unsigned", CL_UNSIGNED_INT8}};
    const std::map<std::string, cl_image_desc> shapes{
        {"1d", {CL_MEM_OBJECT_IMAGE1D, 8}},
        {"2d", {CL_MEM_OBJECT_IMAGE2D, 8, 8}},
        {"3d", {CL_MEM_OBJECT_IMAGE3D, 8, 8, 8}},
        {"2d_array", {CL_MEM_OBJECT_IMAGE2D_ARRAY, 8, 8, 0, 2}}};
    const cl_image_format format{CL_RGBA, types.at(kind)};
    std::vector<int> pixels(512);
    std::iota(pixels.begin(), pixels.end(), 0);
    return clCreateImage(device.context, CL_MEM_COPY_HOST_PTR, &format, &shapes.at(shape),
                         pixels.data(), nullptr);
}

void setArgument(const Device& device, cl_kernel kernel, cl_uint position, const std::string& kind,
                 const std::string& value) {
    if (kind == "local") {
        CHECK(clSetKernelArg(kernel, position, std::stoul(value), nullptr));
    } else if (kind == "int") {
        const int number = std::stoi(value);
        CHECK(clSetKernelArg(kernel, position, sizeof number, &number));
    } else {
        cl_mem memory = value.find('d') != std::string::npos
                            ? makeImage(device, kind, value)
                            : makeBuffer(device, kind, std::stoul(value));
        CHECK(clSetKernelArg(kernel, position, sizeof(cl_mem), &memory));
    }
}

} // namespace

int main(int count, char** words) {
    std::map<std::string, std::string> settings{
        {"options", ""}, {"times", "1"}, {"offset", "0x0x0"}};
    std::vector<std::pair<std::string, std::string>> arguments;
    for (int at = 5; at < count; ++at) {
        const std::string word = words[at];
        const std::string kind = word.substr(0, word.find(':'));
        (settings.contains(kind) ? settings[kind] : arguments.emplace_back(kind, "").second) =
            word.substr(kind.size() + 1);
    }
    std::ostringstream source;
    source << std::ifstream(words[1]).rdbuf();
    const Device device;
    cl_kernel kernel = device.kernel(source.str(), words[2], settings["options"].c_str());
    for (cl_uint position = 0; position < arguments.size(); ++position)
        setArgument(device, kernel, position, arguments[position].first,
                    arguments[position].second);
    const std::vector<std::size_t> global = sizesIn(words[3]);
    const std::vector<std::size_t> group = sizesIn(words[4]);
    for (int turn = 0; turn < std::stoi(settings["times"]); ++turn)
        CHECK(clEnqueueNDRangeKernel(device.queue, kernel, global.size(),
                                     sizesIn(settings["offset"]).data(), global.data(),
                                     group[0] == 0 ? nullptr : group.data(), 0, nullptr, nullptr));
    CHECK(clFinish(device.queue));
    std::puts("done");
}
