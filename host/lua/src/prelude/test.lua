-- The globals that only a mod's tests have.

local host, bench = ...
local unwrap, sorted_pairs = host.unwrap, host.pairs
local error, getmetatable, next, pcall, type = error, getmetatable, next, pcall, type
local abs, max, HUGE = math.abs, math.max, math.huge
local byte, find, format, gsub, sub = string.byte, string.find, string.format, string.gsub, string.sub

-- Relative, for numbers over 1.
local USUAL_TOLERANCE = 1e-9
local SHOWN_BYTES = 200

local globals = host.environment_of(bench.owner)
local tostring = globals.tostring
local tests, is_named, chosen = {}, {}, nil

function globals.test(name, options, body)
  if body == nil then options, body = {}, options end
  if type(name) ~= "string" or type(options) ~= "table" or type(body) ~= "function" then
    error('write test("what it shows", function() ... end)', 2)
  end
  if chosen then error("a test cannot declare another", 2) end
  if is_named[name] then error("two tests of this file are named `" .. name .. "`", 2) end
  for key in sorted_pairs(options) do
    if key ~= "warp" then unwrap(host.no_such("option", tostring(key), { "warp" })) end
  end
  local warp = options.warp or 1
  if type(warp) ~= "number" or not (0.001 <= warp and warp <= 1e15) then
    error("`warp` must be a number from 0.001 to 1e15", 2)
  end
  tests[#tests + 1], is_named[name] = { name = name, warp = warp, body = body }, true
end

-- A handle hides its metatable, and is equal only to itself.
local function is_data(value)
  return type(value) == "table" and type(getmetatable(value)) ~= "string"
end

local function show(value)
  if type(value) == "string" then
    return gsub(format("%q", sub(value, 1, SHOWN_BYTES)), "\\\n", "\\n") .. (#value > SHOWN_BYTES and "…" or "")
  end
  if is_data(value) then return "a table" end
  if type(value) ~= "number" then return tostring(value) end
  if value ~= value then return "nan" end
  -- Two numbers that differ must not look alike.
  return tonumber(tostring(value)) == value and tostring(value) or format("%.17g", value)
end

-- Says where two values first differ, if they do. `judge` is for two numbers that are not equal.
local function difference(actual, expected, judge, path, seen)
  if actual == expected then return nil end
  if is_data(actual) and is_data(expected) then
    seen[actual] = seen[actual] or {}
    if seen[actual][expected] then return nil end
    seen[actual][expected] = true
    local ours, theirs, keys = {}, {}, {}
    for key, value in sorted_pairs(actual) do ours[key], keys[key] = value, true end
    for key, value in sorted_pairs(expected) do theirs[key], keys[key] = value, true end
    for key in sorted_pairs(keys) do
      local step = type(key) == "string" and "." .. key or "[" .. show(key) .. "]"
      local found = difference(ours[key], theirs[key], judge, path .. step, seen)
      if found then return found end
    end
    return nil
  end
  if type(actual) == "string" and type(expected) == "string" then
    local same = 0
    while byte(actual, same + 1) == byte(expected, same + 1) do same = same + 1 end
    if same >= SHOWN_BYTES then
      actual, expected, path = sub(actual, same + 1), sub(expected, same + 1), format("%s:sub(%d)", path, same + 1)
    end
  end
  local margin = ""
  if judge and type(actual) == "number" and type(expected) == "number" and abs(expected) < HUGE then
    if abs(actual - expected) <= judge(expected) then return nil end
    margin = format(" ± %.3g", judge(expected))
    -- Rounding errors far within the tolerance are only noise.
    local rounded = tonumber(format("%.11g", actual))
    if rounded and abs(rounded - actual) < judge(expected) / 10 then actual = rounded end
  end
  return format("%sexpected %s%s, got %s", path == "" and "" or "at " .. path .. ": ", show(expected), margin,
    show(actual))
end

local function compare(actual, expected, judge, about)
  local found = difference(actual, expected, judge, "", {})
  if found then error(about and tostring(about) .. ": " .. found or found, 0) end
end

function globals.assert_equal(actual, expected, about)
  compare(actual, expected, nil, about)
end

function globals.assert_near(actual, expected, tolerance, about)
  if type(tolerance) == "string" and about == nil then tolerance, about = nil, tolerance end
  if type(expected) ~= "number" and not is_data(expected)
    or tolerance ~= nil and not (type(tolerance) == "number" and 0 <= tolerance) then
    error("write assert_near(actual, expected, tolerance), with numbers", 2)
  end
  compare(actual, expected, function(number) return tolerance or USUAL_TOLERANCE * max(1, abs(number)) end, about)
end

local function check_usage(name, text, body)
  if type(text) ~= "string" or type(body) ~= "function" then
    error("write " .. name .. '("words of the message", function() ... end)', 3)
  end
end

function globals.assert_error(text, body)
  check_usage("assert_error", text, body)
  local ok, raised = pcall(body)
  if ok then error("expected an error with " .. show(text) .. ", got none", 2) end
  local message = bench.message_of(raised)
  if not find(message, text, 1, true) then error("expected an error with " .. show(text) .. ", got: " .. message, 2) end
  return message
end

function globals.expect_fault(text, body)
  check_usage("expect_fault", text, body)
  local _ <close> = setmetatable({}, { __close = bench.stop_expecting })
  bench.start_expecting()
  body()
  return unwrap(bench.excuse(text))
end

function globals.reload() unwrap(bench.reload()) end

local resume = host.make_script(bench.owner, function() chosen.body() end)

for _, name in next, { "wait", "wait_until" } do
  local waits = globals[name]
  globals[name] = function(...)
    if not chosen then error("time passes only inside test(...)", 2) end
    return waits(...)
  end
end

return tests, function(place) chosen = tests[place] end, resume
