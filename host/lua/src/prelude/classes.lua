-- `part_module`, and the description of a class that the host builds its schema from.

local host = ...
local unwrap, sorted_pairs = host.unwrap, host.pairs
local error, next, pcall, rawget, rawset = error, next, pcall, rawget, rawset
local setmetatable, type = setmetatable, type
local move = table.move

local SPEC_KEYS = { "fields", "extends", "doc", "version", "aliases" }
local IS_SPEC_KEY = {}
for _, key in next, SPEC_KEYS do IS_SPEC_KEY[key] = true end

local NO_HOOKS = {}
for _, hook in next, host.hooks do NO_HOOKS[hook] = function() end end

-- By class: its fields, events, actions and ancestors, inherited ones included.
local specs = {}
-- By module name.
local classes, LOADING = {}, {}

local function copy(t)
  local result = {}
  for key, value in next, t do result[key] = value end
  return result
end

local function declarer(what)
  return function(class, name, attributes, body)
    if body == nil then attributes, body = {}, attributes end
    if not specs[class] or type(name) ~= "string" or type(attributes) ~= "table" or type(body) ~= "function" then
      error("write Class:" .. what .. '("Name", function(self) ... end)', 2)
    end
    specs[class][what .. "s"][name], class[name] = attributes, body
  end
end
local DECLARERS = { event = declarer("event"), action = declarer("action") }

local function class_named(name, chunk)
  if classes[name] == LOADING then error("`" .. name .. "` extends itself, in a cycle", 0) end
  if classes[name] then return classes[name] end
  chunk = chunk or unwrap(host.find_module(name))
  classes[name] = LOADING
  local ok, class = pcall(chunk)
  classes[name] = nil
  if not ok then error(class, 0) end
  if not specs[class] then error("the file of `" .. name .. "` must end by returning what part_module gave it", 0) end
  -- Instances find their methods in the class, and should not find these.
  for key, declare in next, DECLARERS do
    if rawget(class, key) == declare then class[key] = nil end
  end
  classes[name] = class
  return class
end

-- A field that is declared again keeps the attributes that it does not give anew.
local function refined(inherited, field)
  if type(inherited) ~= "table" then return field end
  local result = copy(inherited)
  if type(field) ~= "table" or field.default ~= nil then result.required = nil end
  for key, value in next, type(field) == "table" and field or { default = field } do result[key] = value end
  return result
end

function host.globals.part_module(given)
  given = given or {}
  if type(given) ~= "table" then error("part_module takes a table", 2) end
  for key in sorted_pairs(given) do
    if not IS_SPEC_KEY[key] then
      unwrap(host.no_such("key", type(key) == "string" and key or "a list item", SPEC_KEYS))
    end
  end
  if given.fields ~= nil and type(given.fields) ~= "table" then error("`fields` must be a table", 2) end
  local class = copy(DECLARERS)
  local spec = { fields = {}, events = {}, actions = {}, doc = given.doc, aliases = given.aliases }
  if given.extends ~= nil then
    if type(given.extends) ~= "string" then error("`extends` takes the name of a module", 2) end
    local parent = class_named(given.extends)
    local inherited = specs[parent]
    -- A hook that the parent lacks can be called all the same, so the parent is free to change.
    class.super = setmetatable({}, { __index = function(_, key) return parent[key] or NO_HOOKS[key] end })
    spec.fields, spec.events, spec.actions = copy(inherited.fields), copy(inherited.events), copy(inherited.actions)
    local ancestors = inherited.ancestors or {}
    spec.ancestors, spec.version = move(ancestors, 1, #ancestors, 2, { given.extends }), inherited.version
    setmetatable(class, { __index = parent })
  end
  spec.version = given.version or spec.version
  for name, field in next, given.fields or {} do spec.fields[name] = refined(spec.fields[name], field) end
  specs[class] = spec
  return class
end

-- An instance has its class's methods, its computed fields, and then all that a module's handle has.
local function instance_metatable(name, class, computed)
  local getters, setters, own_methods = copy(host.module_getters), host.module_setters, host.own_methods
  for field, get in next, computed do getters[field] = get end
  return {
    __index = function(self, key)
      local member = class[key]
      if member ~= nil then return member end
      if getters[key] then return getters[key](self) end
      return own_methods[key]
    end,
    __newindex = function(self, key, value)
      if computed[key] then error("`" .. key .. "` is computed, and cannot be set", 2) end
      if setters[key] then return setters[key](self, value) end
      rawset(self, key, value)
    end,
    __eq = host.same_handle,
    __tostring = function() return "module " .. name end,
    -- Hidden, or a `__gc` could be slipped into it.
    __metatable = class,
  }
end

function host.describe_class(name, chunk)
  local class = class_named(name, chunk)
  local spec, fields, hooks = specs[class], {}, {}
  local functions = { get = {}, on_change = {} }
  for field, declared in sorted_pairs(spec.fields) do
    if type(class[field]) == "function" then error("`" .. field .. "` is both a field and a method", 0) end
    fields[field] = declared
    if type(declared) == "table" then
      fields[field] = copy(declared)
      for attribute, by_field in sorted_pairs(functions) do
        local body = declared[attribute]
        if body ~= nil and type(body) ~= "function" then
          error("field `" .. field .. "`: `" .. attribute .. "` must be a function", 0)
        end
        by_field[field], fields[field][attribute] = body, body and true
      end
    end
  end
  for _, hook in next, host.hooks do
    if type(class[hook]) == "function" then hooks[#hooks + 1] = hook end
  end
  local description = copy(spec)
  description.fields, description.hooks = fields, hooks
  return {
    class = class,
    description = description,
    change_hooks = functions.on_change,
    metatable = instance_metatable(name, class, functions.get),
  }
end

function host.lookup(instance, key)
  return instance[key]
end
