#include "common/state/journal/journal_record.h"

#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>
#include <array>
#include <optional>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/escaping.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "common/crypto/digest.h"
#include "common/state/journal/journal_dictionary.h"

namespace backseat {
namespace {

// No encoded message begins with a zero byte. The next one is the packing's version.
constexpr absl::string_view kPacked("\0\1", 2);
constexpr std::array kFields = {&ActionRecord::result,       &ActionRecord::observation,
                                &ActionRecord::request_hmac, &ActionRecord::extras_sha256,
                                &ActionRecord::image_sha256, &ActionRecord::tree_sha256};
// Far above any record, so that a damaged one cannot use up the memory.
constexpr size_t kMostBytes = size_t{256} << 20;

// Ids and digests are most of a record, and deflate leaves their hex a third too long. So each run
// of 32 digits goes into a pool as 16 bytes, once, and the text has kEscape and its number.
constexpr size_t kRunDigits = 32;
constexpr size_t kRunBytes = kRunDigits / 2;
constexpr char kEscape = '\xf5';
// In place of a number: kEscape itself.
constexpr size_t kNoRun = 255;

bool BeginsWithRun(absl::string_view text) {
  return text.size() >= kRunDigits && std::ranges::all_of(text.substr(0, kRunDigits), [](char c) {
           return (c >= '0' && c <= '9') || (c >= 'a' && c <= 'f');
         });
}

std::string PoolRuns(absl::string_view text, std::vector<absl::string_view>& pool) {
  std::string rest;
  while (!text.empty()) {
    if (pool.size() < kNoRun && BeginsWithRun(text)) {
      const absl::string_view run = text.substr(0, kRunDigits);
      const size_t number = std::ranges::find(pool, run) - pool.begin();
      if (number == pool.size()) pool.push_back(run);
      rest += {kEscape, static_cast<char>(number)};
      text.remove_prefix(kRunDigits);
    } else {
      rest += text.front();
      if (text.front() == kEscape) rest += static_cast<char>(kNoRun);
      text.remove_prefix(1);
    }
  }
  return rest;
}

std::optional<std::string> RestoreRuns(absl::string_view rest, absl::string_view pool) {
  std::string text;
  for (size_t at = rest.find(kEscape); at != absl::string_view::npos; at = rest.find(kEscape)) {
    if (at + 1 == rest.size()) return std::nullopt;
    const size_t number = static_cast<unsigned char>(rest[at + 1]);
    if (number != kNoRun && number >= pool.size() / kRunBytes) return std::nullopt;
    absl::StrAppend(&text, rest.substr(0, at),
                    number == kNoRun
                        ? std::string(1, kEscape)
                        : absl::BytesToHexString(pool.substr(number * kRunBytes, kRunBytes)));
    rest.remove_prefix(at + 2);
  }
  absl::StrAppend(&text, rest);
  return text;
}

const Bytef* BytesOf(absl::string_view bytes) {
  return reinterpret_cast<const Bytef*>(bytes.data());
}

std::optional<std::string> Deflate(absl::string_view text) {
  z_stream stream{};
  if (deflateInit(&stream, Z_DEFAULT_COMPRESSION) != Z_OK) return std::nullopt;
  const absl::Cleanup end = [&] { deflateEnd(&stream); };
  deflateSetDictionary(&stream, BytesOf(kJournalDictionary), kJournalDictionary.size());
  std::string deflated(deflateBound(&stream, text.size()), '\0');
  stream.next_in = BytesOf(text);
  stream.avail_in = text.size();
  stream.next_out = reinterpret_cast<Bytef*>(deflated.data());
  stream.avail_out = deflated.size();
  if (deflate(&stream, Z_FINISH) != Z_STREAM_END) return std::nullopt;
  deflated.resize(stream.total_out);
  return deflated;
}

std::optional<std::string> Inflate(absl::string_view deflated) {
  z_stream stream{};
  if (inflateInit(&stream) != Z_OK) return std::nullopt;
  const absl::Cleanup end = [&] { inflateEnd(&stream); };
  stream.next_in = BytesOf(deflated);
  stream.avail_in = deflated.size();
  std::string text;
  int code = Z_OK;
  while (code == Z_OK && text.size() < kMostBytes) {
    std::array<char, 8192> piece;
    stream.next_out = reinterpret_cast<Bytef*>(piece.data());
    stream.avail_out = piece.size();
    code = inflate(&stream, Z_NO_FLUSH);
    text.append(piece.data(), piece.size() - stream.avail_out);
    if (code == Z_NEED_DICT) {
      code = inflateSetDictionary(&stream, BytesOf(kJournalDictionary), kJournalDictionary.size());
    }
  }
  return code == Z_STREAM_END ? std::optional(std::move(text)) : std::nullopt;
}

std::optional<ActionRecord> SplitFields(absl::string_view text) {
  ActionRecord record;
  for (const auto field : kFields) {
    size_t size = 0;
    const size_t colon = text.find(':');
    if (colon == absl::string_view::npos || !absl::SimpleAtoi(text.substr(0, colon), &size) ||
        size > text.size() - colon - 1) {
      return std::nullopt;
    }
    record.*field = std::string(text.substr(colon + 1, size));
    text.remove_prefix(colon + 1 + size);
  }
  return record;
}

std::optional<ActionRecord> UnpackBytes(absl::string_view packed) {
  if (packed.empty()) return std::nullopt;
  const size_t pool_bytes = static_cast<unsigned char>(packed.front()) * kRunBytes;
  if (packed.size() <= pool_bytes) return std::nullopt;
  const std::optional<std::string> rest = Inflate(packed.substr(1 + pool_bytes));
  if (!rest) return std::nullopt;
  const std::optional<std::string> text = RestoreRuns(*rest, packed.substr(1, pool_bytes));
  return text ? SplitFields(*text) : std::nullopt;
}

}  // namespace

ActionRecord RecordIn(const Database::Row& row, int first) {
  ActionRecord record;
  for (const auto field : kFields) record.*field = row.Bytes(first++);
  return record;
}

absl::StatusOr<std::string> Pack(const ActionRecord& record) {
  std::string text;
  for (const auto field : kFields)
    absl::StrAppend(&text, (record.*field).size(), ":", record.*field);
  std::vector<absl::string_view> pool;
  const std::optional<std::string> deflated = Deflate(PoolRuns(text, pool));
  if (!deflated) return absl::ResourceExhaustedError("there is no memory to pack a record");
  std::string packed = std::string(kPacked) + static_cast<char>(pool.size());
  for (const absl::string_view run : pool) packed += FromHex(run);
  return packed + *deflated;
}

absl::StatusOr<ActionRecord> Unpack(ActionRecord stored) {
  absl::string_view packed = stored.result;
  if (!absl::ConsumePrefix(&packed, kPacked)) return stored;
  std::optional<ActionRecord> record = UnpackBytes(packed);
  if (record) return *std::move(record);
  return absl::DataLossError("its record is damaged");
}

}  // namespace backseat
