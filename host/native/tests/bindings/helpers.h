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
