#include "base/os/machine.h"

#include "base/os/posix/checked.h"

#include <array>
#include <climits>
#include <unistd.h>

namespace stillframe::os {

std::string machineName() {
    std::array<char, HOST_NAME_MAX + 1> name{};
    ::gethostname(name.data(), name.size() - 1);
    return name.data();
}

base::Bytes randomBytes(std::size_t count) {
    base::Bytes random(count);
    checked(::getentropy(random.data(), count), "the kernel gives no random numbers");
    return random;
}

} // namespace stillframe::os
