-- Runs a line of a prompt as a script, and writes its results as a person would read them.

local host = ...
local HANDLE_KEY, pairs, tostring = host.HANDLE_KEY, host.pairs, host.globals.tostring
local concat, pack, format = table.concat, table.pack, string.format

local WIDTH, MAX_DEPTH, MAX_VALUES, MAX_STRING = 80, 5, 500, 2000

local function is_handle(value)
  return type(value) == "table" and rawget(value, HANDLE_KEY) ~= nil
end

local function enclose(items, indent)
  local line = "{ " .. concat(items, ", ") .. " }"
  if #items == 0 then return "{}" end
  if #indent + #line <= WIDTH and not line:find("\n", 1, true) then return line end
  local inner = "\n  " .. indent
  return "{" .. inner .. concat(items, "," .. inner) .. ",\n" .. indent .. "}"
end

-- `seen` has the tables that this value lies within, and how many more values may be shown.
local function show(value, indent, seen)
  seen.budget = seen.budget - 1
  if type(value) == "string" then
    local quoted = format("%q", value:sub(1, MAX_STRING)):gsub("\\\n", "\\n")
    return #value > MAX_STRING and format("%s… (%d bytes)", quoted, #value) or quoted
  end
  if type(value) ~= "table" then return tostring(value) end
  local metatable = getmetatable(value)
  if is_handle(value) or type(metatable) == "table" and rawget(metatable, "__tostring") then return tostring(value) end
  if seen[value] or #indent >= 2 * MAX_DEPTH then return "{…}" end
  seen[value] = true
  local items, place = {}, 1
  for key, item in pairs(value) do
    if seen.budget <= 0 then
      items[#items + 1] = "…"
      break
    end
    local label = ""
    if key == place then
      place = place + 1
    elseif type(key) == "string" and key:find("^[%a_][%w_]*$") then
      label = key .. " = "
    else
      label = "[" .. show(key, indent, seen) .. "] = "
    end
    items[#items + 1] = label .. show(item, indent .. "  ", seen)
  end
  seen[value] = nil
  return enclose(items, indent)
end

-- What a person wants to know of a handle: a module's fields, a node's contents, or another's plain properties.
local function details(handle)
  local kind, found = host.kinds[(rawget(handle, HANDLE_KEY) & 15) + 1], {}
  if kind == "module" then
    for name, member in pairs(handle:get_ui()) do
      if member.kind == "field" and member.type ~= "nodes" then found[name] = handle[name] end
    end
    return found
  elseif kind == "node" then
    local values = handle:values()
    for place, key in ipairs(handle.keys) do
      found[key] = found[key] and handle:values(key) or values[place]
    end
    for _, child in ipairs(handle:nodes()) do
      if type(found[child.kind]) ~= "table" then found[child.kind] = {} end
      table.insert(found[child.kind], details(child))
    end
    return found
  end
  host.each_operation(function(_, its_kind, name, form)
    if its_kind ~= kind or form ~= "get" then return end
    local value = handle[name]
    if type(value) ~= "table" then found[name] = value end
  end)
  return found
end

local function show_results(results)
  local texts = {}
  for index = 1, results.n do
    local value = results[index]
    texts[index] = show(value, "", { budget = MAX_VALUES })
    if results.n == 1 and is_handle(value) then
      local exists, found = pcall(details, value)
      if exists and next(found) then texts[1] = texts[1] .. " " .. show(found, "", { budget = MAX_VALUES }) end
    end
  end
  return concat(texts, ", ")
end

local last_active

function host.make_line(owner, chunk)
  local globals = host.environment_of(owner)
  local ship = globals.ship
  local resume = host.make_script(owner, function()
    local results = pack(chunk())
    if results.n > 0 then globals._ = results[1] end
    host.line_results = show_results(results)
  end)
  -- `ship` follows the active vessel, unless the user has given it another meaning.
  local active = globals.ship
  if ship ~= nil and ship ~= last_active then globals.ship = ship end
  last_active = active
  return resume
end
