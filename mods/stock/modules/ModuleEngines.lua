-- An engine is one process: the host burns its propellants and works out its thrust.

local controls, rates = require("controls"), require("rates")

local function of_burn(property)
  return function(self) return self.burn and self.burn[property] or 0.0 end
end

local Engine = part_module {
  doc = "Burns propellants for thrust.",
  fields = {
    engineID = { default = "Engine", doc = "Tells a part's engines apart." },
    maxThrust = { default = 215, min = 0, units = "kN", doc = "In vacuum." },
    minThrust = { default = 0, min = 0, units = "kN", doc = "In vacuum, at no throttle." },
    atmosphereCurve = { type = "curve", required = true, doc = "Isp in seconds, by pressure." },
    propellants = rates.propellant_nodes(true),
    ignitionThreshold = { default = 0.1, min = 0, doc = "With a smaller share of its flow, it flames out." },
    throttleLocked = { default = false, doc = "Burns at full throttle, as a solid motor does." },
    allowShutdown = true,
    allowRestart = { default = true, doc = "It can be lit again after a shutdown." },
    useThrustCurve = false,
    thrustCurve = { type = "curve", doc = "Scales the flow, by the share of its propellant that is left." },
    useEngineResponseTime = { default = false, doc = "It follows the throttle with a lag." },
    engineAccelerationSpeed = { default = 0, min = 0, units = "/s", doc = "0 is no lag." },
    engineDecelerationSpeed = { default = 0, min = 0, units = "/s", doc = "0 is no lag." },
    atmChangeFlow = { default = false, doc = "The flow depends on the air's density." },
    useAtmCurve = false,
    atmCurve = { type = "curve", doc = "Scales the flow, by relative density." },
    useVelCurve = false,
    velCurve = { type = "curve", doc = "Scales the flow, by Mach number." },

    thrustPercentage = controls.percent("Thrust limiter"),
    independentThrottle = controls.setting(false, { label = "Own throttle" }),
    independentThrottlePercentage = controls.setting(0, { min = 0, max = 100, units = "%", label = "Own throttle at" }),
    EngineIgnited = {
      default = false, persistent = true,
      on_change = function(self) self:set_lit(self.EngineIgnited) end,
    },
    engineShutdown = { default = false, persistent = true, visible = false },
    spooledTo = { type = "number", min = 0, visible = false, doc = "The `currentThrottle` that a save recorded." },
    currentThrottle = { get = of_burn("response"), doc = "The share of full flow that it has spooled up to." },
    flameout = {
      type = "boolean",
      get = function(self) return self.burn ~= nil and self.burn.stalled end,
    },
    finalThrust = { units = "kN", get = of_burn("thrust") },
    realIsp = {
      units = "s",
      get = function(self) return self.atmosphereCurve:evaluate(world.pressure) end,
    },
  },
}

local function full_flow(self)
  return rates.propellants(self.propellants, self.maxThrust, self.atmosphereCurve)
end

-- The share of full flow that it burns at no throttle, and at full throttle.
local function throttle_response(self)
  local least = self.maxThrust > 0 and self.minThrust / self.maxThrust or 0
  local function at(throttle) return least + (1 - least) * throttle * self.thrustPercentage / 100 end
  local fixed = self.throttleLocked and 1 or self.independentThrottle and self.independentThrottlePercentage / 100
  return { min = at(fixed or 0), max = at(fixed or 1) }
end

function Engine:get_info()
  local vacuum, sea = self.atmosphereCurve:evaluate(0), self.atmosphereCurve:evaluate(1)
  return string.format("%g kN in vacuum. Isp %g s in vacuum, %g s at 1 atm.", self.maxThrust, vacuum, sea)
end

function Engine:on_start(state)
  self.burn = self.part:process {
    inputs = full_flow(self),
    thrust = self.maxThrust,
    isp = self.atmosphereCurve,
    throttle = throttle_response(self),
    lag = self.useEngineResponseTime and {
      up = self.engineAccelerationSpeed,
      down = self.engineDecelerationSpeed,
      from = (state.away or 0) == 0 and self.spooledTo or nil,
    } or nil,
    by_density = self.atmChangeFlow and (self.useAtmCurve and self.atmCurve or true) or nil,
    by_mach = self.useVelCurve and self.velCurve or nil,
    by_remaining = self.useThrustCurve and self.thrustCurve or nil,
    -- An engine with nothing to burn is out, whatever its threshold.
    min_achieved = math.max(self.ignitionThreshold, 1e-9),
    staged = true,
    running = self.EngineIgnited,
  }
  self.spooledTo = nil
  if self.throttleLocked then
    self:set_ui("independentThrottle", { visible = false })
    self:set_ui("independentThrottlePercentage", { visible = false })
  end
  for _, event in ipairs(self.atmChangeFlow and { "environment", "intake_opened" } or {}) do
    self:subscribe(event, "retry")
  end
  controls.start(self)
end

-- Intakes seldom store a second of full flow, so a jet that waited for that would never relight.
function Engine:retry(event)
  if (event.vessel or self.vessel) ~= self.vessel or not self.flameout then return end
  self.burn.running = false
  -- Once the host has seen it at rest, it starts afresh.
  self.burn.running = not self.flameout
end

function Engine:on_save(node)
  if self.useEngineResponseTime then node:set("spooledTo", self.currentThrottle) end
end

function Engine:refresh()
  self.burn.throttle = throttle_response(self)
end

function Engine:set_lit(lit)
  self.EngineIgnited = lit
  if self.burn then self.burn.running = lit end
end

function Engine:on_active()
  self:Activate()
end

function Engine:on_process(burn)
  if burn.stalled and self.mode_switch then self.mode_switch:engine_flamed_out() end
end

Engine:event("Activate", { label = "Activate engine", scene = "flight" }, function(self)
  self.engineShutdown = self.engineShutdown and not self.allowRestart
  self:set_lit(not self.engineShutdown)
end)

Engine:event("Shutdown", { label = "Shut engine down", scene = "flight" }, function(self)
  if not (self.allowShutdown and self.EngineIgnited) then return end
  self.engineShutdown = true
  self:set_lit(false)
end)

Engine:action("ActivateAction", { label = "Activate engine" }, function(self) self:Activate() end)
Engine:action("ShutdownAction", { label = "Shut engine down" }, function(self) self:Shutdown() end)
Engine:action("OnAction", { label = "Toggle engine" }, function(self)
  if self.EngineIgnited then self:Shutdown() else self:Activate() end
end)
controls.switch(Engine, "independentThrottle", { toggle = { "Toggle own throttle", action = "ToggleThrottle" } })

return Engine
