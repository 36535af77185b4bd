#pragma once

#include <ApplicationServices/ApplicationServices.h>

#include <deque>
#include <mutex>
#include <unordered_map>

#include "common/crypto/digest.h"
#include "common/macos/cf_ref.h"
#include "input-service/elements/element_facts.h"

namespace backseat::macos {

// Gives each AXUIElement a handle, which is random, so that none from an earlier run can name
// another element. The oldest are forgotten, and are then as stale. Thread-safe.
class AxElements {
 public:
  Handle HandleOf(AXUIElementRef borrowed) {
    const std::scoped_lock lock(mutex_);
    const auto [entry, added] = handles_.try_emplace(Element::Retain(borrowed));
    if (!added) return entry->second;
    Handle handle = entry->second = RandomHex(8);
    elements_[handle] = entry->first;
    order_.push_back(handle);
    if (order_.size() > kMostKept) {
      handles_.erase(elements_.extract(order_.front()).mapped());
      order_.pop_front();
    }
    return handle;
  }

  // Null for a handle that is not known.
  CfRef<AXUIElementRef> Find(const Handle& handle) {
    const std::scoped_lock lock(mutex_);
    const auto found = elements_.find(handle);
    return found == elements_.end() ? Element() : found->second;
  }

 private:
  using Element = CfRef<AXUIElementRef>;
  struct Hash {
    size_t operator()(const Element& element) const { return CFHash(element.get()); }
  };
  struct Same {
    bool operator()(const Element& a, const Element& b) const {
      return CFEqual(a.get(), b.get()) != 0;
    }
  };
  static constexpr size_t kMostKept = 100'000;

  std::mutex mutex_;
  std::unordered_map<Element, Handle, Hash, Same> handles_;
  std::unordered_map<Handle, Element> elements_;
  std::deque<Handle> order_;
};

}  // namespace backseat::macos
