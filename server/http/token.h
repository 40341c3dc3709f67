// The secret that a client on another machine must show. Made once, then read by any thread.
#pragma once

#include "server/launch/private_folder.h"

namespace stillframe::server::http {

class Token {
public:
    // If no file is named, a random token is made and saved in `folder`.
    Token(const std::string& file, PrivateFolder& folder);

    const std::filesystem::path& file() const { return m_file; }
    // The time that it takes tells nothing about the token.
    bool matches(std::string_view offered) const;
    std::string hiddenIn(std::string text) const;

private:
    std::filesystem::path m_file;
    std::string m_secret;
};

// That many random bytes, in hexadecimal.
std::string randomWord(std::size_t bytes);

} // namespace stillframe::server::http
