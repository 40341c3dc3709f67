#include "server/http/tls.h"

#include "server/http/certificate.h"
#include "server/support/error.h"

#include <array>
#include <boost/asio/ssl/context.hpp>
#include <fmt/ranges.h>
#include <openssl/x509v3.h>

namespace stillframe::server::http {
namespace {

using Digest = std::array<unsigned char, SHA256_DIGEST_LENGTH>;

using Context = boost::asio::ssl::context;

X509* certificateOf(Context& context) {
    return SSL_CTX_get0_certificate(context.native_handle());
}

} // namespace

Tls::Tls(const Access& access) : m_context(std::make_shared<Context>(Context::tls_server)) {
    const bool generated = access.certificate.empty();
    const std::string certificate = generated ? ownCertificate().string() : access.certificate;
    const std::string key = access.key.empty() ? certificate : access.key;
    const auto remedy = [&](const char* usual) {
        return generated ? "Delete that file to have a new one made." : usual;
    };
    context().set_options(Context::no_sslv3 | Context::no_tlsv1 | Context::no_tlsv1_1 |
                          SSL_OP_NO_RENEGOTIATION);
    // OpenSSL would otherwise ask at the terminal, which is the program's.
    context().set_password_callback(
        [](std::size_t /*longest*/, Context::password_purpose) { return std::string(); });
    boost::system::error_code error;
    if (context().use_certificate_chain_file(certificate, error))
        throw Error(Fault::Failed, "cannot use the certificate in {}: {}. {}", certificate,
                    error.message(), remedy("Give --certificate a file in PEM form."));
    if (context().use_private_key_file(key, Context::pem, error) ||
        SSL_CTX_check_private_key(context().native_handle()) != 1)
        throw Error(Fault::Failed, "cannot use the key in {}: {}. {}", key,
                    error ? error.message() : "it is another certificate's",
                    remedy("Give --key the certificate's own key, in PEM form, with no password."));
}

std::string Tls::fingerprint() const {
    Digest digest{};
    X509_digest(certificateOf(context()), EVP_sha256(), digest.data(), nullptr);
    return fmt::format("{:02X}", fmt::join(digest, ":"));
}

std::string Tls::pinnedKey() const {
    Digest digest{};
    ASN1_item_digest(ASN1_ITEM_rptr(X509_PUBKEY), EVP_sha256(),
                     X509_get_X509_PUBKEY(certificateOf(context())), digest.data(), nullptr);
    std::array<unsigned char, 2 * sizeof digest> text{};
    const int size = EVP_EncodeBlock(text.data(), digest.data(), digest.size());
    return "sha256//" + std::string(text.begin(), text.begin() + size);
}

bool Tls::names(const std::string& host) const {
    return X509_check_host(certificateOf(context()), host.data(), host.size(), 0, nullptr) == 1;
}

} // namespace stillframe::server::http
