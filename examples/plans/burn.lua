-- Burns for 1,000 m/s, and eases off near the end so as not to overshoot.
--   crossfeed run examples/vessels/hopper.toml --script examples/plans/burn.lua

local GOAL = 1000

local function burn_until(delta_v, throttle)
  ship.throttle = throttle
  wait_until(function() return ship.delta_v_spent >= delta_v or ship.thrust == 0 end)
end

ship:stage()
burn_until(GOAL - 10, 1)
burn_until(GOAL, 0.05)
ship.throttle = 0

print(("%.1f m/s spent, and %.1f LiquidFuel left"):format(ship.delta_v_spent, ship:amount("LiquidFuel")))
