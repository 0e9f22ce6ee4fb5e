local controls, rates = require("controls"), require("rates")
local setting = controls.setting

local function isp(self)
  return self.atmosphereCurve:evaluate(world.pressure)
end

local function full_thrust(self)
  return self.thrusterPower * isp(self) / self.atmosphereCurve:evaluate(0)
end

local RCS = part_module {
  doc = "A thruster that answers the vessel's controls while the RCS group is on.",
  fields = {
    thrusterPower = { default = 1, min = 0, units = "kN", doc = "In vacuum." },
    atmosphereCurve = { type = "curve", required = true, doc = "Isp in seconds, by pressure." },
    resourceName = { default = "MonoPropellant", doc = "What it burns if it has no PROPELLANT." },
    resourceFlowMode = { type = "flow_mode" },
    propellants = rates.propellant_nodes(false),
    fullThrustMin = { default = 0.2, min = 0, doc = "The input from which `fullThrust` applies." },

    rcsEnabled = setting(true, { label = "Enabled" }),
    thrustPercentage = controls.percent("Thrust limiter"),
    enablePitch = setting(true, { label = "Pitch" }),
    enableYaw = setting(true, { label = "Yaw" }),
    enableRoll = setting(true, { label = "Roll" }),
    enableX = setting(true, { label = "Port and starboard" }),
    enableY = setting(true, { label = "Dorsal and ventral" }),
    enableZ = setting(true, { label = "Fore and aft" }),
    useThrottle = setting(false, { label = "Fore by throttle", doc = "It then counts as an engine." }),
    fullThrust = setting(false, { label = "Always full action" }),

    realIsp = { units = "s", get = isp },
    finalThrust = {
      units = "kN",
      get = function(self)
        local pace = (self.steering and self.steering.pace or 0) + (self.ahead and self.ahead.pace or 0)
        return pace > 0 and pace * full_thrust(self) or 0.0
      end,
    },
  },
}

local function full_flow(self)
  local own = { { name = self.resourceName, ratio = 1, resourceFlowMode = self.resourceFlowMode } }
  return rates.propellants(#self.propellants > 0 and self.propellants or own, self.thrusterPower, self.atmosphereCurve)
end

function RCS:on_start()
  self.steering = self.part:process { inputs = full_flow(self), level = 0 }
  controls.start(self, "controls", "group", "docked")
end

function RCS:on_active()
  self:refresh()
end

function RCS:refresh()
  local part = self.part
  local waits_for_stage = self.stagingEnabled and part.stage and not part.activated
  local armed = self.rcsEnabled and not waits_for_stage and self.vessel:group("RCS")
  local limit = armed and self.thrustPercentage / 100 or 0
  local input = controls.deflection(self.vessel, {
    pitch = self.enablePitch, yaw = self.enableYaw, roll = self.enableRoll,
    x = self.enableX, y = self.enableY, z = self.enableZ,
  })
  self.steering.level = limit * (self.fullThrust and input > 0 and input >= self.fullThrustMin and 1 or input)
  if self.useThrottle and not self.ahead then
    self.ahead = part:process {
      inputs = full_flow(self), thrust = self.thrusterPower, isp = self.atmosphereCurve, throttle = true,
    }
  end
  if self.ahead then self.ahead.level = self.useThrottle and self.enableZ and limit or 0 end
end

controls.switch(RCS, "rcsEnabled", { toggle = { "Toggle thruster", action = "ToggleAction" } })

return RCS
