local controls = require("controls")
local setting = controls.setting

local Drain = part_module {
  doc = "Vents what the part that it is on holds, or what the whole vessel does.",
  fields = {
    fullResourceDrainTime = { default = 10, min = 0.01, units = "s", doc = "Gives the first `drainRate`." },
    isDraining = setting(false, { label = "Draining" }),
    flowMode = setting(false, { label = "Whole vessel" }),
    drainRate = setting(nil, { type = "number", min = 0, units = "%/s", label = "Rate", doc = "Of the capacity." }),
    drainOnly = setting("", { label = "Only", doc = "Names of resources, with commas between. Empty means all." }),
  },
}

-- A definition that says nothing is drainable if the resource has mass and flows.
local function is_drainable(name)
  local definition = world:config("RESOURCE_DEFINITION", name)
  if not definition then return false end
  local drain = definition:node("RESOURCE_DRAIN_DEFINITION")
  if drain and drain:value("isDrainable") then return drain:boolean("isDrainable") end
  return world:density_of(name) > 0 and (definition:value("flowMode") or "NO_FLOW"):upper() ~= "NO_FLOW"
end

local function is_chosen(self, name)
  for chosen in self.drainOnly:gmatch("[^,]+") do
    if chosen:match("^%s*(.-)%s*$") == name then return true end
  end
  return self.drainOnly == ""
end

function Drain:on_start()
  self.drainRate = self.drainRate or 100 / self.fullResourceDrainTime
  self.vents = {}
  controls.start(self, "separated", "docked", "undocked")
end

-- Each resource has a process of its own, so that one running dry does not stop the others.
function Drain:refresh()
  for _, vent in ipairs(self.vents) do vent:remove() end
  self.vents = {}
  if not self.isDraining then return end
  local source, capacities = self.part.parent or self.part, {}
  for _, part in ipairs(self.flowMode and self.vessel.parts or { source }) do
    for _, tank in ipairs(part.tanks) do
      capacities[tank.resource] = (capacities[tank.resource] or 0) + tank.capacity
    end
  end
  for name, capacity in pairs(capacities) do
    if is_chosen(self, name) and is_drainable(name) then
      local input = { rate = capacity * self.drainRate / 100, mode = self.flowMode and "ALL_VESSEL" or "NO_FLOW" }
      self.vents[#self.vents + 1] = source:process { inputs = { [name] = input } }
    end
  end
end

controls.switch(Drain, "isDraining", {
  on = { "Start draining", action = "StartResourceDrainAction" },
  off = { "Stop draining", action = "StopResourceDrainAction" },
  toggle = { "Toggle draining", action = "ToggleResourceDrainAction" },
})
controls.switch(Drain, "flowMode", { toggle = { "Toggle whole vessel", action = "ToggleResourceDrainFlowAction" } })

return Drain
