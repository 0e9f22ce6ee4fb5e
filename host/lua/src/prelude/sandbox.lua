-- Decides what a mod's code can see: an allow-list, with nothing that differs between runs.

local host = ...
local birth, guarding, is_overdue, unwrap, world = host.birth, host.guarding, host.is_overdue, host.unwrap, host.world
local error, next, rawget, select, setmetatable, type = error, next, rawget, select, setmetatable, type
local load, tostring, xpcall = load, tostring, xpcall
local close, create, resume, status = coroutine.close, coroutine.create, coroutine.resume, coroutine.status
local find, format, gsub, match = string.find, string.format, string.gsub, string.match
local concat, pack, unpack = table.concat, table.pack, table.unpack
local randomseed, utf8_length = math.randomseed, utf8.len

local HAS_ADDRESS = { table = true, ["function"] = true, thread = true }

-- In place of its address, a value has a number, from the first time that it is shown.
local numbers, shown = setmetatable({}, { __mode = "k" }), 0

local function stable_tostring(value)
  local text = tostring(value)
  if not HAS_ADDRESS[type(value)] then return text end
  if not find(text, format("%p", value), 1, true) then return text end
  if not numbers[value] then shown, numbers[value] = shown + 1, shown + 1 end
  return format("%s0x%08x", match(text, "^(.*: )") or "", numbers[value])
end

local function stable_format(pattern, ...)
  local a, b, c = ...
  local count = select("#", ...)
  local plain = count <= 3 and not (HAS_ADDRESS[type(a)] or HAS_ADDRESS[type(b)] or HAS_ADDRESS[type(c)])
  if type(pattern) == "string" and find(pattern, "%%[-%d]*p") and find(gsub(pattern, "%%%%", ""), "%%[-%d]*p") then
    error("'%p' would differ between runs; use tostring", 2)
  end
  if plain then return format(pattern, ...) end
  local args = pack(...)
  for index = 1, count do
    if HAS_ADDRESS[type(args[index])] then args[index] = stable_tostring(args[index]) end
  end
  return format(pattern, unpack(args, 1, count))
end

local function expect_coroutine(name, co)
  if type(co) ~= "thread" then error("bad argument #1 to '" .. name .. "' (coroutine expected)", 3) end
  return co
end

local function finish_wrapped(co, ok, ...)
  if ok then return ... end
  if status(co) == "dead" and not is_overdue() then guarding(close, co) end
  error((...), 0)
end

-- These are changed in place, since strings find their methods in the `string` table.
-- luacheck: push ignore 122
string.dump = nil
string.format = stable_format
table.sort = host.sort
function math.randomseed(...)
  if select("#", ...) == 0 then return randomseed(host.seed) end
  return randomseed(...)
end
function coroutine.resume(co, ...) return guarding(resume, expect_coroutine("resume", co), ...) end
function coroutine.close(co) return guarding(close, expect_coroutine("close", co)) end
function coroutine.wrap(body)
  local co = create(body)
  return function(...) return finish_wrapped(co, guarding(resume, co, ...)) end
end
-- luacheck: pop
randomseed(host.seed)
host.resume = coroutine.resume

local function spell_byte(byte) return format("\\x%02X", string.byte(byte)) end

local function logger(level)
  return function(...)
    local words = pack(...)
    for index = 1, words.n do words[index] = stable_tostring(words[index]) end
    local message = concat(words, " ")
    -- A string that was cut in mid-character is no reason to stop a module.
    if not utf8_length(message) then message = gsub(message, "[\128-\255]", spell_byte) end
    world:log(level, message)
  end
end

local globals = {
  _VERSION = _VERSION, assert = assert, error = error, ipairs = ipairs,
  pcall = pcall, rawequal = rawequal, rawget = rawget, rawlen = rawlen,
  select = select, tonumber = tonumber, type = type,
  coroutine = coroutine, math = math, string = string, table = table, utf8 = utf8,
  getmetatable = host.getmetatable, rawset = host.rawset,
  next = host.next, pairs = host.pairs, tostring = stable_tostring,
  world = world,
  print = logger("info"),
  log = { debug = logger("debug"), info = logger("info"), warn = logger("warn"), error = logger("error") },
}
host.globals = globals

-- Lua's own functions and tables were not seen being made, and any may serve as a key.
for _, global in host.pairs(globals) do
  birth(global)
  if type(global) == "table" then
    for _, member in host.pairs(global) do birth(member) end
  end
end

function globals.setmetatable(t, metatable)
  -- A finaliser runs at no fixed time, and where nothing can interrupt it.
  if type(metatable) == "table" and rawget(metatable, "__gc") ~= nil then error("__gc is not allowed", 2) end
  return setmetatable(t, metatable)
end

function globals.xpcall(body, handler, ...)
  if type(handler) ~= "function" then error("bad argument #2 to 'xpcall' (function expected)", 2) end
  -- Nothing can interrupt the handler of a time-out either.
  return xpcall(body, function(raised)
    if is_overdue() then return raised end
    return handler(raised)
  end, ...)
end

-- By path: what each library returned.
local libraries, LOADING = {}, {}

local function settle_library(path, ok, result)
  libraries[path] = nil
  if not ok then error(result, 0) end
  if result == nil then result = true end
  libraries[path] = result
  return result
end

local function new_require(owner)
  local paths = {}
  return function(name)
    if type(name) ~= "string" then error("require takes the name of a library", 2) end
    if libraries[paths[name]] == nil then
      local chunk, path = unwrap(host.find_library(owner, name))
      paths[name] = path
      if libraries[path] == nil then
        libraries[path] = LOADING
        return settle_library(path, pcall(chunk, name))
      end
    end
    if libraries[paths[name]] == LOADING then error("`" .. name .. "` requires itself, in a cycle", 2) end
    return libraries[paths[name]]
  end
end

local environments = {}

-- Another mod's code runs here too, as a library or a parent class, but with globals of its own.
function host.environment_of(owner)
  if environments[owner] then return environments[owner] end
  local environment = { require = new_require(owner) }
  for name, value in next, globals do environment[name] = value end
  environment._G = environment
  function environment.load(text, name, _, ...)
    if select("#", ...) == 0 then return load(text, name, "t", environment) end
    return load(text, name, "t", ...)
  end
  environments[owner] = environment
  return environment
end
