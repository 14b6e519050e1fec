#include "base/json_value.hpp"

namespace tenure::codec {
namespace {

class Tree final : public Sink {
 public:
  Value root() && { return std::move(root_); }

  void value(const Value& whole) override { next() = whole; }
  void string(std::string_view text) override { next() = json::string_view(text); }
  void key(std::string_view name) override { key_ = name; }
  void close(Shape /*shape*/) override { open_.pop_back(); }

  void open(Shape shape) override {
    Value& made = next();
    made = shape == Shape::list ? Value(json::array_kind) : Value(json::object_kind);
    open_.push_back(&made);
  }

 private:
  Value& next() {
    if (open_.empty()) return root_;
    Value& parent = *open_.back();
    return parent.is_array() ? parent.get_array().emplace_back(nullptr) : parent.get_object()[key_];
  }

  Value root_;
  std::vector<Value*> open_;  // only the last grows, so none of them moves
  std::string key_;
};

}  // namespace

Value write_tree(const Codec& codec, const void* from) {
  Tree tree;
  codec.encode(from, tree);
  return std::move(tree).root();
}

}  // namespace tenure::codec
