// Reading the program's memory where it may have passed a bad pointer that the driver never
// followed. Any thread.
#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace stillframe::os {

// Bytes that cannot be read are left as they are. Returns whether all could be.
bool readMemory(const void* address, std::span<std::uint8_t> into);
// Up to the first NUL or unreadable byte.
std::string readString(const char* address);

// Pages found readable are trusted, and read without a system call, until this is called.
void forgetReadablePages();

} // namespace stillframe::os
