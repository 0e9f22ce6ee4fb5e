-- `next`, in the order of `pairs`.

local host = ...
local HANDLE_KEY, expect_table = host.HANDLE_KEY, host.expect_table
local precedes, sorted_keys = host.precedes, host.sorted_keys
local native_next, getmetatable, rawequal, rawget, rawset = next, getmetatable, rawequal, rawget, rawset
local setmetatable, tointeger, type = setmetatable, math.tointeger, type

-- To find the first key by looking at all would make it quadratic to drain a table. So a large one
-- gets a heap of its keys, and a metatable, which mods do not see, to tell of each key that is added.
local LARGE = 64
local heaps, WATCHED = setmetatable({}, { __mode = "k" }), { __hidden = true }

local function push(heap, key)
  local place = #heap + 1
  while place > 1 and precedes(key, heap[place // 2]) do
    heap[place], place = heap[place // 2], place // 2
  end
  heap[place] = key
end

local function pop(heap)
  local count, place = #heap - 1, 1
  local last = heap[count + 1]
  while 2 * place <= count do
    local child = 2 * place
    if child < count and precedes(heap[child + 1], heap[child]) then child = child + 1 end
    if not precedes(heap[child], last) then break end
    heap[place], place = heap[child], child
  end
  heap[place] = last
  heap[count + 1] = nil
end

local function watch(t, count)
  local heap = { room = 2 * count }
  for key in native_next, t do push(heap, key) end
  heaps[setmetatable(t, WATCHED)] = heap
end

local function unwatch(t)
  heaps[setmetatable(t, nil)] = nil
end

function host.rawset(t, key, ...)
  local is_new = rawequal(getmetatable(t), WATCHED) and rawget(t, key) == nil
  rawset(t, key, ...)
  if is_new and ... ~= nil then
    -- A key that is removed stays in the heap until it is the first, so the heap's growth has a bound.
    local heap = heaps[t]
    local stored_key = type(key) == "number" and tointeger(key) or key
    if #heap < heap.room then push(heap, stored_key) else unwatch(t) end
  end
  return t
end
WATCHED.__newindex = host.rawset

function host.getmetatable(...)
  local metatable = getmetatable(...)
  if rawequal(metatable, WATCHED) then return nil end
  return metatable
end

local function first_key(t)
  local metatable = getmetatable(t)
  if rawequal(metatable, WATCHED) then
    local heap = heaps[t]
    while heap[1] ~= nil and rawget(t, heap[1]) == nil do pop(heap) end
    if heap[1] == nil then unwatch(t) end
    return heap[1]
  end
  local count, least, plain_kind = 0, nil, nil
  for key in native_next, t do
    local kind = type(key)
    count = count + 1
    if kind == plain_kind then
      if key < least then least = key end
    elseif key ~= HANDLE_KEY and (least == nil or precedes(key, least)) then
      least, plain_kind = key, (kind == "number" or kind == "string") and kind
    end
  end
  if count >= LARGE and metatable == nil then watch(t, count) end
  return least
end

-- By table: the keys of a traversal that is under way, and the place after the last.
local traversals = setmetatable({}, { __mode = "k" })

local function key_after(t, after)
  local traversal = traversals[t] or { keys = sorted_keys(t), place = 1 }
  local keys, low = traversal.keys, traversal.place
  if keys[low - 1] ~= after then
    local high = #keys + 1
    low = 1
    while low < high do
      local middle = (low + high) // 2
      if precedes(after, keys[middle]) then high = middle else low = middle + 1 end
    end
  end
  while keys[low] ~= nil and rawget(t, keys[low]) == nil do low = low + 1 end
  traversal.place, traversals[t] = low + 1, keys[low] ~= nil and traversal or nil
  return keys[low]
end

function host.next(t, after)
  expect_table("next", t)
  local key
  if after == nil then
    key, traversals[t] = first_key(t), nil
  else
    key = key_after(t, after)
  end
  if key == nil then return nil end
  return key, rawget(t, key)
end
