local controls = require("controls")

local SEA_LEVEL_DENSITY = 1.225
local SPEED_OF_SOUND = 340

local Intake = part_module {
  doc = "Takes in air, by its density and the vessel's speed.",
  fields = {
    resourceName = { type = "resource", required = true },
    area = { default = 0.01, min = 0 },
    intakeSpeed = { default = 10, min = 0, units = "m/s", doc = "The speed of the air that it sucks in at rest." },
    machCurve = { type = "curve", default = 1, doc = "Scales the flow, by Mach number." },
    underwaterOnly = { default = false, doc = "There is no water, so it takes in nothing." },
    intakeEnabled = controls.setting(true, { label = "Open" }),
    airFlow = { units = "/s", get = function(self) return self.intake and self.intake.pace * self.rate or 0.0 end },
  },
}

function Intake:on_start()
  local density = world:density_of(self.resourceName)
  if density <= 0 then error(self.resourceName .. " has no mass, so no volume of air gives a number of units") end
  self.rate = self.area * SEA_LEVEL_DENSITY / density
  self.intake = self.part:process {
    outputs = { [self.resourceName] = { rate = self.rate, dump = true } },
    by_density = true,
    by_mach = self.machCurve,
  }
  controls.start(self, "environment")
end

function Intake:refresh()
  local is_open = self.intakeEnabled and not self.underwaterOnly
  if is_open and not self.intake.running then world:publish("intake_opened", { vessel = self.vessel }) end
  self.intake.running = is_open
  self.intake.level = self.intakeSpeed + SPEED_OF_SOUND * world.mach
end

controls.switch(Intake, "intakeEnabled", {
  on = { "Open intake", event = "Activate" },
  off = { "Close intake", event = "Deactivate" },
  toggle = { "Toggle intake", action = "ToggleAction" },
})

return Intake
