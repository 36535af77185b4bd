#include "wayland-proxy/relay/message.h"

#include <cstdlib>
#include <cstring>

namespace backseat::proxy {
namespace {

constexpr size_t kWord = sizeof(uint32_t);

size_t Padded(size_t length) { return (length + kWord - 1) / kWord * kWord; }

void Append(std::string& bytes, uint32_t word) {
  bytes.append(reinterpret_cast<const char*>(&word), kWord);
}

// `arg` has the length, which for a string counts its closing zero.
bool TakeText(const Parameter& parameter, std::string_view& body, Arg& arg) {
  if (Padded(arg.word) > body.size()) return false;
  arg.text = body.substr(0, arg.word);
  body.remove_prefix(Padded(arg.word));
  if (parameter.kind == 'a') return true;
  if (arg.word == 0) return parameter.nullable;
  if (arg.text.back() != '\0') return false;
  arg.text.resize(arg.text.find('\0'));
  return true;
}

}  // namespace

std::span<const wl_message> MessagesOf(const wl_interface& type, bool requests) {
  return requests ? std::span(type.methods, type.method_count)
                  : std::span(type.events, type.event_count);
}

std::vector<Parameter> ParametersOf(const wl_message& message) {
  std::vector<Parameter> parameters;
  bool nullable = false;
  for (const char letter : std::string_view(message.signature)) {
    if (letter == '?') nullable = true;
    if (letter < 'a') continue;
    parameters.push_back(
        {letter, std::exchange(nullable, false), message.types[parameters.size()]});
  }
  return parameters;
}

uint32_t VersionOf(const wl_message& message) {
  return std::max<uint32_t>(1, std::strtoul(message.signature, nullptr, 10));
}

std::optional<Args> Decode(const wl_message& message, std::string_view body,
                           wayland::Channel& channel) {
  Args args;
  for (const Parameter& parameter : ParametersOf(message)) {
    Arg& arg = args.emplace_back();
    if (parameter.kind == 'h') {
      arg.file = channel.TakeFd();
      if (!arg.file) return std::nullopt;
      continue;
    }
    if (body.size() < kWord) return std::nullopt;
    std::memcpy(&arg.word, body.data(), kWord);
    body.remove_prefix(kWord);
    if ((parameter.kind == 's' || parameter.kind == 'a') && !TakeText(parameter, body, arg)) {
      return std::nullopt;
    }
  }
  return args;
}

void Encode(uint32_t id, uint16_t opcode, const wl_message& message, const Args& args,
            wayland::Channel& channel) {
  std::string bytes(Header::kSize, '\0');
  std::vector<SharedFd> files;
  size_t index = 0;
  for (const Parameter& parameter : ParametersOf(message)) {
    const Arg& arg = args.at(index++);
    if (parameter.kind == 'h') {
      files.push_back(arg.file);
    } else if (parameter.kind == 'a' || (parameter.kind == 's' && arg.word != 0)) {
      const size_t length = arg.text.size() + (parameter.kind == 's' ? 1 : 0);
      Append(bytes, static_cast<uint32_t>(length));
      bytes.append(arg.text).append(Padded(length) - arg.text.size(), '\0');
    } else {
      Append(bytes, arg.word);
    }
  }
  const Header header{id, opcode, static_cast<uint16_t>(bytes.size())};
  std::memcpy(bytes.data(), &header, Header::kSize);
  channel.Queue(bytes, std::move(files));
}

std::string ToArray(const std::vector<uint32_t>& words) {
  std::string array;
  for (const uint32_t word : words) Append(array, word);
  return array;
}

std::vector<uint32_t> FromArray(const std::string& array) {
  std::vector<uint32_t> words(array.size() / kWord);
  std::copy_n(array.data(), words.size() * kWord, reinterpret_cast<char*>(words.data()));
  return words;
}

}  // namespace backseat::proxy
