local controls, rates = require("controls"), require("rates")

local Generator = part_module {
  doc = "Makes resources, from others or from nothing. What finds no room is lost.",
  fields = {
    inputs = rates.nodes("INPUT_RESOURCE"),
    outputs = rates.nodes("OUTPUT_RESOURCE"),
    isAlwaysActive = false,
    isThrottleControlled = false,
    generatorIsActive = controls.setting(false, { label = "Running" }),
    efficiency = {
      doc = "The share of its rates at which it runs now.",
      get = function(self) return self.generation and self.generation.pace or 0.0 end,
    },
  },
}

function Generator:get_info()
  return rates.describe("Takes", rates.inputs(self.inputs)) .. rates.describe("Makes", rates.inputs(self.outputs))
end

function Generator:on_start()
  self.generation = self.part:process {
    inputs = rates.inputs(self.inputs), outputs = rates.outputs(self.outputs), throttle = self.isThrottleControlled,
  }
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
