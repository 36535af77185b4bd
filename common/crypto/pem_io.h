#pragma once

#include <openssl/bio.h>

#include <memory>
#include <optional>
#include <string>

#include "absl/strings/string_view.h"

// Between strings and OpenSSL's readers and writers.
namespace backseat {

using Bio = std::unique_ptr<BIO, decltype(&BIO_free)>;

// `text` must outlive it.
inline Bio BioReading(absl::string_view text) {
  return {BIO_new_mem_buf(text.empty() ? "" : text.data(), static_cast<int>(text.size())),
          BIO_free};
}

// Keeps OpenSSL from asking at the terminal about an encrypted key.
inline int NoPassphrase(char* /*buffer*/, int /*size*/, int /*writing*/, void* /*data*/) {
  return -1;
}

// What `write` puts into a BIO. Absent unless it returns 1.
template <typename Write>
std::optional<std::string> WrittenToBio(Write write) {
  const Bio bio(BIO_new(BIO_s_mem()), BIO_free);
  if (write(bio.get()) != 1) return std::nullopt;
  char* data = nullptr;
  const auto size = static_cast<size_t>(BIO_get_mem_data(bio.get(), &data));
  return std::string(data, size);
}

}  // namespace backseat
