#include "common/crypto/certificates.h"

#include <arpa/inet.h>
#include <openssl/pem.h>
#include <openssl/x509v3.h>

#include <array>
#include <ctime>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "common/base/status_macros.h"
#include "common/crypto/digest.h"
#include "common/crypto/pem_io.h"

namespace backseat {
namespace {

template <typename T, void (*kFree)(T*)>
struct Freer {
  void operator()(T* owned) const { kFree(owned); }
};
template <typename T, void (*kFree)(T*)>
using Owned = std::unique_ptr<T, Freer<T, kFree>>;
using Certificate = Owned<X509, X509_free>;
using Key = Owned<EVP_PKEY, EVP_PKEY_free>;

constexpr int kAuthorityDays = 3650;
constexpr int kLeafDays = 730;

absl::StatusOr<Certificate> ParseCertificate(absl::string_view pem) {
  Certificate certificate(PEM_read_bio_X509(BioReading(pem).get(), nullptr, NoPassphrase, nullptr));
  if (!certificate) return absl::InvalidArgumentError("holds no certificate in PEM form");
  return certificate;
}

absl::StatusOr<Key> ParseKey(absl::string_view pem) {
  Key key(PEM_read_bio_PrivateKey(BioReading(pem).get(), nullptr, NoPassphrase, nullptr));
  if (!key) return absl::InvalidArgumentError("holds no unencrypted private key in PEM form");
  return key;
}

std::vector<Certificate> ParseCertificates(absl::string_view pem) {
  std::vector<Certificate> all;
  const Bio bio = BioReading(pem);
  while (X509* next = PEM_read_bio_X509(bio.get(), nullptr, NoPassphrase, nullptr)) {
    all.emplace_back(next);
  }
  return all;
}

absl::Status OpenSslFailed() {
  return absl::InternalError("cannot be made by OpenSSL; check its configuration");
}

absl::StatusOr<std::string> OrFailure(std::optional<std::string> written) {
  if (!written) return OpenSslFailed();
  return *std::move(written);
}

std::string TextOf(const ASN1_STRING* text) {
  return {reinterpret_cast<const char*>(ASN1_STRING_get0_data(text)),
          static_cast<size_t>(ASN1_STRING_length(text))};
}

std::string CommonNameOf(const X509* certificate) {
  const X509_NAME* subject = X509_get_subject_name(certificate);
  const int index = X509_NAME_get_index_by_NID(subject, NID_commonName, -1);
  if (index < 0 || X509_NAME_get_index_by_NID(subject, NID_commonName, index) >= 0) return "";
  return TextOf(X509_NAME_ENTRY_get_data(X509_NAME_get_entry(subject, index)));
}

std::vector<std::string> HostsOf(const X509* certificate) {
  const Owned<GENERAL_NAMES, GENERAL_NAMES_free> names(static_cast<GENERAL_NAMES*>(
      X509_get_ext_d2i(certificate, NID_subject_alt_name, nullptr, nullptr)));
  std::vector<std::string> hosts;
  for (int i = 0; i < sk_GENERAL_NAME_num(names.get()); ++i) {
    int type = 0;
    const auto* value = static_cast<const ASN1_STRING*>(
        GENERAL_NAME_get0_value(sk_GENERAL_NAME_value(names.get(), i), &type));
    if (type == GEN_DNS) hosts.push_back(TextOf(value));
    if (type != GEN_IPADD) continue;
    const std::string bytes = TextOf(value);
    std::array<char, INET6_ADDRSTRLEN> text{};
    if ((bytes.size() == sizeof(in_addr) || bytes.size() == sizeof(in6_addr)) &&
        inet_ntop(bytes.size() == sizeof(in_addr) ? AF_INET : AF_INET6, bytes.data(), text.data(),
                  text.size()) != nullptr) {
      hosts.emplace_back(text.data());
    }
  }
  return hosts;
}

bool IsIpAddress(const std::string& host) {
  in6_addr address{};
  return inet_pton(AF_INET, host.c_str(), &address) == 1 ||
         inet_pton(AF_INET6, host.c_str(), &address) == 1;
}

struct Purpose {
  std::string common_name;
  int days;
  // In the syntax of OpenSSL's x509v3_config.
  std::vector<std::pair<int, std::string>> extensions;
};

Purpose LeafPurpose(std::string common_name, const char* usage) {
  return {std::move(common_name),
          kLeafDays,
          {{NID_basic_constraints, "critical,CA:FALSE"},
           {NID_key_usage, "critical,digitalSignature"},
           {NID_ext_key_usage, usage},
           {NID_authority_key_identifier, "keyid"}}};
}

bool Describe(X509* made, const Purpose& purpose, WallTime now) {
  std::time_t start = std::chrono::system_clock::to_time_t(now);
  const Owned<ASN1_INTEGER, ASN1_INTEGER_free> serial(
      s2i_ASN1_INTEGER(nullptr, ("0x" + RandomHex(16)).c_str()));
  const auto* name = reinterpret_cast<const unsigned char*>(purpose.common_name.c_str());
  // It starts a day early, for a peer whose clock is behind.
  const Owned<X509_NAME, X509_NAME_free> subject(X509_NAME_new());
  return subject && serial && X509_set_version(made, X509_VERSION_3) == 1 &&
         X509_set_serialNumber(made, serial.get()) == 1 &&
         X509_time_adj_ex(X509_getm_notBefore(made), -1, 0, &start) != nullptr &&
         X509_time_adj_ex(X509_getm_notAfter(made), purpose.days, 0, &start) != nullptr &&
         X509_NAME_add_entry_by_NID(subject.get(), NID_commonName, MBSTRING_UTF8, name, -1, -1,
                                    0) == 1 &&
         X509_set_subject_name(made, subject.get()) == 1;
}

// Without an authority it signs itself.
absl::StatusOr<std::string> Certify(const KeyPair* authority, const std::string& key_pem,
                                    Purpose purpose, WallTime now) {
  ASSIGN_OR_RETURN(const Key key, ParseKey(key_pem));
  ASSIGN_OR_RETURN(const Key signer, ParseKey(authority != nullptr ? authority->key : key_pem));
  Certificate parent;
  if (authority != nullptr) {
    ASSIGN_OR_RETURN(parent, ParseCertificate(authority->certificate));
  }
  const Certificate made(X509_new());
  X509* issuer = parent ? parent.get() : made.get();
  bool worked = made && Describe(made.get(), purpose, now) &&
                X509_set_issuer_name(made.get(), X509_get_subject_name(issuer)) == 1 &&
                X509_set_pubkey(made.get(), key.get()) == 1;
  X509V3_CTX context{};
  X509V3_set_ctx(&context, issuer, made.get(), nullptr, nullptr, 0);
  purpose.extensions.emplace_back(NID_subject_key_identifier, "hash");
  for (const auto& [kind, value] : purpose.extensions) {
    const Owned<X509_EXTENSION, X509_EXTENSION_free> extension(
        worked ? X509V3_EXT_nconf_nid(nullptr, &context, kind, value.c_str()) : nullptr);
    worked = extension && X509_add_ext(made.get(), extension.get(), -1) == 1;
  }
  if (!worked || X509_sign(made.get(), signer.get(), EVP_sha256()) <= 0) return OpenSslFailed();
  return OrFailure(WrittenToBio([&](BIO* bio) { return PEM_write_bio_X509(bio, made.get()); }));
}

}  // namespace

absl::StatusOr<CertificateFacts> ReadCertificate(absl::string_view certificate) {
  ASSIGN_OR_RETURN(const Certificate parsed, ParseCertificate(certificate));
  const auto der = WrittenToBio([&](BIO* bio) { return i2d_X509_bio(bio, parsed.get()); });
  std::tm expiry{};
  if (!der || ASN1_TIME_to_tm(X509_get0_notAfter(parsed.get()), &expiry) != 1) {
    return absl::InvalidArgumentError("holds a damaged certificate");
  }
  // "Never" is written as the year 9999, which the clock's type cannot hold.
  const std::time_t seconds =
      std::min(timegm(&expiry), std::chrono::system_clock::to_time_t(WallTime::max()) - 1);
  return CertificateFacts{CommonNameOf(parsed.get()), Sha256Hex(*der),
                          std::chrono::system_clock::from_time_t(seconds), HostsOf(parsed.get())};
}

bool CoversHost(absl::string_view certificate, const std::string& host) {
  const absl::StatusOr<Certificate> parsed = ParseCertificate(certificate);
  if (!parsed.ok()) return false;
  if (IsIpAddress(host)) return X509_check_ip_asc(parsed->get(), host.c_str(), 0) == 1;
  return X509_check_host(parsed->get(), host.data(), host.size(), 0, nullptr) == 1;
}

bool ChainsTo(absl::string_view chain, absl::string_view authorities) {
  const std::vector<Certificate> links = ParseCertificates(chain);
  if (links.empty()) return false;
  const Owned<X509_STORE, X509_STORE_free> store(X509_STORE_new());
  for (const Certificate& root : ParseCertificates(authorities)) {
    X509_STORE_add_cert(store.get(), root.get());
  }
  X509_STORE_set_flags(store.get(), X509_V_FLAG_NO_CHECK_TIME | X509_V_FLAG_PARTIAL_CHAIN);
  STACK_OF(X509)* between = sk_X509_new_null();
  const absl::Cleanup free_list = [between] { sk_X509_free(between); };
  for (const Certificate& link : links) sk_X509_push(between, link.get());
  const Owned<X509_STORE_CTX, X509_STORE_CTX_free> context(X509_STORE_CTX_new());
  return X509_STORE_CTX_init(context.get(), store.get(), links.front().get(), between) == 1 &&
         X509_verify_cert(context.get()) == 1;
}

absl::Status CheckKeyPair(const KeyPair& pair) {
  ASSIGN_OR_RETURN(const Certificate certificate, ParseCertificate(pair.certificate));
  ASSIGN_OR_RETURN(const Key key, ParseKey(pair.key));
  if (X509_check_private_key(certificate.get(), key.get()) == 1) return absl::OkStatus();
  return absl::InvalidArgumentError("holds a key that is not the certificate's own");
}

absl::StatusOr<std::string> NewTlsKey() {
  const Key key(EVP_PKEY_Q_keygen(nullptr, nullptr, "EC", "P-256"));
  if (!key) return OpenSslFailed();
  return OrFailure(WrittenToBio([&](BIO* bio) {
    return PEM_write_bio_PrivateKey(bio, key.get(), nullptr, nullptr, 0, nullptr, nullptr);
  }));
}

absl::StatusOr<std::string> CertifyAuthority(const std::string& key, WallTime now) {
  // Names differ, so that a client can trust several desktops' authorities side by side.
  return Certify(nullptr, key,
                 {"Backseat CA " + RandomHex(4),
                  kAuthorityDays,
                  {{NID_basic_constraints, "critical,CA:TRUE,pathlen:0"},
                   {NID_key_usage, "critical,keyCertSign"}}},
                 now);
}

absl::StatusOr<std::string> CertifyServer(const KeyPair& authority, const std::string& key,
                                          const std::vector<std::string>& hosts, WallTime now) {
  Purpose purpose = LeafPurpose("Backseat server", "serverAuth");
  purpose.extensions.emplace_back(NID_subject_alt_name,
                                  absl::StrJoin(hosts, ",", [](std::string* out, const auto& host) {
                                    absl::StrAppend(out, IsIpAddress(host) ? "IP:" : "DNS:", host);
                                  }));
  return Certify(&authority, key, std::move(purpose), now);
}

absl::StatusOr<std::string> CertifyClient(const KeyPair& authority, const std::string& key,
                                          const std::string& caller, WallTime now) {
  return Certify(&authority, key, LeafPurpose(caller, "clientAuth"), now);
}

}  // namespace backseat
