#include "input-service/x11/clipboard/selection_content.h"

#include "common/base/utf8.h"

namespace backseat::x11 {

SelectionContent ContentOf(const Connection& x, const std::string& text) {
  const auto typed = [](xcb_atom_t type, const std::string& bytes) {
    return std::make_shared<const SelectionData>(SelectionData{type, 8, bytes});
  };
  SelectionContent content;
  for (const char* name : kTextTargets) content[x.Atom(name)] = typed(x.Atom(name), text);
  content[x.Atom("TEXT")] = content[x.Atom("UTF8_STRING")];
  std::string latin1;
  for (const char32_t c : DecodeUtf8(text)) latin1 += c <= 0xFF ? static_cast<char>(c) : '?';
  content[XCB_ATOM_STRING] = typed(XCB_ATOM_STRING, latin1);
  return content;
}

std::string TextOf(const SelectionData& data) {
  if (data.type != XCB_ATOM_STRING) return ToValidUtf8(data.bytes);
  std::u32string characters;
  for (const char byte : data.bytes) characters.push_back(static_cast<unsigned char>(byte));
  return EncodeUtf8(characters);
}

}  // namespace backseat::x11
