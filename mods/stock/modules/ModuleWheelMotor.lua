local controls, rates = require("controls"), require("rates")

local Motor = part_module {
  doc = "Draws resources while the fore and aft control drives it.",
  fields = {
    resources = rates.nodes("RESOURCE"),
    idleDrain = { default = 0, min = 0, doc = "The share of its rates that it draws at rest." },
    motorEnabled = controls.setting(true, { label = "Motor" }),
    driveLimiter = controls.percent("Drive limiter"),
  },
}

function Motor:on_start()
  self.draw = self.part:process { inputs = rates.inputs(self.resources) }
  controls.start(self, "controls", "docked")
end

function Motor.axes()
  return { z = true }
end

function Motor:refresh()
  local drive = controls.deflection(self.vessel, self:axes()) * self.driveLimiter / 100
  self.draw.running, self.draw.level = self.motorEnabled, math.max(drive, self.idleDrain)
end

controls.switch(Motor, "motorEnabled", {
  on = { "Enable motor", action = "MotorEnable" },
  off = { "Disable motor", action = "MotorDisable" },
  toggle = { "Toggle motor", action = "MotorToggle" },
})

return Motor
