/* Part modules for Crossfeed, in C11: the ABI, helpers on top of it, and the host's operations.
 * Generated. `UPDATE_DOCS=1 cargo test` writes it anew. */
#ifndef CROSSFEED_H
#define CROSSFEED_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* ---- The ABI ---- */

#define CF_KIND_NIL 0

/**
 * `data.integer` is 0 or 1.
 */
#define CF_KIND_BOOLEAN 1

#define CF_KIND_INTEGER 2

#define CF_KIND_NUMBER 3

/**
 * `data.text` has `length` bytes. Text from the host is also followed by a zero.
 */
#define CF_KIND_TEXT 4

/**
 * `data.items` has `length` values.
 */
#define CF_KIND_LIST 5

/**
 * `data.items` has `length` values: keys and their values in turn.
 */
#define CF_KIND_MAP 6

/**
 * `data.keys` has `length` keys.
 */
#define CF_KIND_CURVE 7

/**
 * `data.id` names something that the host owns, and `length` is its kind.
 */
#define CF_KIND_HANDLE 8

/**
 * What an operation returns when it fails.
 */
#define CF_KIND_FAILED 9

/**
 * A point of a curve. Slopes that are NaN follow from its neighbours.
 */
typedef struct cf_key {
  double x;
  double y;
  double slope_in;
  double slope_out;
} cf_key;

typedef union cf_data {
  int64_t integer;
  double number;
  uint64_t id;
  const char *text;
  const struct cf_value *items;
  const struct cf_key *keys;
} cf_data;

/**
 * Plain data. What it points to is only lent: whoever wants to keep it makes a copy.
 */
typedef struct cf_value {
  uint32_t kind;
  uint32_t length;
  union cf_data data;
} cf_value;

/**
 * A hook that is called on every tick.
 */
typedef void (*cf_tick)(void *instance, struct cf_value part, double dt);

/**
 * A module, as its plugin offers it. The host calls an instance on one thread, and never while
 * another call to that instance is open.
 */
typedef struct cf_class {
  /**
   * The size of this table, in bytes.
   */
  uint32_t size;
  /**
   * With `file`, where it is defined. They may be 0 and nil.
   */
  uint32_t line;
  struct cf_value file;
  struct cf_value name;
  /**
   * A map: `fields`, `events`, `actions` and the rest. A field's `get` and `on_change` are the
   * names of methods.
   */
  struct cf_value description;
  /**
   * The names of the fields and custom data that an instance holds. The host holds any others.
   */
  struct cf_value members;
  /**
   * The names of its methods, with its hooks, events and actions, but without the ticks.
   */
  struct cf_value methods;
  /**
   * The plugin's own, which must last as long as the process.
   */
  const void *context;
  void *(*create)(const void *context);
  /**
   * It cannot reach the host.
   */
  void (*destroy)(const void *context, void *instance);
  /**
   * Replies with the value of a member.
   */
  void (*get)(const void *context, void *instance, struct cf_value name);
  void (*set)(const void *context, void *instance, struct cf_value name, struct cf_value value);
  /**
   * Calls a method with a list of arguments. It may reply with a result.
   */
  void (*call)(const void *context,
               void *instance,
               struct cf_value part,
               struct cf_value name,
               struct cf_value arguments);
  /**
   * `fixed_update`, `on_fixed_update`, `on_update` and `update`; null for those that it lacks.
   */
  cf_tick ticks[4];
} cf_class;

/**
 * What a plugin can ask of the host, on the host's thread, while the host is calling the plugin.
 *
 * The first error of such a call stands until `recover` takes it. Until then every operation
 * fails and does nothing, and if the call returns with it standing, the module is stopped.
 */
typedef struct cf_host {
  /**
   * The size of this table, in bytes.
   */
  uint32_t size;
  /**
   * Adds a module. Only the entry function may call it. The host copies the table and its values.
   */
  void (*define)(const struct cf_class *definition);
  /**
   * The number of an operation, named as `part:request`, `tank.amount` or, to set it,
   * `tank.amount=`. It holds as long as the process. If there is none, that is an error, and 0.
   */
  uint32_t (*lookup)(struct cf_value name);
  /**
   * Performs an operation on a list of arguments, the first of which is its subject. The result
   * lasts until `release`, or until the plugin returns to the host.
   */
  struct cf_value (*call)(uint32_t operation, struct cf_value arguments);
  /**
   * The operation `part:request`, on the id of a part's handle, but quicker. `mode` may be nil.
   */
  struct cf_value (*request)(uint64_t part,
                             struct cf_value resource,
                             double amount,
                             struct cf_value mode);
  /**
   * The value of a curve at `x`.
   */
  double (*evaluate)(struct cf_value curve, double x);
  /**
   * The handle of the module that is being called; nil in the entry function; or, on a thread
   * that the host is not calling, a failure.
   */
  struct cf_value (*this_module)(void);
  /**
   * Gives the result of `get` or of a method, which the host copies at once.
   */
  void (*reply)(struct cf_value result);
  /**
   * Raises an error. `file` may be nil. For an error that stands already, it only gives the place.
   */
  void (*fail)(struct cf_value message, struct cf_value file, uint32_t line);
  /**
   * Takes the error that stands, and returns its message, or nil.
   */
  struct cf_value (*recover)(void);
  /**
   * Frees the results that this call into the plugin has had so far.
   */
  void (*release)(void);
} cf_host;

/* The `length` of each kind of handle. */
#define CF_HANDLE_WORLD 0
#define CF_HANDLE_VESSEL 1
#define CF_HANDLE_PART 2
#define CF_HANDLE_TANK 3
#define CF_HANDLE_MODULE 4
#define CF_HANDLE_PROCESS 5
#define CF_HANDLE_LINK 6
#define CF_HANDLE_NODE 7
#define CF_HANDLE_TIMER 8
#define CF_HANDLE_SUBSCRIPTION 9

/* ---- The plugin ---- */

extern const cf_host *cf_the_host;

#ifdef _WIN32
#define CF_EXPORT __declspec(dllexport)
#else
#define CF_EXPORT __attribute__((visibility("default")))
#endif

/* Begins the plugin's entry function, which calls `cf_define` for each module: `CF_PLUGIN { ... }`. */
#define CF_PLUGIN \
  const cf_host *cf_the_host; \
  static void cf_define_all(void); \
  CF_EXPORT void crossfeed_plugin_v1(const cf_host *host); \
  CF_EXPORT void crossfeed_plugin_v1(const cf_host *host) { cf_the_host = host; cf_define_all(); } \
  static void cf_define_all(void)

/* ---- Making values. They borrow what they are given. ---- */

static inline cf_value cf_nil(void) { return (cf_value){CF_KIND_NIL, 0, {0}}; }
static inline cf_value cf_boolean(bool value) { return (cf_value){CF_KIND_BOOLEAN, 0, {.integer = value}}; }
static inline cf_value cf_integer(int64_t value) { return (cf_value){CF_KIND_INTEGER, 0, {.integer = value}}; }
static inline cf_value cf_number(double value) { return (cf_value){CF_KIND_NUMBER, 0, {.number = value}}; }
static inline cf_value cf_world(void) { return (cf_value){CF_KIND_HANDLE, CF_HANDLE_WORLD, {0}}; }
static inline cf_value cf_same(cf_value value) { return value; }

/* NULL is nil. */
static inline cf_value cf_text(const char *text) {
  return text ? (cf_value){CF_KIND_TEXT, (uint32_t)strlen(text), {.text = text}} : cf_nil();
}

static inline cf_value cf_list(const cf_value *items, size_t count) {
  return (cf_value){CF_KIND_LIST, (uint32_t)count, {.items = items}};
}

/* A list or a map of the items before one whose kind is UINT32_MAX. */
static inline cf_value cf_marked(uint32_t kind, const cf_value *items) {
  uint32_t count = 0;
  while (items[count].kind != UINT32_MAX) count++;
  return (cf_value){kind, count, {.items = items}};
}

/* `true` is an int before C23, so values are written with these. */
#define CF_TRUE cf_boolean(true)
#define CF_FALSE cf_boolean(false)

/* A number, a string, a bool or a value, as a value. */
#define CF_VALUE(x) _Generic((x), cf_value: cf_same, bool: cf_boolean, double: cf_number, \
  float: cf_number, char *: cf_text, const char *: cf_text, default: cf_integer)(x)

/* A list of values, and a map of entries. Each lasts until the end of its block. */
#define CF_ITEMS(...) cf_marked(CF_KIND_LIST, (cf_value[]){__VA_ARGS__, {UINT32_MAX, 0, {0}}})
#define CF_MAP(...) cf_marked(CF_KIND_MAP, (cf_value[]){__VA_ARGS__, {UINT32_MAX, 0, {0}}})
#define CF_ENTRY(key, value) cf_text(key), CF_VALUE(value)

/* ---- Errors and results ---- */

/* Raises an error that points at this line. Return after it. */
#define CF_FAIL(message) cf_the_host->fail(cf_text(message), cf_text(__FILE__), __LINE__)

/* Takes the error that stands, and returns its message, or NULL if there is none. */
static inline const char *cf_recover(void) {
  cf_value message = cf_the_host->recover();
  return message.kind == CF_KIND_TEXT ? message.data.text : NULL;
}

static inline void cf_reply(cf_value result) { cf_the_host->reply(result); }
static inline void cf_release(void) { cf_the_host->release(); }
static inline cf_value cf_this_module(void) { return cf_the_host->this_module(); }

/* ---- Reading values. One of the wrong kind is an error, and reads as 0, false or "". ---- */

/* The result of an operation that failed counts as nil. */
static inline bool cf_is_nil(cf_value value) { return value.kind == CF_KIND_NIL || value.kind == CF_KIND_FAILED; }

static inline bool cf_expect(cf_value value, uint32_t kind, const char *complaint) {
  if (value.kind != kind) cf_the_host->fail(cf_text(complaint), cf_nil(), 0);
  return value.kind == kind;
}

static inline bool cf_as_boolean(cf_value value) {
  return cf_expect(value, CF_KIND_BOOLEAN, "expected a boolean") && value.data.integer;
}

static inline double cf_as_number(cf_value value) {
  if (value.kind == CF_KIND_INTEGER) return (double)value.data.integer;
  return cf_expect(value, CF_KIND_NUMBER, "expected a number") ? value.data.number : 0;
}

static inline int64_t cf_as_integer(cf_value value) {
  double number = value.kind == CF_KIND_NUMBER ? value.data.number : 0.5;
  if (number > -9e18 && number < 9e18 && number == (double)(int64_t)number) return (int64_t)number;
  return cf_expect(value, CF_KIND_INTEGER, "expected a whole number") ? value.data.integer : 0;
}

/* Nil is NULL. */
static inline const char *cf_as_text(cf_value value) {
  if (value.kind == CF_KIND_NIL) return NULL;
  return cf_expect(value, CF_KIND_TEXT, "expected a string") ? value.data.text : "";
}

static inline bool cf_is_text(cf_value value, const char *text) {
  return value.kind == CF_KIND_TEXT && value.length == strlen(text) && !memcmp(value.data.text, text, value.length);
}

/* An item of a list, counted from 0, or nil. */
static inline cf_value cf_item(cf_value list, size_t place) {
  return list.kind == CF_KIND_LIST && place < list.length ? list.data.items[place] : cf_nil();
}

/* The entry of a map, or nil. */
static inline cf_value cf_entry(cf_value map, const char *key) {
  for (uint32_t at = 0; map.kind == CF_KIND_MAP && at + 1 < map.length; at += 2) {
    if (cf_is_text(map.data.items[at], key)) return map.data.items[at + 1];
  }
  return cf_nil();
}

static inline double cf_evaluate(cf_value curve, double x) { return cf_the_host->evaluate(curve, x); }

/* ---- Keeping values ---- */

/* Zeroed, and never NULL. */
static inline void *cf_allocate(size_t bytes) {
  void *block = calloc(bytes + 1, 1);
  if (!block) abort();
  return block;
}

/* How many bytes a value points to, plus one; or 0 if it is no pointer. */
static inline size_t cf_extent(cf_value value) {
  switch (value.kind) {
    case CF_KIND_TEXT: return 1 + (size_t)value.length;
    case CF_KIND_LIST: case CF_KIND_MAP: return 1 + value.length * sizeof(cf_value);
    case CF_KIND_CURVE: return 1 + value.length * sizeof(cf_key);
    default: return 0;
  }
}

static inline uint32_t cf_item_count(cf_value value) {
  return value.kind == CF_KIND_LIST || value.kind == CF_KIND_MAP ? value.length : 0;
}

/* A deep copy, for `cf_free` to free. */
static inline cf_value cf_copy(cf_value value) {
  size_t extent = cf_extent(value);
  if (!extent) return cf_is_nil(value) ? cf_nil() : value;
  cf_value *block = cf_allocate(extent);
  if (extent > 1) memcpy(block, value.data.text, extent - 1);
  for (uint32_t at = 0; at < cf_item_count(value); at++) block[at] = cf_copy(block[at]);
  value.data.items = block;
  return value;
}

static inline void cf_free(cf_value value) {
  for (uint32_t at = 0; at < cf_item_count(value); at++) cf_free(value.data.items[at]);
  if (cf_extent(value)) free((void *)value.data.items);
}

/* Sets a member of the type `cf_value` to a copy of `value`. */
static inline void cf_keep(cf_value *member, cf_value value) {
  cf_value copy = cf_copy(value);
  cf_free(*member);
  *member = copy;
}

/* ---- Modules ---- */

/* A member of a module's struct that the host reads and writes: a field if the description has one
 * of its name, or else custom data. It is a double, an int64_t, a bool or, for all else, a cf_value. */
typedef struct cf_member {
  const char *name;
  uint32_t kind;
  size_t offset;
} cf_member;

#define CF_MEMBER(type, name) {#name, _Generic(((type *)0)->name, double: CF_KIND_NUMBER, \
  int64_t: CF_KIND_INTEGER, bool: CF_KIND_BOOLEAN, cf_value: CF_KIND_NIL), offsetof(type, name)}

/* A hook, an event, an action or any other method. It may `cf_reply`. */
typedef struct cf_method {
  const char *name;
  void (*function)(void *instance, cf_value part, cf_value arguments);
} cf_method;

/* An instance is `size` bytes, at first zero. Each table ends with `{0}`, or is NULL. */
typedef struct cf_definition {
  const char *name;
  size_t size;
  const cf_member *members;
  const cf_method *methods;
  cf_tick fixed_update, on_fixed_update, on_update, update;
} cf_definition;

static inline const cf_member *cf_member_named(const cf_definition *module, cf_value name) {
  const cf_member *member = module->members;
  while (!cf_is_text(name, member->name)) member++;
  return member;
}

static inline void *cf_create_instance(const void *module) {
  return cf_allocate(((const cf_definition *)module)->size);
}

static inline void cf_destroy_instance(const void *module, void *instance) {
  for (const cf_member *member = ((const cf_definition *)module)->members; member && member->name; member++) {
    if (member->kind == CF_KIND_NIL) cf_free(*(cf_value *)((char *)instance + member->offset));
  }
  free(instance);
}

static inline void cf_get_member(const void *module, void *instance, cf_value name) {
  const cf_member *member = cf_member_named(module, name);
  void *place = (char *)instance + member->offset;
  switch (member->kind) {
    case CF_KIND_NUMBER: cf_reply(cf_number(*(double *)place)); break;
    case CF_KIND_INTEGER: cf_reply(cf_integer(*(int64_t *)place)); break;
    case CF_KIND_BOOLEAN: cf_reply(cf_boolean(*(bool *)place)); break;
    default: cf_reply(*(cf_value *)place);
  }
}

static inline void cf_set_member(const void *module, void *instance, cf_value name, cf_value value) {
  const cf_member *member = cf_member_named(module, name);
  void *place = (char *)instance + member->offset;
  if (member->kind == CF_KIND_NIL) {
    cf_keep(place, value);
    return;
  }
  union { double number; int64_t integer; bool boolean; } read = {0};
  if (member->kind == CF_KIND_NUMBER) read.number = cf_as_number(value);
  if (member->kind == CF_KIND_INTEGER) read.integer = cf_as_integer(value);
  if (member->kind == CF_KIND_BOOLEAN) read.boolean = cf_as_boolean(value);
  const char *complaint = cf_recover();
  if (complaint) cf_the_host->fail(cf_text(complaint), cf_nil(), 0);
  else memcpy(place, &read, member->kind == CF_KIND_BOOLEAN ? sizeof(bool) : sizeof read);
}

static inline void cf_call_method(const void *module, void *instance, cf_value part, cf_value name, cf_value arguments) {
  const cf_method *method = ((const cf_definition *)module)->methods;
  while (!cf_is_text(name, method->name)) method++;
  method->function(instance, part, arguments);
}

/* Adds a module, whose definition must be static. The description is a map of what Lua gives
 * `part_module`, with `events` and `actions`, or nil. */
#define cf_define(module, ...) cf_define_at(__FILE__, __LINE__, module, __VA_ARGS__)

static inline void cf_define_at(const char *file, uint32_t line, const cf_definition *module, cf_value description) {
  size_t members = 0, methods = 0;
  while (module->members && module->members[members].name) members++;
  while (module->methods && module->methods[methods].name) methods++;
  cf_value *names = cf_allocate((members + methods) * sizeof(cf_value));
  for (size_t at = 0; at < members; at++) names[at] = cf_text(module->members[at].name);
  for (size_t at = 0; at < methods; at++) names[members + at] = cf_text(module->methods[at].name);
  cf_the_host->define(&(cf_class){
    .size = sizeof(cf_class), .line = line, .file = cf_text(file), .name = cf_text(module->name),
    .description = description, .members = cf_list(names, members), .methods = cf_list(names + members, methods),
    .context = module, .create = cf_create_instance, .destroy = cf_destroy_instance,
    .get = cf_get_member, .set = cf_set_member, .call = cf_call_method,
    .ticks = {module->fixed_update, module->on_fixed_update, module->on_update, module->update},
  });
  free(names);
}

/* ---- What the operations are made of ---- */

static inline cf_value cf_perform(uint32_t *known, const char *name, cf_value arguments) {
  if (!*known) *known = cf_the_host->lookup(cf_text(name));
  return cf_the_host->call(*known, arguments);
}

static inline cf_value cf_request(cf_value part, const char *resource, double amount, const char *mode) {
  static uint32_t known;
  if (part.kind == CF_KIND_HANDLE && part.length == CF_HANDLE_PART) {
    return cf_the_host->request(part.data.id, cf_text(resource), amount, cf_text(mode));
  }
  return cf_perform(&known, "part:request", CF_ITEMS(part, cf_text(resource), cf_number(amount), cf_text(mode)));
}

/* ---- Operations on a world ---- */

/* Seconds since the run began, or as its save counts them. */
static inline double cf_world_time(void) { static uint32_t known; return cf_as_number(cf_perform(&known, "world.time", CF_ITEMS(cf_world()))); }

/* The air's pressure, in atmospheres. */
static inline double cf_world_pressure(void) { static uint32_t known; return cf_as_number(cf_perform(&known, "world.pressure", CF_ITEMS(cf_world()))); }

/* The air's density, relative to sea level. Until it is set, it is 0.92 times the pressure. */
static inline double cf_world_density(void) { static uint32_t known; return cf_as_number(cf_perform(&known, "world.density", CF_ITEMS(cf_world()))); }

/* The speed through the air, as a Mach number. */
static inline double cf_world_mach(void) { static uint32_t known; return cf_as_number(cf_perform(&known, "world.mach", CF_ITEMS(cf_world()))); }

/* Sunlight, as a fraction of that at home. */
static inline double cf_world_sunlight(void) { static uint32_t known; return cf_as_number(cf_perform(&known, "world.sunlight", CF_ITEMS(cf_world()))); }

/* `editor` while that is open, and else `flight`. */
static inline const char *cf_world_scene(void) { static uint32_t known; return cf_as_text(cf_perform(&known, "world.scene", CF_ITEMS(cf_world()))); }

/* Every top-level node of a type in the patched database, in order. */
static inline cf_value cf_world_configs(const char *kind) { static uint32_t known; return cf_perform(&known, "world:configs", CF_ITEMS(cf_world(), cf_text(kind))); }

/* The first of those with this `name`, or nil. */
static inline cf_value cf_world_config(const char *kind, const char *name) { static uint32_t known; return cf_perform(&known, "world:config", CF_ITEMS(cf_world(), cf_text(kind), cf_text(name))); }

/* Makes a curve from a list of keys, each `{x, y}` or `{x, y, in, out}`. It has `evaluate(x)`. */
static inline cf_value cf_world_curve(cf_value keys) { static uint32_t known; return cf_perform(&known, "world:curve", CF_ITEMS(cf_world(), keys)); }

/* The tonnes that one unit of a resource weighs. */
static inline double cf_world_density_of(const char *resource) { static uint32_t known; return cf_as_number(cf_perform(&known, "world:density_of", CF_ITEMS(cf_world(), cf_text(resource)))); }

/* The funds that one unit of a resource costs. */
static inline double cf_world_cost_of(const char *resource) { static uint32_t known; return cf_as_number(cf_perform(&known, "world:cost_of", CF_ITEMS(cf_world(), cf_text(resource)))); }

/* Writes to the log, at the level `debug`, `info`, `warn` or `error`. */
static inline void cf_world_log(const char *level, const char *message) { static uint32_t known; cf_perform(&known, "world:log", CF_ITEMS(cf_world(), cf_text(level), cf_text(message))); }

/* Sends a copy of the data to all that have subscribed, once the outermost hook returns. */
static inline void cf_world_publish(const char *event, cf_value data) { static uint32_t known; cf_perform(&known, "world:publish", CF_ITEMS(cf_world(), cf_text(event), data)); }

/* The vessel that was launched or chosen last, or the one in the editor. */
static inline cf_value cf_world_active_vessel(void) { static uint32_t known; return cf_perform(&known, "world.active_vessel", CF_ITEMS(cf_world())); }

/* Every vessel in flight, loaded or not, oldest first. */
static inline cf_value cf_world_vessels(void) { static uint32_t known; return cf_perform(&known, "world.vessels", CF_ITEMS(cf_world())); }

/* The first vessel of this name. It is an error if there is none. */
static inline cf_value cf_world_vessel(const char *name) { static uint32_t known; return cf_perform(&known, "world:vessel", CF_ITEMS(cf_world(), cf_text(name))); }

/* ---- Operations on a vessel ---- */

/* The name from its file. What a stage drops has ` Debris` added. */
static inline const char *cf_vessel_name(cf_value vessel) { static uint32_t known; return cf_as_text(cf_perform(&known, "vessel.name", CF_ITEMS(vessel))); }

/* Sets `name`. */
static inline void cf_vessel_set_name(cf_value vessel, const char *value) { static uint32_t known; cf_perform(&known, "vessel.name=", CF_ITEMS(vessel, cf_text(value))); }

/* False in the editor, and for the holder of a prefab. */
static inline bool cf_vessel_in_flight(cf_value vessel) { static uint32_t known; return cf_as_boolean(cf_perform(&known, "vessel.in_flight", CF_ITEMS(vessel))); }

/* Whether it is in the editor. */
static inline bool cf_vessel_in_editor(cf_value vessel) { static uint32_t known; return cf_as_boolean(cf_perform(&known, "vessel.in_editor", CF_ITEMS(vessel))); }

/* From 0 to 1. A dropped stage keeps the throttle that it had. */
static inline double cf_vessel_throttle(cf_value vessel) { static uint32_t known; return cf_as_number(cf_perform(&known, "vessel.throttle", CF_ITEMS(vessel))); }

/* Sets `throttle`. */
static inline void cf_vessel_set_throttle(cf_value vessel, double value) { static uint32_t known; cf_perform(&known, "vessel.throttle=", CF_ITEMS(vessel, cf_number(value))); }

/* Tonnes, with all that its tanks hold. */
static inline double cf_vessel_mass(cf_value vessel) { static uint32_t known; return cf_as_number(cf_perform(&known, "vessel.mass", CF_ITEMS(vessel))); }

/* Funds, with all that its tanks hold. */
static inline double cf_vessel_cost(cf_value vessel) { static uint32_t known; return cf_as_number(cf_perform(&known, "vessel.cost", CF_ITEMS(vessel))); }

/* Kilonewtons, of all its engines together. */
static inline double cf_vessel_thrust(cf_value vessel) { static uint32_t known; return cf_as_number(cf_perform(&known, "vessel.thrust", CF_ITEMS(vessel))); }

/* Metres per second, since it became a vessel. */
static inline double cf_vessel_delta_v_spent(cf_value vessel) { static uint32_t known; return cf_as_number(cf_perform(&known, "vessel.delta_v_spent", CF_ITEMS(vessel))); }

/* The stage that fires next, or nil if none is left. */
static inline cf_value cf_vessel_next_stage(cf_value vessel) { static uint32_t known; return cf_perform(&known, "vessel.next_stage", CF_ITEMS(vessel)); }

/* The part that has no parent. Only an empty editor has none. */
static inline cf_value cf_vessel_root(cf_value vessel) { static uint32_t known; return cf_perform(&known, "vessel.root", CF_ITEMS(vessel)); }

/* Its parts, in the order of its file. */
static inline cf_value cf_vessel_parts(cf_value vessel) { static uint32_t known; return cf_perform(&known, "vessel.parts", CF_ITEMS(vessel)); }

/* The part with this id. It is an error if there is none. */
static inline cf_value cf_vessel_part(cf_value vessel, const char *id) { static uint32_t known; return cf_perform(&known, "vessel:part", CF_ITEMS(vessel, cf_text(id))); }

/* The part with this id, or nil. */
static inline cf_value cf_vessel_find_part(cf_value vessel, const char *id) { static uint32_t known; return cf_perform(&known, "vessel:find_part", CF_ITEMS(vessel, cf_text(id))); }

/* What all its tanks of a resource hold, locked ones too. */
static inline double cf_vessel_amount(cf_value vessel, const char *resource) { static uint32_t known; return cf_as_number(cf_perform(&known, "vessel:amount", CF_ITEMS(vessel, cf_text(resource)))); }

/* What all its tanks of a resource can hold. */
static inline double cf_vessel_capacity(cf_value vessel, const char *resource) { static uint32_t known; return cf_as_number(cf_perform(&known, "vessel:capacity", CF_ITEMS(vessel, cf_text(resource)))); }

/* Fires the next stage. From a hook, that happens when the outermost hook returns. */
static inline void cf_vessel_stage(cf_value vessel) { static uint32_t known; cf_perform(&known, "vessel:stage", CF_ITEMS(vessel)); }

/* The stages that have yet to burn, as `stages --json` lists them. Without a pressure, the world's applies. */
static inline cf_value cf_vessel_stages(cf_value vessel, cf_value pressure) { static uint32_t known; return cf_perform(&known, "vessel:stages", CF_ITEMS(vessel, pressure)); }

/* Whether an action group is on. It is `Gear`, `Light`, `RCS`, `SAS`, `Brakes`, `Abort`, or a custom one's number, from 1 to 10. */
static inline bool cf_vessel_group(cf_value vessel, cf_value group) { static uint32_t known; return cf_as_boolean(cf_perform(&known, "vessel:group", CF_ITEMS(vessel, group))); }

/* Turns an action group on or off, and calls its actions. */
static inline void cf_vessel_set_group(cf_value vessel, cf_value group, bool on) { static uint32_t known; cf_perform(&known, "vessel:set_group", CF_ITEMS(vessel, group, cf_boolean(on))); }

/* Presses an action group's key. */
static inline void cf_vessel_toggle_group(cf_value vessel, cf_value group) { static uint32_t known; cf_perform(&known, "vessel:toggle_group", CF_ITEMS(vessel, group)); }

/* `pitch`, `yaw`, `roll`, `x`, `y` and `z`, each from -1 to 1. Setting it changes those that are given. */
static inline cf_value cf_vessel_controls(cf_value vessel) { static uint32_t known; return cf_perform(&known, "vessel.controls", CF_ITEMS(vessel)); }

/* Sets `controls`. */
static inline void cf_vessel_set_controls(cf_value vessel, cf_value value) { static uint32_t known; cf_perform(&known, "vessel.controls=", CF_ITEMS(vessel, value)); }

/* `ORBITING` until it is set, `PRELAUNCH`, `LANDED`, `SPLASHED`, `FLYING`, `SUB_ORBITAL`, `ESCAPING` or `DOCKED`. */
static inline const char *cf_vessel_situation(cf_value vessel) { static uint32_t known; return cf_as_text(cf_perform(&known, "vessel.situation", CF_ITEMS(vessel))); }

/* How many are aboard. */
static inline int64_t cf_vessel_crew(cf_value vessel) { static uint32_t known; return cf_as_integer(cf_perform(&known, "vessel.crew", CF_ITEMS(vessel))); }

/* False while it is unloaded. */
static inline bool cf_vessel_loaded(cf_value vessel) { static uint32_t known; return cf_as_boolean(cf_perform(&known, "vessel.loaded", CF_ITEMS(vessel))); }

/* ---- Operations on a part ---- */

/* Its id in the vessel's file. A prefab's is its name. */
static inline const char *cf_part_id(cf_value part) { static uint32_t known; return cf_as_text(cf_perform(&known, "part.id", CF_ITEMS(part))); }

/* The `name` in its config. */
static inline const char *cf_part_name(cf_value part) { static uint32_t known; return cf_as_text(cf_perform(&known, "part.name", CF_ITEMS(part))); }

/* The `title` in its config, or else its name. */
static inline const char *cf_part_title(cf_value part) { static uint32_t known; return cf_as_text(cf_perform(&known, "part.title", CF_ITEMS(part))); }

/* Its PART node. */
static inline cf_value cf_part_config(cf_value part) { static uint32_t known; return cf_perform(&known, "part.config", CF_ITEMS(part)); }

/* The vessel that it is on now. */
static inline cf_value cf_part_vessel(cf_value part) { static uint32_t known; return cf_perform(&known, "part.vessel", CF_ITEMS(part)); }

/* The part that it hangs on, or nil for the root. */
static inline cf_value cf_part_parent(cf_value part) { static uint32_t known; return cf_perform(&known, "part.parent", CF_ITEMS(part)); }

/* The parts that hang on it. */
static inline cf_value cf_part_children(cf_value part) { static uint32_t known; return cf_perform(&known, "part.children", CF_ITEMS(part)); }

/* The parts on its vessel that symmetry made alike. */
static inline cf_value cf_part_counterparts(cf_value part) { static uint32_t known; return cf_perform(&known, "part.counterparts", CF_ITEMS(part)); }

/* The part at the far end of a duct or a strut, until the two separate. */
static inline cf_value cf_part_target(cf_value part) { static uint32_t known; return cf_perform(&known, "part.target", CF_ITEMS(part)); }

/* The stage in which it is activated, or nil. */
static inline cf_value cf_part_stage(cf_value part) { static uint32_t known; return cf_perform(&known, "part.stage", CF_ITEMS(part)); }

/* Sets `stage`. */
static inline void cf_part_set_stage(cf_value part, cf_value value) { static uint32_t known; cf_perform(&known, "part.stage=", CF_ITEMS(part, value)); }

/* Whether its stage has fired, or `activate` was called. */
static inline bool cf_part_activated(cf_value part) { static uint32_t known; return cf_as_boolean(cf_perform(&known, "part.activated", CF_ITEMS(part))); }

/* Its flow priority, with the offset. */
static inline int64_t cf_part_priority(cf_value part) { static uint32_t known; return cf_as_integer(cf_perform(&known, "part.priority", CF_ITEMS(part))); }

/* The player's addition to its priority. */
static inline int64_t cf_part_priority_offset(cf_value part) { static uint32_t known; return cf_as_integer(cf_perform(&known, "part.priority_offset", CF_ITEMS(part))); }

/* Sets `priority_offset`. */
static inline void cf_part_set_priority_offset(cf_value part, int64_t value) { static uint32_t known; cf_perform(&known, "part.priority_offset=", CF_ITEMS(part, cf_integer(value))); }

/* Whether fuel crosses its joints. */
static inline bool cf_part_crossfeed(cf_value part) { static uint32_t known; return cf_as_boolean(cf_perform(&known, "part.crossfeed", CF_ITEMS(part))); }

/* Sets `crossfeed`. */
static inline void cf_part_set_crossfeed(cf_value part, bool value) { static uint32_t known; cf_perform(&known, "part.crossfeed=", CF_ITEMS(part, cf_boolean(value))); }

/* Tonnes, with modifiers and all that its tanks hold. */
static inline double cf_part_mass(cf_value part) { static uint32_t known; return cf_as_number(cf_perform(&known, "part.mass", CF_ITEMS(part))); }

/* The `mass` in its config. */
static inline double cf_part_base_mass(cf_value part) { static uint32_t known; return cf_as_number(cf_perform(&known, "part.base_mass", CF_ITEMS(part))); }

/* Funds, with modifiers and all that its tanks hold. */
static inline double cf_part_cost(cf_value part) { static uint32_t known; return cf_as_number(cf_perform(&known, "part.cost", CF_ITEMS(part))); }

/* Its own tanks. */
static inline cf_value cf_part_tanks(cf_value part) { static uint32_t known; return cf_perform(&known, "part.tanks", CF_ITEMS(part)); }

/* Its own tank of a resource, or nil. */
static inline cf_value cf_part_tank(cf_value part, const char *resource) { static uint32_t known; return cf_perform(&known, "part:tank", CF_ITEMS(part, cf_text(resource))); }

/* Takes (positive) or gives (negative), and returns what moved, with the same sign. Without a flow mode, the resource's own applies. */
static inline double cf_part_request(cf_value part, const char *resource, double amount, const char *mode) { return cf_as_number(cf_request(part, resource, amount, mode)); }

/* Hands the host a standing recipe. See [Processes](flow.md#processes). */
static inline cf_value cf_part_process(cf_value part, cf_value recipe) { static uint32_t known; return cf_perform(&known, "part:process", CF_ITEMS(part, recipe)); }

/* Lets `target` reach whatever this part reaches, as a fuel duct does. The link ends when the two separate. */
static inline cf_value cf_part_link(cf_value part, cf_value target) { static uint32_t known; return cf_perform(&known, "part:link", CF_ITEMS(part, target)); }

/* Its first module of this name, `moduleID` or `engineID`, or that extends a module of this name, or nil. One that has stopped is chosen last. */
static inline cf_value cf_part_module(cf_value part, const char *name) { static uint32_t known; return cf_perform(&known, "part:module", CF_ITEMS(part, cf_text(name))); }

/* All that `module` would choose from, in config order. With no name, all but the inert. */
static inline cf_value cf_part_modules(cf_value part, const char *name) { static uint32_t known; return cf_perform(&known, "part:modules", CF_ITEMS(part, cf_text(name))); }

/* Does to it what its stage would. */
static inline void cf_part_activate(cf_value part) { static uint32_t known; cf_perform(&known, "part:activate", CF_ITEMS(part)); }

/* Cuts the joint at a node, or with no node all its joints. `srf` is its own surface joint. */
static inline void cf_part_separate(cf_value part, const char *node) { static uint32_t known; cf_perform(&known, "part:separate", CF_ITEMS(part, cf_text(node))); }

/* Declares that activating the part does what `separate` does. Priorities follow from this. */
static inline void cf_part_separate_on_stage(cf_value part, const char *node) { static uint32_t known; cf_perform(&known, "part:separate_on_stage", CF_ITEMS(part, cf_text(node))); }

/* Sets the tonnes that the calling module adds to its part. */
static inline void cf_part_set_mass_modifier(cf_value part, double tonnes) { static uint32_t known; cf_perform(&known, "part:set_mass_modifier", CF_ITEMS(part, cf_number(tonnes))); }

/* Declares that the calling module sets its mass modifier to 0 when the part is activated, so that `stages` can follow. */
static inline void cf_part_shed_on_stage(cf_value part) { static uint32_t known; cf_perform(&known, "part:shed_on_stage", CF_ITEMS(part)); }

/* Sets the funds that the calling module adds to its part. */
static inline void cf_part_set_cost_modifier(cf_value part, double funds) { static uint32_t known; cf_perform(&known, "part:set_cost_modifier", CF_ITEMS(part, cf_number(funds))); }

/* Gives it a tank, empty unless an amount is given. One that it has of that resource is replaced. */
static inline cf_value cf_part_add_tank(cf_value part, const char *resource, double capacity, cf_value amount) { static uint32_t known; return cf_perform(&known, "part:add_tank", CF_ITEMS(part, cf_text(resource), cf_number(capacity), amount)); }

/* What a request could take. */
static inline double cf_part_reachable(cf_value part, const char *resource, const char *mode) { static uint32_t known; return cf_as_number(cf_perform(&known, "part:reachable", CF_ITEMS(part, cf_text(resource), cf_text(mode)))); }

/* What a request could give. */
static inline double cf_part_room(cf_value part, const char *resource, const char *mode) { static uint32_t known; return cf_as_number(cf_perform(&known, "part:room", CF_ITEMS(part, cf_text(resource), cf_text(mode)))); }

/* Takes `inputs` and gives `outputs`, in units, all or nothing, and says which. Entries are as in a process, with `amount` for `rate`. The room must be there beforehand. */
static inline bool cf_part_convert(cf_value part, cf_value recipe) { static uint32_t known; return cf_as_boolean(cf_perform(&known, "part:convert", CF_ITEMS(part, recipe))); }

/* The `CrewCapacity` in its config. */
static inline int64_t cf_part_crew_capacity(cf_value part) { static uint32_t known; return cf_as_integer(cf_perform(&known, "part.crew_capacity", CF_ITEMS(part))); }

/* How many are in it. Unless its file says otherwise, every seat is taken. */
static inline int64_t cf_part_crew(cf_value part) { static uint32_t known; return cf_as_integer(cf_perform(&known, "part.crew", CF_ITEMS(part))); }

/* Sets `crew`. */
static inline void cf_part_set_crew(cf_value part, int64_t value) { static uint32_t known; cf_perform(&known, "part.crew=", CF_ITEMS(part, cf_integer(value))); }

/* Joins it to a part of another vessel. The active vessel lives on, or else its own. */
static inline void cf_part_dock(cf_value part, cf_value other) { static uint32_t known; cf_perform(&known, "part:dock", CF_ITEMS(part, other)); }

/* The part that it is docked to, or nil. */
static inline cf_value cf_part_docked_to(cf_value part) { static uint32_t known; return cf_perform(&known, "part.docked_to", CF_ITEMS(part)); }

/* Cuts the joint that `dock` made. What leaves has the name and the root that it came with. */
static inline void cf_part_undock(cf_value part) { static uint32_t known; cf_perform(&known, "part:undock", CF_ITEMS(part)); }

/* Destroys it, with what it holds. What hung on it becomes debris. */
static inline void cf_part_explode(cf_value part) { static uint32_t known; cf_perform(&known, "part:explode", CF_ITEMS(part)); }

/* How many of it and its counterparts hang on its parent. */
static inline int64_t cf_part_symmetry(cf_value part) { static uint32_t known; return cf_as_integer(cf_perform(&known, "part.symmetry", CF_ITEMS(part))); }

/* ---- Operations on a tank ---- */

/* The name of what it holds. */
static inline const char *cf_tank_resource(cf_value tank) { static uint32_t known; return cf_as_text(cf_perform(&known, "tank.resource", CF_ITEMS(tank))); }

/* The part that it is in. */
static inline cf_value cf_tank_part(cf_value tank) { static uint32_t known; return cf_perform(&known, "tank.part", CF_ITEMS(tank)); }

/* Units. What is set is held between 0 and the capacity, and no lock prevents it. */
static inline double cf_tank_amount(cf_value tank) { static uint32_t known; return cf_as_number(cf_perform(&known, "tank.amount", CF_ITEMS(tank))); }

/* Sets `amount`. */
static inline void cf_tank_set_amount(cf_value tank, double amount) { static uint32_t known; cf_perform(&known, "tank.amount=", CF_ITEMS(tank, cf_number(amount))); }

/* Units. What no longer fits is lost. */
static inline double cf_tank_capacity(cf_value tank) { static uint32_t known; return cf_as_number(cf_perform(&known, "tank.capacity", CF_ITEMS(tank))); }

/* Sets `capacity`. */
static inline void cf_tank_set_capacity(cf_value tank, double capacity) { static uint32_t known; cf_perform(&known, "tank.capacity=", CF_ITEMS(tank, cf_number(capacity))); }

/* A locked tank is out of reach in every flow mode. */
static inline bool cf_tank_locked(cf_value tank) { static uint32_t known; return cf_as_boolean(cf_perform(&known, "tank.locked", CF_ITEMS(tank))); }

/* Sets `locked`. */
static inline void cf_tank_set_locked(cf_value tank, bool locked) { static uint32_t known; cf_perform(&known, "tank.locked=", CF_ITEMS(tank, cf_boolean(locked))); }

/* `Both`, `In` for pushes only, `Out` for pulls only, or `None`. */
static inline const char *cf_tank_direction(cf_value tank) { static uint32_t known; return cf_as_text(cf_perform(&known, "tank.direction", CF_ITEMS(tank))); }

/* Sets `direction`. */
static inline void cf_tank_set_direction(cf_value tank, const char *name) { static uint32_t known; cf_perform(&known, "tank.direction=", CF_ITEMS(tank, cf_text(name))); }

/* Takes it off its part, with what it holds. */
static inline void cf_tank_remove(cf_value tank) { static uint32_t known; cf_perform(&known, "tank:remove", CF_ITEMS(tank)); }

/* Moves up to so many units, or all that fit, to a tank on the same vessel, whatever the flow mode. Returns what moved, which is nothing if either is locked. */
static inline double cf_tank_transfer(cf_value tank, cf_value to, cf_value amount) { static uint32_t known; return cf_as_number(cf_perform(&known, "tank:transfer", CF_ITEMS(tank, to, amount))); }

/* ---- Operations on a module ---- */

/* The name in its MODULE node. */
static inline const char *cf_module_name(cf_value module) { static uint32_t known; return cf_as_text(cf_perform(&known, "module.name", CF_ITEMS(module))); }

/* The part that it is on. */
static inline cf_value cf_module_part(cf_value module) { static uint32_t known; return cf_perform(&known, "module.part", CF_ITEMS(module)); }

/* The vessel that it is on. */
static inline cf_value cf_module_vessel(cf_value module) { static uint32_t known; return cf_perform(&known, "module.vessel", CF_ITEMS(module)); }

/* `running`, or `faulted` once it has stopped. */
static inline const char *cf_module_run_status(cf_value module) { static uint32_t known; return cf_as_text(cf_perform(&known, "module.run_status", CF_ITEMS(module))); }

/* While false, it gets no ticks, ignores its stage, and its processes rest. */
static inline bool cf_module_isEnabled(cf_value module) { static uint32_t known; return cf_as_boolean(cf_perform(&known, "module.isEnabled", CF_ITEMS(module))); }

/* Sets `isEnabled`. */
static inline void cf_module_set_isEnabled(cf_value module, bool value) { static uint32_t known; cf_perform(&known, "module.isEnabled=", CF_ITEMS(module, cf_boolean(value))); }

/* While false, it ignores its stage. */
static inline bool cf_module_stagingEnabled(cf_value module) { static uint32_t known; return cf_as_boolean(cf_perform(&known, "module.stagingEnabled", CF_ITEMS(module))); }

/* Sets `stagingEnabled`. */
static inline void cf_module_set_stagingEnabled(cf_value module, bool value) { static uint32_t known; cf_perform(&known, "module.stagingEnabled=", CF_ITEMS(module, cf_boolean(value))); }

/* Its MODULE node. */
static inline cf_value cf_module_config_node(cf_value module) { static uint32_t known; return cf_perform(&known, "module.config_node", CF_ITEMS(module)); }

/* The text that its `get_info` returned, or nil. */
static inline const char *cf_module_info_text(cf_value module) { static uint32_t known; return cf_as_text(cf_perform(&known, "module.info_text", CF_ITEMS(module))); }

/* The same module on each of its part's counterparts. */
static inline cf_value cf_module_counterparts(cf_value module) { static uint32_t known; return cf_perform(&known, "module.counterparts", CF_ITEMS(module)); }

/* A copy of a field or of custom data. Lua writes `module.key`. */
static inline cf_value cf_module_get_field(cf_value module, const char *key) { static uint32_t known; return cf_perform(&known, "module:get_field", CF_ITEMS(module, cf_text(key))); }

/* Sets a field, checked against its type and range, or custom data. Lua writes `module.key = value`. */
static inline void cf_module_set_field(cf_value module, const char *key, cf_value value) { static uint32_t known; cf_perform(&known, "module:set_field", CF_ITEMS(module, cf_text(key), value)); }

/* Whether it has a method or an event of this name. */
static inline bool cf_module_has_method(cf_value module, const char *name) { static uint32_t known; return cf_as_boolean(cf_perform(&known, "module:has_method", CF_ITEMS(module, cf_text(name)))); }

/* Calls a method or an event with a list of arguments, and returns its first result. If the module has stopped, or stops now, that is nil. Lua writes `module:name(...)`. */
static inline cf_value cf_module_call_method(cf_value module, const char *name, cf_value arguments) { static uint32_t known; return cf_perform(&known, "module:call_method", CF_ITEMS(module, cf_text(name), arguments)); }

/* Sets a tweakable as a player would: only if it is shown, to the nearest step, and on counterparts too. */
static inline void cf_module_tweak(cf_value module, const char *field, cf_value value) { static uint32_t known; cf_perform(&known, "module:tweak", CF_ITEMS(module, cf_text(field), value)); }

/* Calls an event as a player would: only if it is shown. */
static inline void cf_module_press(cf_value module, const char *event) { static uint32_t known; cf_perform(&known, "module:press", CF_ITEMS(module, cf_text(event))); }

/* By name, each field, event and action as a player sees it now: `kind`, `label` and `visible`, and for a field `type`, `tweakable`, `min`, `max`, `step`, `choices` and `units`. */
static inline cf_value cf_module_get_ui(cf_value module) { static uint32_t known; return cf_perform(&known, "module:get_ui", CF_ITEMS(module)); }

/* Changes any of `label`, `visible`, `min`, `max`, `step` and `choices` for a field, or the first two for an event. */
static inline void cf_module_set_ui(cf_value module, const char *name, cf_value changes) { static uint32_t known; cf_perform(&known, "module:set_ui", CF_ITEMS(module, cf_text(name), changes)); }

/* The groups that one of its actions is in. */
static inline cf_value cf_module_get_groups(cf_value module, const char *action) { static uint32_t known; return cf_perform(&known, "module:get_groups", CF_ITEMS(module, cf_text(action))); }

/* Puts one of its actions in a group, or a list of them, and in no other. */
static inline void cf_module_set_groups(cf_value module, const char *action, cf_value groups) { static uint32_t known; cf_perform(&known, "module:set_groups", CF_ITEMS(module, cf_text(action), groups)); }

/* Calls one of its own methods, or in Lua a function, so many seconds from now, with the timer. */
static inline cf_value cf_module_after(cf_value module, double seconds, const char *method) { static uint32_t known; return cf_perform(&known, "module:after", CF_ITEMS(module, cf_number(seconds), cf_text(method))); }

/* As `after`, again and again. The period is at least 0.001 s. */
static inline cf_value cf_module_every(cf_value module, double seconds, const char *method) { static uint32_t known; return cf_perform(&known, "module:every", CF_ITEMS(module, cf_number(seconds), cf_text(method))); }

/* Calls one of its own methods, or in Lua a function, with the data of each event of this name. See [Events](modules.md#events-and-messages). */
static inline cf_value cf_module_subscribe(cf_value module, const char *event, const char *method) { static uint32_t known; return cf_perform(&known, "module:subscribe", CF_ITEMS(module, cf_text(event), cf_text(method))); }

/* ---- Operations on a process ---- */

/* The part that it draws and delivers from. */
static inline cf_value cf_process_part(cf_value process) { static uint32_t known; return cf_perform(&known, "process.part", CF_ITEMS(process)); }

/* Scales all its rates and its thrust. It may exceed 1. */
static inline double cf_process_level(cf_value process) { static uint32_t known; return cf_as_number(cf_perform(&known, "process.level", CF_ITEMS(process))); }

/* Sets `level`. */
static inline void cf_process_set_level(cf_value process, double value) { static uint32_t known; cf_perform(&known, "process.level=", CF_ITEMS(process, cf_number(value))); }

/* Whether it is switched on. */
static inline bool cf_process_running(cf_value process) { static uint32_t known; return cf_as_boolean(cf_perform(&known, "process.running", CF_ITEMS(process))); }

/* Sets `running`. */
static inline void cf_process_set_running(cf_value process, bool value) { static uint32_t known; cf_perform(&known, "process.running=", CF_ITEMS(process, cf_boolean(value))); }

/* Its response to the throttle, as in the recipe. */
static inline cf_value cf_process_throttle(cf_value process) { static uint32_t known; return cf_perform(&known, "process.throttle", CF_ITEMS(process)); }

/* Sets `throttle`. */
static inline void cf_process_set_throttle(cf_value process, cf_value value) { static uint32_t known; cf_perform(&known, "process.throttle=", CF_ITEMS(process, value)); }

/* What the throttle scales its level by now, which with a `lag` takes time to follow. */
static inline double cf_process_response(cf_value process) { static uint32_t known; return cf_as_number(cf_perform(&known, "process.response", CF_ITEMS(process))); }

/* The fraction of its level that the supply allows. It is 0 while the process rests. */
static inline double cf_process_achieved(cf_value process) { static uint32_t known; return cf_as_number(cf_perform(&known, "process.achieved", CF_ITEMS(process))); }

/* Whether it has fallen below `min_achieved`, or lacks the air that it breathes. */
static inline bool cf_process_stalled(cf_value process) { static uint32_t known; return cf_as_boolean(cf_perform(&known, "process.stalled", CF_ITEMS(process))); }

/* The multiple of its rates at which it really runs, with the throttle, its curves and the supply. */
static inline double cf_process_pace(cf_value process) { static uint32_t known; return cf_as_number(cf_perform(&known, "process.pace", CF_ITEMS(process))); }

/* The process that its module turns to when this one flames out. Setting it changes nothing in flight: it lets `stages` follow. */
static inline cf_value cf_process_fallback(cf_value process) { static uint32_t known; return cf_perform(&known, "process.fallback", CF_ITEMS(process)); }

/* Sets `fallback`. */
static inline void cf_process_set_fallback(cf_value process, cf_value value) { static uint32_t known; cf_perform(&known, "process.fallback=", CF_ITEMS(process, value)); }

/* The kilonewtons that it gives now. */
static inline double cf_process_thrust(cf_value process) { static uint32_t known; return cf_as_number(cf_perform(&known, "process.thrust", CF_ITEMS(process))); }

/* The rate of each input, by resource. Setting it takes what a recipe does. */
static inline cf_value cf_process_inputs(cf_value process) { static uint32_t known; return cf_perform(&known, "process.inputs", CF_ITEMS(process)); }

/* Sets `inputs`. */
static inline void cf_process_set_inputs(cf_value process, cf_value value) { static uint32_t known; cf_perform(&known, "process.inputs=", CF_ITEMS(process, value)); }

/* The rate of each output, by resource. Setting it takes what a recipe does. */
static inline cf_value cf_process_outputs(cf_value process) { static uint32_t known; return cf_perform(&known, "process.outputs", CF_ITEMS(process)); }

/* Sets `outputs`. */
static inline void cf_process_set_outputs(cf_value process, cf_value value) { static uint32_t known; cf_perform(&known, "process.outputs=", CF_ITEMS(process, value)); }

/* Sets the rate of one input. Lua also writes `process.inputs.Ore = rate`. */
static inline void cf_process_set_input(cf_value process, const char *resource, double rate) { static uint32_t known; cf_perform(&known, "process:set_input", CF_ITEMS(process, cf_text(resource), cf_number(rate))); }

/* Sets the rate of one output. Lua also writes `process.outputs.Ore = rate`. */
static inline void cf_process_set_output(cf_value process, const char *resource, double rate) { static uint32_t known; cf_perform(&known, "process:set_output", CF_ITEMS(process, cf_text(resource), cf_number(rate))); }

/* Ends it for good. */
static inline void cf_process_remove(cf_value process) { static uint32_t known; cf_perform(&known, "process:remove", CF_ITEMS(process)); }

/* ---- Operations on a link ---- */

/* False once it has been removed, or its parts have separated. */
static inline bool cf_link_exists(cf_value link) { static uint32_t known; return cf_as_boolean(cf_perform(&known, "link.exists", CF_ITEMS(link))); }

/* Ends it for good. */
static inline void cf_link_remove(cf_value link) { static uint32_t known; cf_perform(&known, "link:remove", CF_ITEMS(link)); }

/* ---- Operations on a node ---- */

/* Its type, such as `MODULE`. */
static inline const char *cf_node_kind(cf_value node) { static uint32_t known; return cf_as_text(cf_perform(&known, "node.kind", CF_ITEMS(node))); }

/* The keys of its values, in order, with repeats. */
static inline cf_value cf_node_keys(cf_value node) { static uint32_t known; return cf_perform(&known, "node.keys", CF_ITEMS(node)); }

/* The first value of a key, or nil. */
static inline const char *cf_node_value(cf_value node, const char *key) { static uint32_t known; return cf_as_text(cf_perform(&known, "node:value", CF_ITEMS(node, cf_text(key)))); }

/* The first value of a key as a number, or nil. Any other text is an error. */
static inline cf_value cf_node_number(cf_value node, const char *key) { static uint32_t known; return cf_perform(&known, "node:number", CF_ITEMS(node, cf_text(key))); }

/* The first value of a key as numbers divided by commas or spaces, or nil. */
static inline cf_value cf_node_numbers(cf_value node, const char *key) { static uint32_t known; return cf_perform(&known, "node:numbers", CF_ITEMS(node, cf_text(key))); }

/* The first value of a key as a boolean, or nil. Any other text is an error. */
static inline cf_value cf_node_boolean(cf_value node, const char *key) { static uint32_t known; return cf_perform(&known, "node:boolean", CF_ITEMS(node, cf_text(key))); }

/* Every value of a key, or with no key all its values, in order. */
static inline cf_value cf_node_values(cf_value node, const char *key) { static uint32_t known; return cf_perform(&known, "node:values", CF_ITEMS(node, cf_text(key))); }

/* The curve that its `key` lines make. */
static inline cf_value cf_node_curve(cf_value node) { static uint32_t known; return cf_perform(&known, "node:curve", CF_ITEMS(node)); }

/* The first child of a type, or nil. */
static inline cf_value cf_node_node(cf_value node, const char *kind) { static uint32_t known; return cf_perform(&known, "node:node", CF_ITEMS(node, cf_text(kind))); }

/* Every child of a type, or with no type all children, in order. */
static inline cf_value cf_node_nodes(cf_value node, const char *kind) { static uint32_t known; return cf_perform(&known, "node:nodes", CF_ITEMS(node, cf_text(kind))); }

/* Makes this the only value of a key: a string, a number, a boolean or a list of numbers. Nil removes the key. This and what follows are for `on_save` and `on_migrate`. */
static inline void cf_node_set(cf_value node, const char *key, cf_value value) { static uint32_t known; cf_perform(&known, "node:set", CF_ITEMS(node, cf_text(key), value)); }

/* Adds a value after any that the key has. */
static inline void cf_node_add(cf_value node, const char *key, cf_value value) { static uint32_t known; cf_perform(&known, "node:add", CF_ITEMS(node, cf_text(key), value)); }

/* Adds a child of a type, and returns it. It begins as a copy of `original`, if that is given. */
static inline cf_value cf_node_add_node(cf_value node, const char *kind, cf_value original) { static uint32_t known; return cf_perform(&known, "node:add_node", CF_ITEMS(node, cf_text(kind), original)); }

/* Removes every child of a type. */
static inline void cf_node_remove_nodes(cf_value node, const char *kind) { static uint32_t known; cf_perform(&known, "node:remove_nodes", CF_ITEMS(node, cf_text(kind))); }

/* ---- Operations on a timer ---- */

/* False once it has rung for the last time, or is cancelled. */
static inline bool cf_timer_exists(cf_value timer) { static uint32_t known; return cf_as_boolean(cf_perform(&known, "timer.exists", CF_ITEMS(timer))); }

/* Seconds until it rings, or nil if it will not. */
static inline cf_value cf_timer_remaining(cf_value timer) { static uint32_t known; return cf_perform(&known, "timer.remaining", CF_ITEMS(timer)); }

/* Ends it for good. */
static inline void cf_timer_cancel(cf_value timer) { static uint32_t known; cf_perform(&known, "timer:cancel", CF_ITEMS(timer)); }

/* ---- Operations on a subscription ---- */

/* False once it is cancelled. */
static inline bool cf_subscription_exists(cf_value subscription) { static uint32_t known; return cf_as_boolean(cf_perform(&known, "subscription.exists", CF_ITEMS(subscription))); }

/* Ends it for good. */
static inline void cf_subscription_cancel(cf_value subscription) { static uint32_t known; cf_perform(&known, "subscription:cancel", CF_ITEMS(subscription)); }

#endif
