local controls, rates = require("controls"), require("rates")

-- A required resource is an input too small to show, so that the recipe stops when none is in reach.
local TRACE = 1e-30

local function nodes(kind)
  return {
    nodes = kind,
    fields = {
      ResourceName = { type = "resource", required = true },
      Ratio = { default = 0, min = 0, units = "/s" },
      FlowMode = { type = "flow_mode" },
      DumpExcess = { default = false, doc = "An output that finds no room is lost, and stops nothing." },
    },
  }
end

local Converter = part_module {
  doc = "Turns some resources into others.",
  fields = {
    ConverterName = "Converter",
    StartActionName = { type = "string" },
    StopActionName = { type = "string" },
    inputs = nodes("INPUT_RESOURCE"),
    outputs = nodes("OUTPUT_RESOURCE"),
    requirements = nodes("REQUIRED_RESOURCE"),
    FillAmount = { default = 1, min = 0, doc = "It stops when the tanks of an output are this full." },
    TakeAmount = { default = 1, min = 0, doc = "The share of an input's tanks that it may empty." },
    AlwaysActive = false,
    EfficiencyBonus = controls.setting(1, { min = 0, tweakable = false, doc = "Scales all its rates." }),
    IsActivated = controls.setting(false, { label = "Running" }),
    load = {
      doc = "The multiple of its rates at which it runs now.",
      get = function(self) return self.conversion and self.conversion.pace or 0.0 end,
    },
    status = { type = "string", get = function(self) return self:describe_state() end },
  },
}

local function reserve(share)
  return math.max(1 - share, 0)
end

function Converter:recipe()
  local inputs, outputs = {}, {}
  for _, entry in ipairs(self.inputs) do
    rates.add(inputs, entry.ResourceName, entry.Ratio, entry.FlowMode).reserve = reserve(self.TakeAmount)
  end
  for _, entry in ipairs(self.requirements) do rates.add(inputs, entry.ResourceName, TRACE, entry.FlowMode) end
  for _, entry in ipairs(self.outputs) do
    local stream = rates.add(outputs, entry.ResourceName, entry.Ratio, entry.FlowMode)
    stream.dump, stream.reserve = entry.DumpExcess, reserve(self.FillAmount)
  end
  return { inputs = inputs, outputs = outputs }
end

function Converter:get_info()
  local recipe = self:recipe()
  return rates.describe("Takes", recipe.inputs) .. rates.describe("Makes", recipe.outputs)
end

function Converter:on_start()
  self.conversion = self.part:process(self:recipe())
  local fixed = self.AlwaysActive
  self:set_ui("IsActivated", { label = self.ConverterName, visible = not fixed })
  self:set_ui("StartResourceConverter", { label = self.StartActionName, visible = not fixed })
  self:set_ui("StopResourceConverter", { label = self.StopActionName, visible = not fixed })
  controls.start(self)
end

function Converter:refresh()
  self.IsActivated = self.IsActivated or self.AlwaysActive
  self.conversion.running, self.conversion.level = self.IsActivated, self.EfficiencyBonus
end

function Converter:describe_state()
  if not (self.IsActivated and self.conversion and self.vessel.in_flight) then return "Inactive" end
  if self.conversion.achieved > 1 - 1e-9 then return "Running" end
  for name, input in pairs(self:recipe().inputs) do
    if input.rate > 0 and self.part:reachable(name, input.mode) == 0 then return "Short of " .. name end
  end
  return "Held back by its tanks"
end

controls.switch(Converter, "IsActivated", {
  on = { "Start", event = "StartResourceConverter", action = "StartResourceConverterAction" },
  off = { "Stop", event = "StopResourceConverter", action = "StopResourceConverterAction" },
  toggle = { "Start or stop", action = "ToggleResourceConverterAction" },
})

return Converter
