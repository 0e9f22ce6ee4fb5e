-- What the stock modules share. Each has a `refresh` method, which sets its process from its fields.

local controls = {}

-- The attributes of a field that the player sets and a save keeps.
function controls.setting(default, attributes)
  local field = { default = default, persistent = true, tweakable = true }
  function field.on_change(self)
    if self.started then self:refresh() end
  end
  for key, value in pairs(attributes or {}) do field[key] = value end
  return field
end

function controls.percent(label)
  return controls.setting(100, { min = 0, max = 100, step = 0.5, units = "%", label = label })
end

-- Ends `on_start`: refreshes the module now, and after each of these game events on its vessel.
function controls.start(self, ...)
  local function hear(module, event)
    if not event.vessel or event.vessel == module.vessel or event.debris or event.other then module:refresh() end
  end
  for _, event in ipairs { ... } do self:subscribe(event, hear) end
  self.started = true
  self:refresh()
end

-- Declares events and actions that set a boolean field. `names` has, under `on`, `off` and
-- `toggle`, a label and then the names of an `event`, an `action` or both. `apply` stands in for `refresh`.
function controls.switch(class, field, names, apply)
  for kind, name in pairs(names) do
    local function set(self)
      self[field] = kind == "on" or (kind == "toggle" and not self[field])
      if apply then apply(self) else self:refresh() end
    end
    if name.event then class:event(name.event, { label = name[1] }, set) end
    if name.action then class:action(name.action, { label = name[1] }, set) end
  end
end

-- The share of what a process asks for that it gets. It is 1 while it asks nothing.
function controls.supplied(process)
  return process and process.running and process.level > 0 and process.achieved or 1.0
end

-- The largest, or with `sum` the total, of some of the vessel's controls.
function controls.deflection(vessel, axes, sum)
  local now, result = vessel.controls, 0.0
  for axis, counts in pairs(axes) do
    local amount = counts and math.abs(now[axis]) or 0.0
    result = sum and result + amount or math.max(result, amount)
  end
  return result
end

return controls
