-- An engine is one process: the host burns its propellants and works out its thrust.

local G0 = 9.80665

-- With `atmChangeFlow` and no curve, the flow is in proportion to the air's density.
local PROPORTIONAL = { { 0, 0 }, { 1000, 1000 } }

-- The part of full flow that the engine burns at no throttle, and at full throttle.
local function throttle_response(self)
  local least = self.maxThrust > 0 and self.minThrust / self.maxThrust or 0
  local most = least + (1 - least) * self.thrustPercentage / 100
  return { min = self.throttleLocked and most or least, max = most }
end

local Engine = part_module {
  doc = "Burns propellants for thrust.",
  fields = {
    engineID = { default = "Engine", doc = "Tells a part's engines apart." },
    maxThrust = { default = 215, min = 0, units = "kN", doc = "In vacuum." },
    minThrust = { default = 0, min = 0, units = "kN", doc = "In vacuum, at no throttle." },
    atmosphereCurve = { type = "curve", required = true, doc = "Isp in seconds, by pressure." },
    propellants = {
      nodes = "PROPELLANT",
      required = true,
      fields = {
        name = { type = "resource", required = true },
        ratio = { default = 1, min = 0, doc = "By units." },
        ignoreForIsp = { default = false, doc = "Drawn, but no part of the mass flow." },
        resourceFlowMode = { type = "flow_mode" },
      },
    },
    ignitionThreshold = { default = 0.1, min = 0, doc = "With a smaller share of its flow, it flames out." },
    throttleLocked = { default = false, doc = "Burns at full throttle, as a solid motor does." },
    allowShutdown = true,
    atmChangeFlow = { default = false, doc = "The flow depends on the air's density." },
    useAtmCurve = false,
    atmCurve = { type = "curve", doc = "Scales the flow, by relative density." },
    useVelCurve = false,
    velCurve = { type = "curve", doc = "Scales the flow, by Mach number." },

    thrustPercentage = {
      default = 100, min = 0, max = 100, units = "%", persistent = true, tweakable = true,
      doc = "The thrust limiter.",
      on_change = function(self)
        if self.burn then self.burn.throttle = throttle_response(self) end
      end,
    },
    EngineIgnited = {
      default = false, persistent = true,
      on_change = function(self) self:set_lit(self.EngineIgnited) end,
    },
    flameout = {
      type = "boolean",
      get = function(self) return self.burn ~= nil and self.burn.stalled end,
    },
    finalThrust = {
      units = "kN",
      get = function(self) return self.burn and self.burn.thrust or 0.0 end,
    },
    realIsp = {
      units = "s",
      get = function(self) return self.atmosphereCurve:evaluate(world.pressure) end,
    },
  },
}

-- Units a second of each propellant, at full flow.
local function full_flow(self)
  local vacuum_isp, density = self.atmosphereCurve:evaluate(0), 0
  for _, propellant in ipairs(self.propellants) do
    if not propellant.ignoreForIsp then density = density + propellant.ratio * world:density_of(propellant.name) end
  end
  if vacuum_isp <= 0 then error("its atmosphereCurve gives no Isp in vacuum") end
  if density <= 0 then error("its propellants have no mass, so no flow gives its thrust") end
  local units, inputs = self.maxThrust / (vacuum_isp * G0) / density, {}
  for _, propellant in ipairs(self.propellants) do
    local input = inputs[propellant.name] or { rate = 0, mode = propellant.resourceFlowMode }
    input.rate = input.rate + propellant.ratio * units
    inputs[propellant.name] = input
  end
  return inputs
end

function Engine:on_start()
  self.burn = self.part:process {
    inputs = full_flow(self),
    thrust = self.maxThrust,
    isp = self.atmosphereCurve,
    throttle = throttle_response(self),
    by_density = self.atmChangeFlow and (self.useAtmCurve and self.atmCurve or PROPORTIONAL) or nil,
    by_mach = self.useVelCurve and self.velCurve or nil,
    -- An engine with nothing to burn is out, whatever its threshold.
    min_achieved = math.max(self.ignitionThreshold, 1e-9),
    staged = true,
    running = self.EngineIgnited,
  }
end

function Engine:set_lit(lit)
  self.EngineIgnited = lit
  if self.burn then self.burn.running = lit end
end

function Engine:on_active()
  self:set_lit(true)
end

function Engine:on_process(burn)
  if burn.stalled and self.mode_switch then self.mode_switch:engine_flamed_out() end
end

Engine:event("Activate", function(self) self:set_lit(true) end)

Engine:event("Shutdown", function(self)
  if self.allowShutdown then self:set_lit(false) end
end)

return Engine
