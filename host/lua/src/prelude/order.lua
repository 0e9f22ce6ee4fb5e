-- Makes equal runs equal. Lua's own traversal and sorting depend on addresses and the clock.

local host = ...
local HANDLE_KEY, birth = host.HANDLE_KEY, host.birth
local native_next, native_pairs, sort = next, pairs, table.sort
local error, rawget, type = error, rawget, type
local move = table.move

-- Below this length, the native sort never draws a random pivot.
local SHORT = 100
local RANKS = { number = 1, string = 2, boolean = 3 }

-- Numbers, strings and booleans by value; then handles by id; then the rest, oldest first.
local function rank(key)
  local kind = type(key)
  local handle = kind == "table" and rawget(key, HANDLE_KEY)
  if handle then return 4, handle end
  if kind == "boolean" then return 3, key and 1 or 0 end
  if RANKS[kind] then return RANKS[kind], key end
  return 5, birth(key)
end

local function precedes(a, b)
  local kind = type(a)
  if (kind == "number" or kind == "string") and kind == type(b) then return a < b end
  local rank_a, value_a = rank(a)
  local rank_b, value_b = rank(b)
  if rank_a ~= rank_b then return rank_a < rank_b end
  return value_a < value_b
end

local function sorted_keys(t)
  local keys, count, strings, numbers, in_order = {}, 0, 0, 0, true
  for key in native_next, t do
    if key ~= HANDLE_KEY then
      count = count + 1
      keys[count] = key
      if key == count then
        numbers = numbers + 1
      else
        in_order = false
        local kind = type(key)
        if kind == "string" then strings = strings + 1 elseif kind == "number" then numbers = numbers + 1 end
      end
    end
  end
  if not in_order then
    sort(keys, strings < count and numbers < count and precedes or nil)
  end
  return keys
end

local function expect_table(name, t)
  if type(t) ~= "table" then
    error("bad argument #1 to '" .. name .. "' (table expected, got " .. type(t) .. ")", 3)
  end
end

host.precedes, host.sorted_keys, host.expect_table = precedes, sorted_keys, expect_table

function host.pairs(t)
  if t == nil then expect_table("pairs", t) end
  local iterator, state, first = native_pairs(t)
  if iterator ~= native_next then return iterator, state, first end
  expect_table("pairs", t)
  local keys, place = sorted_keys(t), 0
  return function()
    for index = place + 1, #keys do
      local value = rawget(t, keys[index])
      if value ~= nil then
        place = index
        return keys[index], value
      end
    end
  end, t, nil
end

local function ascending(a, b) return a < b end

function host.sort(list, less)
  expect_table("sort", list)
  local count = #list
  if count <= SHORT then return sort(list, less) end
  if less ~= nil and type(less) ~= "function" then
    error("bad argument #2 to 'sort' (function expected, got " .. type(less) .. ")", 2)
  end
  less = less or ascending
  local from, to, width = move(list, 1, count, 1, {}), {}, 1
  while width < count do
    for start = 1, count, 2 * width do
      local left, right, stop = start, start + width, start + 2 * width - 1
      local middle = right
      if stop > count then stop = count end
      for index = start, stop do
        if left < middle and (right > stop or not less(from[right], from[left])) then
          to[index], left = from[left], left + 1
        else
          to[index], right = from[right], right + 1
        end
      end
    end
    from, to, width = to, from, 2 * width
  end
  move(from, 1, count, 1, list)
end
