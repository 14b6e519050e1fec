#pragma once

// The workings of base/json.hpp. The templates only say where a type's parts are. All the logic
// is in a few plain classes, so that a described struct costs little to compile.

#include <boost/describe/class.hpp>
#include <boost/describe/enum.hpp>
#include <boost/describe/enumerators.hpp>
#include <boost/describe/members.hpp>
#include <functional>
#include <limits>
#include <map>
#include <optional>
#include <typeinfo>
#include <vector>

#include "base/amounts.hpp"
#include "base/ids.hpp"
#include "base/result.hpp"
#include "base/time.hpp"

namespace boost::json {
class value;
}

namespace tenure {

class Schemas;
class SourceLines;

struct Reading {
  bool defaults = false;         // a member that is left out keeps the struct's default
  bool ignore_unknown = false;   // keys that the struct lacks are passed over
  bool any_amount = false;       // amounts and durations may be negative or unlimited
  bool scalars_as_text = false;  // numbers and booleans may be strings, as in YAML or a URL
  const SourceLines* lines = nullptr;
};

// For records that an earlier release may have written, before a field was added or dropped.
inline constexpr Reading as_stored{.defaults = true, .ignore_unknown = true, .any_amount = true};

namespace codec {

using Value = boost::json::value;

// The part of a document that is being read. Its path is spelled out only for an error.
struct Place {
  const Reading* reading = nullptr;
  const Place* parent = nullptr;
  std::string_view key;
  std::optional<std::size_t> index;

  [[nodiscard]] Place at(std::string_view name) const { return {reading, this, name}; }
  [[nodiscard]] Place at(std::size_t position) const { return {reading, this, {}, position}; }
  [[nodiscard]] std::string path() const;
  [[nodiscard]] std::unexpected<Error> fail(std::string_view cause) const;
  [[nodiscard]] std::unexpected<Error> expected(std::string_view kind, const Value& found) const;
};

// Takes a document piece by piece, so that text is written with no tree in between.
class Sink {
 public:
  enum class Shape : std::uint8_t { list, object };

  virtual ~Sink() = default;
  virtual void value(const Value& whole) = 0;
  virtual void string(std::string_view text) = 0;
  virtual void open(Shape shape) = 0;
  virtual void key(std::string_view name) = 0;  // before each value in an object
  virtual void close(Shape shape) = 0;
};

// Converts one C++ type, to which the `void` pointers point.
class Codec {
 public:
  virtual ~Codec() = default;
  virtual void encode(const void* from, Sink& sink) const = 0;
  virtual Result<> decode(const Value& from, void* into, const Place& place) const = 0;
  virtual Value schema(Schemas& schemas) const = 0;
  [[nodiscard]] virtual bool is_null(const void* /*from*/) const { return false; }
  [[nodiscard]] virtual bool may_be_left_out() const { return false; }
  [[nodiscard]] virtual std::vector<std::string_view> keys() const { return {}; }
};

// Parts are looked up late, so that a type may hold others of its kind.
using Lookup = const Codec& (*)();

// How to reach the number in an integer, an id or an enum.
struct NumberAccess {
  std::int64_t (*get)(const void*);
  void (*set)(void*, std::int64_t);
};

// How to reach the elements of an optional, a vector or a map. Only a map's have keys.
using Visit = std::function<void(std::string_view key, const void* element)>;
struct ContainerAccess {
  Lookup element;
  void (*for_each)(const void*, const Visit&);
  void (*clear)(void*);
  void* (*add)(void*, std::string_view key);
};

struct Member {
  std::string_view name;
  Lookup codec;
  void* (*in)(void* object);
};

class Words {
 public:
  explicit Words(std::initializer_list<std::pair<std::string_view, int>> enumerators);
  [[nodiscard]] std::string_view word(int value) const;
  [[nodiscard]] Result<int> value(std::string_view word) const;
  [[nodiscard]] const std::vector<std::string_view>& all() const { return words_; }

 private:
  std::vector<std::string_view> words_;
  std::vector<int> values_;
};

// Each is called once for a type. What it makes lasts as long as the program.
const Codec& make_integer(NumberAccess access, std::int64_t least, std::uint64_t most);
const Codec& make_enum(const std::type_info& type, const Words& words, NumberAccess access);
const Codec& make_optional(ContainerAccess access);
const Codec& make_list(ContainerAccess access);
const Codec& make_map(ContainerAccess access);
const Codec& make_struct(const std::type_info& type, std::initializer_list<Member> members);

template <class T>
struct For {};

const Codec& make(For<bool> type);
const Codec& make(For<double> type);
const Codec& make(For<std::string> type);
const Codec& make(For<MilliGpu> type);
const Codec& make(For<MilliCpu> type);
const Codec& make(For<Bytes> type);
const Codec& make(For<Duration> type);
const Codec& make(For<Time> type);
const Codec& make(For<Value> type);
const Codec& make(For<std::vector<bool>> type);

template <class T>
const Codec& of() {
  static const Codec& codec = make(For<T>{});
  return codec;
}

template <class T>
concept DescribedEnum = boost::describe::has_describe_enumerators<T>::value;
template <class T>
concept DescribedStruct = boost::describe::has_describe_members<T>::value;

template <DescribedEnum Enum>
const Words& words_of() {
  static const Words words = []<template <class...> class List, class... Each>(List<Each...>) {
    return Words{{Each::name, static_cast<int>(Each::value)}...};
  }(boost::describe::describe_enumerators<Enum>{});
  return words;
}

template <class T>
inline constexpr NumberAccess number_access{
    [](const void* from) { return static_cast<std::int64_t>(*static_cast<const T*>(from)); },
    [](void* into, std::int64_t number) { *static_cast<T*>(into) = static_cast<T>(number); }};

template <std::integral T>
const Codec& make(For<T> /*type*/) {
  return make_integer(number_access<T>, std::numeric_limits<T>::min(),
                      std::numeric_limits<T>::max());
}

// An id's address is also that of its one member.
template <class Kind>
const Codec& make(For<Id<Kind>> /*type*/) {
  return of<decltype(Id<Kind>::value)>();
}

template <DescribedEnum Enum>
const Codec& make(For<Enum> /*type*/) {
  return make_enum(typeid(Enum), words_of<Enum>(), number_access<Enum>);
}

template <class T>
const Codec& make(For<std::optional<T>> /*type*/) {
  using Optional = std::optional<T>;
  return make_optional({of<T>,
                        [](const void* from, const Visit& visit) {
                          if (const auto& held = *static_cast<const Optional*>(from))
                            visit({}, &*held);
                        },
                        [](void* into) { static_cast<Optional*>(into)->reset(); },
                        [](void* into, std::string_view) -> void* {
                          return &static_cast<Optional*>(into)->emplace();
                        }});
}

template <class T>
const Codec& make(For<std::vector<T>> /*type*/) {
  using List = std::vector<T>;
  return make_list({of<T>,
                    [](const void* from, const Visit& visit) {
                      for (const T& element : *static_cast<const List*>(from)) visit({}, &element);
                    },
                    [](void* into) { static_cast<List*>(into)->clear(); },
                    [](void* into, std::string_view) -> void* {
                      return &static_cast<List*>(into)->emplace_back();
                    }});
}

template <class T, class Order>
const Codec& make(For<std::map<std::string, T, Order>> /*type*/) {
  using Map = std::map<std::string, T, Order>;
  return make_map({of<T>,
                   [](const void* from, const Visit& visit) {
                     for (const auto& [key, element] : *static_cast<const Map*>(from))
                       visit(key, &element);
                   },
                   [](void* into) { static_cast<Map*>(into)->clear(); },
                   [](void* into, std::string_view key) -> void* {
                     return &(*static_cast<Map*>(into))[std::string(key)];
                   }});
}

template <class T, class Described>
void* member_in(void* object) {
  return &(static_cast<T*>(object)->*Described::pointer);
}

template <DescribedStruct T>
const Codec& make(For<T> /*type*/) {
  namespace describe = boost::describe;
  return []<template <class...> class List, class... Each>(List<Each...>) -> const Codec& {
    return make_struct(
        typeid(T),
        {Member{Each::name, of<std::remove_cvref_t<decltype(std::declval<T>().*Each::pointer)>>,
                member_in<T, Each>}...});
  }(describe::describe_members < T, describe::mod_public | describe::mod_inherited > {});
}

}  // namespace codec
}  // namespace tenure
