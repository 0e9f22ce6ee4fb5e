local controls, rates = require("controls"), require("rates")

local Radiator = part_module {
  doc = "Draws resources while it cools. There is no heat for it to move.",
  fields = {
    resources = rates.nodes("RESOURCE"),
    IsCooling = controls.setting(false, { label = "Cooling" }),
  },
}

function Radiator:on_start()
  self.draw = self.part:process { inputs = rates.inputs(self.resources) }
  controls.start(self)
end

function Radiator:refresh()
  self.draw.running = self.IsCooling
end

controls.switch(Radiator, "IsCooling", {
  on = { "Activate radiator", event = "Activate", action = "ActivateAction" },
  off = { "Shut radiator down", event = "Shutdown", action = "ShutdownAction" },
  toggle = { "Toggle radiator", action = "ToggleRadiatorAction" },
})

return Radiator
