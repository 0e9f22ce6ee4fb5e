local controls, rates = require("controls"), require("rates")

local SAS_ONLY = 1

local Wheel = part_module {
  doc = "Draws resources for each axis that the controls turn the vessel about.",
  fields = {
    resources = rates.nodes("RESOURCE"),
    PitchTorque = { default = 5, units = "kN·m" },
    YawTorque = { default = 5, units = "kN·m" },
    RollTorque = { default = 5, units = "kN·m" },
    WheelState = controls.setting("Active", { choices = { "Active", "Disabled", "Broken" }, tweakable = false }),
    authorityLimiter = controls.percent("Authority"),
    actuatorModeCycle = controls.setting(0, {
      type = "integer", min = 0, max = 2, label = "Mode", doc = "Normal, SAS only, or pilot only.",
    }),
  },
}

function Wheel:on_start()
  self.draw = self.part:process { inputs = rates.inputs(self.resources), level = 0 }
  controls.start(self, "controls", "docked")
end

function Wheel:refresh()
  local axes = { pitch = self.PitchTorque ~= 0, yaw = self.YawTorque ~= 0, roll = self.RollTorque ~= 0 }
  self.draw.running = self.WheelState == "Active" and self.actuatorModeCycle ~= SAS_ONLY
  self.draw.level = controls.deflection(self.vessel, axes, true) * self.authorityLimiter / 100
end

local function set_active(self, active)
  if self.WheelState ~= "Broken" then self.WheelState = active and "Active" or "Disabled" end
  self:refresh()
end

local function toggle(self)
  set_active(self, self.WheelState ~= "Active")
end

Wheel:event("OnToggle", { label = "Toggle torque" }, toggle)
Wheel:action("Toggle", { label = "Toggle torque" }, toggle)
Wheel:action("Activate", { label = "Activate wheel" }, function(self) set_active(self, true) end)
Wheel:action("Deactivate", { label = "Deactivate wheel" }, function(self) set_active(self, false) end)
Wheel:action("CycleAction", { label = "Next mode" }, function(self)
  self.actuatorModeCycle = (self.actuatorModeCycle + 1) % 3
  self:refresh()
end)

return Wheel
