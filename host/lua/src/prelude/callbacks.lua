-- Lets a timer or a subscription call a function. The host itself knows only methods, by name.

local host = ...
local methods = host.module_methods
local next, select, setmetatable, type = next, select, setmetatable, type

-- By instance, and so gone with it: its functions by handle, and how many it may hold before a sweep.
local waiting = setmetatable({}, { __mode = "k" })

-- The host passes the timer or the subscription last.
local function dispatch(self, ...)
  local handle = select(-1, ...)
  local own = waiting[self]
  local body = own.bodies[handle]
  if not handle.exists then own.bodies[handle] = nil end
  return body(self, ...)
end

local function remember(self, handle, body)
  local own = waiting[self] or { bodies = {}, room = 16 }
  waiting[self], own.bodies[handle], own.room = own, body, own.room - 1
  if own.room > 0 then return end
  own.room = 16
  for other in next, own.bodies do
    if other.exists then own.room = own.room + 1 else own.bodies[other] = nil end
  end
end

-- What `self` has beside its class's methods: every operation on a module.
local own_methods = {}
for name, method in next, methods do own_methods[name] = method end
host.own_methods = own_methods

for name, stand_in in next, { after = "a timer", every = "a timer", subscribe = "a subscription" } do
  own_methods[stand_in] = dispatch
  own_methods[name] = function(self, when, callback)
    if type(callback) ~= "function" then return methods[name](self, when, callback) end
    local handle = methods[name](self, when, stand_in)
    remember(self, handle, callback)
    return handle
  end
end
