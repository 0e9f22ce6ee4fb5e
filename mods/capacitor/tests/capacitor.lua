-- A full capacitor beside an empty battery of 500.
local function bench()
  local ship = launch { part = {
    { id = "battery", name = "battery1000", resources = { ElectricCharge = { amount = 0, capacity = 500 } } },
    { id = "capacitor", name = "capacitor800", parent = "battery" },
  } }
  return ship, ship:part("capacitor"):module("DischargeCapacitor")
end

test("what finds no room stays in the capacitor", function()
  local ship, capacitor = bench()
  capacitor:press("Discharge")
  wait(10)
  assert_near({ ship:amount("StoredCharge"), ship:amount("ElectricCharge") }, { 300, 500 })
  assert(capacitor.discharging)
end)

test("the limiter slows a discharge", function()
  local ship, capacitor = bench()
  capacitor:tweak("limiter", 25)
  ship:toggle_group("Abort")
  wait(10)
  assert_near(ship:amount("ElectricCharge"), 200)
end)

test("a discharge goes on through a reload, and ends when it is empty", function()
  local ship, capacitor = bench()
  ship:part("battery"):tank("ElectricCharge").capacity = 1000
  capacitor:press("Discharge")
  wait(5)
  reload()
  wait(6)
  assert_near(ship:amount("ElectricCharge"), 800)
  assert_equal(capacitor.discharging, false)
end)

test("the sprinter's stage discharges both capacitors", function()
  local ship = launch("vessels/sprinter.toml")
  ship.throttle = 1
  ship:stage()
  wait(30)
  assert_near(ship.thrust, 2)
  for _, id in ipairs { "capacitor", "capacitor#2" } do
    assert(ship:part(id):tank("StoredCharge").amount < 800, id)
  end
end)
