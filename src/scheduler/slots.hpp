#pragma once

#include <vector>

namespace tenure::scheduler {

// A table whose entries keep their positions. A freed entry is blank until it is used again.
template <class T>
class Slots {
 public:
  T& operator[](int slot) { return entries_[slot]; }
  const T& operator[](int slot) const { return entries_[slot]; }
  [[nodiscard]] int size() const { return static_cast<int>(entries_.size()); }
  [[nodiscard]] bool all_free() const { return free_.size() == entries_.size(); }
  [[nodiscard]] auto begin() const { return entries_.begin(); }
  [[nodiscard]] auto end() const { return entries_.end(); }

  int add(T entry) {
    if (free_.empty()) {
      entries_.push_back(std::move(entry));
      return size() - 1;
    }
    const int slot = free_.back();
    free_.pop_back();
    entries_[slot] = std::move(entry);
    return slot;
  }
  void remove(int slot) {
    entries_[slot] = {};
    free_.push_back(slot);
  }

 private:
  std::vector<T> entries_;
  std::vector<int> free_;
};

}  // namespace tenure::scheduler
