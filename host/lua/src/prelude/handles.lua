-- Gives handles their properties and methods, from the host's table of operations.

local host = ...
local HANDLE_KEY, perform = host.HANDLE_KEY, host.perform
local error, next, rawget, setmetatable, type = error, next, rawget, setmetatable, type

-- Raises what a host function answers with `false, message`.
function host.unwrap(ok, ...)
  if not ok then error((...), 0) end
  return ...
end
local unwrap = host.unwrap

-- By packed handle. Processes and links come and go, so only the other kinds are kept for good.
local handles, lasting = {}, {}
host.handles = handles

-- By kind of handle: its methods, and its properties' getters and setters.
local kinds = {}
for index, name in ipairs(host.kinds) do
  local kind = { name = name, methods = {}, get = {}, set = {}, fast_get = {}, fast_set = {}, names = {} }
  kinds[index - 1], kinds[name] = kind, kind
end

for index, operation in ipairs(host.operations) do
  local kind, name, place = kinds[operation.kind], operation.name, index - 1
  local function slow(...) return unwrap(perform(place, ...)) end
  kind.names[#kind.names + 1] = name
  if operation.form == "method" then
    kind.methods[name] = operation.fast and host.fast(name, slow, handles, place) or slow
    kind.fast_get[name] = kind.methods[name]
  else
    kind[operation.form][name] = slow
    kind["fast_" .. operation.form][name] = operation.fast and place or nil
  end
end

-- A plain copy would take `process.inputs.Ore = 2` and do nothing, so these write through.
for side, setter in next, { inputs = "set_input", outputs = "set_output" } do
  local get, set_rate = kinds.process.get[side], kinds.process.methods[setter]
  kinds.process.get[side] = function(process)
    local rates = get(process)
    return setmetatable({}, {
      __view = rates,
      __index = rates,
      __pairs = function() return host.pairs(rates) end,
      __newindex = function(_, resource, rate)
        set_rate(process, resource, rate)
        rates[resource] = rate
      end,
    })
  end
end

local module = kinds.module.methods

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
  return label and kind.name .. " " .. label(handle) or kind.name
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
    if kind ~= kinds.process and kind ~= kinds.link then lasting[#lasting + 1] = handle end
    return handle
  end,
})

host.world = handles[0]
