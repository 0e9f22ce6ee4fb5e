-- Gives handles their properties and methods, from the host's table of operations.

local host = ...
local HANDLE_KEY, perform = host.HANDLE_KEY, host.perform
local error, pcall, rawget, setmetatable, type = error, pcall, rawget, setmetatable, type

-- Raises what a host function answers with `false, message`.
function host.unwrap(ok, ...)
  if not ok then error((...), 0) end
  return ...
end
local unwrap = host.unwrap

-- By packed handle. Those that modules ask for on every tick are kept from the collector, until
-- they are so many that most must be of parts that are gone.
local handles, lasting, MAX_LASTING = {}, {}, 100000
local LASTS = { world = true, vessel = true, part = true, tank = true, module = true }
host.handles = handles

-- By kind of handle: its methods, and its properties' getters and setters.
local kinds = {}
for index, name in ipairs(host.kinds) do
  local kind = { name = name, methods = {}, get = {}, set = {}, fast_get = {}, fast_set = {}, names = {} }
  kinds[index - 1], kinds[name] = kind, kind
end

host.each_operation(function(place, subject, name, form, is_quick)
  local kind = kinds[subject]
  local function slow(...) return unwrap(perform(place, ...)) end
  kind.names[#kind.names + 1] = name
  if form == "method" then
    kind.methods[name] = is_quick and host.fast(name, slow, handles, place) or slow
    kind.fast_get[name] = kind.methods[name]
  else
    kind[form][name] = slow
    kind["fast_" .. form][name] = is_quick and place or nil
  end
end)

-- A plain copy would take `process.inputs.Ore = 2` and do nothing, so these write through.
local function write_through(kind, name, set_one)
  local get = kind.get[name]
  kind.get[name] = function(handle)
    local values = get(handle)
    return setmetatable({}, {
      __view = values,
      __index = values,
      __pairs = function() return host.pairs(values) end,
      __newindex = function(_, key, value)
        set_one(handle, key, value)
        values[key] = value
      end,
    })
  end
end
write_through(kinds.process, "inputs", kinds.process.methods.set_input)
write_through(kinds.process, "outputs", kinds.process.methods.set_output)
write_through(kinds.vessel, "controls", function(vessel, key, value) vessel.controls = { [key] = value } end)

local module = kinds.module.methods
host.module_methods, host.module_getters, host.module_setters = module, kinds.module.get, kinds.module.set

local function read_member(handle, key)
  local value = module.get_field(handle, key)
  if value ~= nil or not module.has_method(handle, key) then return value end
  return function(subject, ...)
    if type(subject) ~= "table" or rawget(subject, HANDLE_KEY) ~= rawget(handle, HANDLE_KEY) then
      error("call `" .. key .. "` with a colon, not a dot", 2)
    end
    return module.call_method(handle, key, { ... })
  end
end

local function describe(kind, handle)
  local label = kind.get.id or kind.get.name or kind.get.resource
  local exists, text = pcall(label, handle)
  return exists and kind.name .. " " .. text or kind.name
end

local function same_handle(a, b)
  local packed = rawget(a, HANDLE_KEY)
  return packed ~= nil and packed == rawget(b, HANDLE_KEY)
end
host.same_handle = same_handle

for index = 0, #host.kinds - 1 do
  local kind = kinds[index]
  local function no_such(key)
    unwrap(host.no_such(kind.name .. " member", type(key) == "string" and key or type(key), kind.names))
  end
  local function get(handle, key)
    if kind.get[key] then return kind.get[key](handle) end
    if kind == kinds.module then return read_member(handle, key) end
    no_such(key)
  end
  local function set(handle, key, value)
    if kind.set[key] then return kind.set[key](handle, value) end
    if kind.get[key] or kind.methods[key] then error(kind.name .. "." .. key .. " cannot be set", 0) end
    if kind == kinds.module then return module.set_field(handle, key, value) end
    no_such(key)
  end
  kind.metatable = {
    __index = host.fast("index", get, handles, kind.fast_get),
    __newindex = host.fast("newindex", set, handles, kind.fast_set),
    __tostring = function(handle) return describe(kind, handle) end,
    __eq = kind == kinds.module and same_handle or nil,
    __metatable = kind.name,
  }
end

local part = kinds.part.methods

setmetatable(handles, {
  __mode = "v",
  __index = function(_, packed)
    local kind, handle = kinds[packed & 15], { [HANDLE_KEY] = packed }
    if kind == kinds.part then
      -- These are called on every tick, and are found quickest in the table itself.
      handle = { request = part.request, tank = part.tank, [HANDLE_KEY] = packed }
    end
    handles[packed] = setmetatable(handle, kind.metatable)
    if #lasting >= MAX_LASTING then lasting = {} end
    if LASTS[kind.name] then lasting[#lasting + 1] = handle end
    return handle
  end,
})

host.world = handles[0]
