-- Completes the end of a line at the prompt. Returns the length of the word there, and what could stand for it.

local host, owner, text = ...
local HANDLE_KEY, pairs = host.HANDLE_KEY, host.pairs

-- An empty line brings `ship` up to date, and gives the first line a script's globals.
host.make_line(owner, function() end)
local globals = host.environment_of(owner)

-- The methods that may be called on the way, since they only look something up, and what each can be asked for.
local LOOKUPS = {
  vessel = function(subject) return subject.vessels, "name" end,
  part = function(subject) return subject.parts, "id" end,
  tank = function(subject) return subject.tanks, "resource" end,
  module = function(subject) return subject:modules(), "name" end,
  node = function(subject) return subject:nodes(), "kind" end,
}

local function kind_of(value)
  return rawget(value, HANDLE_KEY) and getmetatable(value)
end

-- What can follow after a colon if `methods`, or else after a dot.
local function members(subject, methods)
  local names, kind = {}, kind_of(subject)
  host.each_operation(function(_, its_kind, name, form)
    if its_kind == kind and (form == "method") == methods then names[#names + 1] = name end
  end)
  for name, row in pairs(kind == "module" and subject:get_ui() or {}) do
    if (row.kind ~= "field") == methods then names[#names + 1] = name end
  end
  for key, value in pairs(kind and {} or subject) do
    local is_name = type(key) == "string" and key:find("^[%a_][%w_]*$")
    if is_name and (not methods or type(value) == "function") then names[#names + 1] = key end
  end
  return names
end

-- Follows a chain such as `.root:tank("Ore").am` to its last word. It raises an error where it cannot.
local function follow(subject, chain)
  local mark, word = chain:match("^([.:])([%w_]*)$")
  if mark then return word, members(subject, mark == ":") end
  local key, rest = chain:match("^%.([%w_]+)(.*)$")
  if key then return follow(subject[key], rest) end
  key, rest = chain:match("^%[(%d+)%](.*)$")
  if key then return follow(subject[tonumber(key)], rest) end

  local method, quote, argument = chain:match("^:(%a+)%((['\"])(.*)$")
  local look_up = assert(kind_of(subject) and LOOKUPS[method])
  key, rest = argument:match("^(.-)" .. quote .. "%)(.*)$")
  if key then return follow(subject[method](subject, key), rest) end
  local names, found, property = {}, look_up(subject)
  for index, each in ipairs(found) do names[index] = each[property] end
  return argument, names
end

for start in (" " .. text):gmatch("()[^%w_.:]") do
  local ok, word, names = pcall(follow, globals, "." .. text:sub(start))
  if ok then
    local fitting, seen = {}, {}
    for _, name in ipairs(names) do
      if name:sub(1, #word) == word and not seen[name] then fitting[#fitting + 1], seen[name] = name, true end
    end
    table.sort(fitting)
    return #word, fitting
  end
end
return 0, {}
