local controls, rates = require("controls"), require("rates")

local Generator = part_module {
  doc = "Makes resources, from others or from nothing. What finds no room is lost.",
  fields = {
    inputs = rates.nodes("INPUT_RESOURCE", true),
    outputs = rates.nodes("OUTPUT_RESOURCE", true),
    isAlwaysActive = false,
    isThrottleControlled = false,
    generatorIsActive = controls.setting(false, { label = "Running" }),
    efficiency = {
      doc = "The share of its rates at which it runs now.",
      get = function(self) return self.generation and self.generation.pace or 0.0 end,
    },
  },
}

-- Mods give an output a negative rate to make a consumer of it.
local function recipe(self)
  local inputs, outputs = {}, {}
  for sign, list in pairs { [-1] = self.inputs, [1] = self.outputs } do
    for _, entry in ipairs(list) do
      local is_made = sign * entry.rate > 0
      local stream = rates.add(is_made and outputs or inputs, entry.name, math.abs(entry.rate), entry.resourceFlowMode)
      stream.dump = is_made or nil
    end
  end
  return { inputs = inputs, outputs = outputs, throttle = self.isThrottleControlled }
end

function Generator:get_info()
  local own = recipe(self)
  return rates.describe("Takes", own.inputs) .. rates.describe("Makes", own.outputs)
end

function Generator:on_start()
  self.generation = self.part:process(recipe(self))
  for _, name in ipairs(self.isAlwaysActive and { "generatorIsActive", "Activate", "Shutdown" } or {}) do
    self:set_ui(name, { visible = false })
  end
  controls.start(self)
end

function Generator:refresh()
  self.generation.running = self.generatorIsActive or self.isAlwaysActive
end

controls.switch(Generator, "generatorIsActive", {
  on = { "Activate generator", event = "Activate", action = "ActivateAction" },
  off = { "Shut generator down", event = "Shutdown", action = "ShutdownAction" },
  toggle = { "Toggle generator", action = "ToggleAction" },
})

return Generator
