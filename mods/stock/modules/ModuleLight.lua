-- The designer's values come from the config and bound the player's, which a save keeps.
-- Blinking and dimming are worked out from the clock when read, so a light needs no ticks.

local controls, rates = require("controls"), require("rates")
local setting = controls.setting

-- A light this close to its goal has got there.
local SETTLED = 0.001

local function since_switch(self)
  local known = self.switchedAt >= 0 and self.switchedAt <= world.time
  return known and world.time - self.switchedAt or nil
end

-- How far it has brightened, from 0 to 1.
local function glow(self, on)
  local goal, seconds = on and 1.0 or 0.0, since_switch(self)
  local speed = on and self.lightBrightenSpeed or self.lightDimSpeed
  if not (self.useAnimationDim and seconds and speed > 0) then return goal end
  local gap = (self.switchedFrom - goal) * math.exp(-speed * seconds)
  return math.abs(gap) < SETTLED and goal or goal + gap
end

local function brightness(self)
  local blinks = self.isOn and self.isBlinking and self.blinkRate > 0
  if blinks and ((since_switch(self) or world.time) / self.blinkRate + 1e-9) % 2 >= 1 then return 0.0 end
  return glow(self, self.isOn) * (self.vessel.in_flight and controls.supplied(self.draw) or 1.0)
end

local function channel(label)
  return setting(1, { min = 0, max = 1, step = 0.005, label = label })
end

local Light = part_module {
  doc = "A lamp that the player can switch, colour, blink and aim, and that draws power while it is on.",
  fields = {
    -- The designer's values.
    useResources = { default = false, doc = "It draws power, and is dark without." },
    resourceName = { default = "ElectricCharge", doc = "What it draws." },
    resourceAmount = { default = 0.01, min = 0, units = "/s" },
    resources = rates.nodes("RESOURCE"),
    useAnimationDim = { default = false, doc = "It fades in and out." },
    lightBrightenSpeed = { default = 0.3, min = 0, units = "/s" },
    lightDimSpeed = { default = 0.8, min = 0, units = "/s" },
    canBlink = false,
    blinkMin = { default = 0.2, min = 0, units = "s" },
    blinkMax = { default = 2, min = 0, units = "s" },
    canPitch = false,
    pitchMin = { default = -90, units = "°" },
    pitchMax = { default = 90, units = "°" },
    canRotate = false,
    rotateMin = { default = 0, units = "°" },
    rotateMax = { default = 360, units = "°" },

    -- The player's.
    isOn = setting(false, { label = "On" }),
    lightR = channel("Red"),
    lightG = channel("Green"),
    lightB = channel("Blue"),
    isBlinking = setting(false, { label = "Blink" }),
    blinkRate = setting(1, { units = "s", step = 0.1, label = "Blink period", doc = "Lit so long, then dark." }),
    pitchAngle = setting(0, { units = "°", step = 1, label = "Pitch" }),
    rotationAngle = setting(0, { units = "°", step = 1, label = "Rotation" }),

    switchedAt = { default = -1, persistent = true, visible = false },
    switchedFrom = { default = 0, persistent = true, visible = false },
    brightness = { get = brightness, doc = "From 0 to 1, with blinking, dimming and the power that it gets." },
    powerUsage = {
      units = "/s",
      get = function(self) return self.draw and self.draw.pace * (self.draw.inputs[self.resourceName] or 0) or 0.0 end,
    },
  },
}

local function inputs(self)
  if #self.resources > 0 then return rates.inputs(self.resources) end
  return self.useResources and { [self.resourceName] = { rate = self.resourceAmount } } or {}
end

-- Binds one of the player's values to the designer's limits.
local function limit(self, field, allowed, one, other)
  local min, max = math.min(one, other), math.max(one, other)
  self[field] = math.max(min, math.min(self[field], max))
  self:set_ui(field, { min = min, max = max, visible = allowed })
end

function Light:get_info()
  return rates.describe("Draws", inputs(self))
end

function Light:on_start()
  limit(self, "blinkRate", self.canBlink, self.blinkMin, self.blinkMax)
  limit(self, "pitchAngle", self.canPitch, self.canPitch and self.pitchMin or 0, self.canPitch and self.pitchMax or 0)
  limit(self, "rotationAngle", self.canRotate, self.canRotate and self.rotateMin or 0,
    self.canRotate and self.rotateMax or 0)
  self:set_ui("isBlinking", { visible = self.canBlink })
  self.draw = self.part:process { inputs = inputs(self), running = self.isOn }
  controls.start(self)
end

function Light:refresh()
  self.isBlinking = self.isBlinking and self.canBlink
  if self.draw.running == self.isOn then return end
  self.draw.running = self.isOn
  if self.vessel.in_flight then self.switchedFrom, self.switchedAt = glow(self, not self.isOn), world.time end
end

controls.switch(Light, "isOn", {
  on = { "Turn light on", event = "LightsOn", action = "LightOnAction" },
  off = { "Turn light off", event = "LightsOff", action = "LightOffAction" },
})
controls.switch(Light, "isBlinking", { toggle = { "Toggle blinking", action = "ToggleBlinkAction" } })

-- It follows its group, so that one key leaves every light of the vessel alike.
Light:action("ToggleLightAction", { label = "Toggle light", group = "Light" }, function(self, on)
  if on == nil then on = not self.isOn end
  self.isOn = on
  self:refresh()
end)

return Light
