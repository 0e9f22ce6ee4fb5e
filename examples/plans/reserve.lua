-- Locks the core's tanks, flies on the side tanks alone, and drops them before opening the reserve.
--   crossfeed run examples/vessels/drop_tanks.toml --script examples/plans/reserve.lua

local engine = ship:part("engine"):module("ModuleEngines")

local function lock_core(locked)
  for _, tank in ipairs(ship:part("core").tanks) do tank.locked = locked end
end

lock_core(true)
ship.throttle = 1
ship:stage()
wait_until(function() return engine.flameout end)
print(("The side tanks gave %.0f m/s"):format(ship.delta_v_spent))

ship:stage()
wait(60)
lock_core(false)
wait(1)
assert(not engine.flameout, "the engine should relight on the reserve")
