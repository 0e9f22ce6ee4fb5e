-- Thins the air as a climb straight up would, while the pilot stages. There is no drag.
--   crossfeed run examples/vessels/two_stage.toml --script examples/plans/ascent.lua --pilot auto

local GRAVITY, SCALE_HEIGHT, STEP = 9.81, 5600, 0.5
local height, speed = 0, 0

world.pressure = 1
while ship.thrust > 0 do
  if world.time % 20 == 0 then
    print(("%7.0f m  %5.0f m/s  %.3f atm  %3.0f kN"):format(height, speed, world.pressure, ship.thrust))
  end
  local spent = ship.delta_v_spent
  wait(STEP)
  speed = speed + ship.delta_v_spent - spent - GRAVITY * STEP
  height = math.max(height + speed * STEP, 0)
  world.pressure = math.exp(-height / SCALE_HEIGHT)
end
