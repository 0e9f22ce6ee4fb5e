test("every part flies with no fault", function()
  local parts = world:configs("PART")
  assert(#parts > 0)
  for _, node in ipairs(parts) do
    local ship = launch { part = { { name = node:value("name"), stage = 0 } } }
    ship.throttle = 1
    ship:stage()
    wait(0.1)
    ship:remove()
  end
end)

test("the asparagus drains its outer tanks first", function()
  local ship = launch("vessels/asparagus.toml")
  ship.throttle = 1
  ship:stage()
  wait(10)
  local function fuel(id) return ship:part(id):tank("LiquidFuel").amount end
  assert_equal({ fuel("coreTank"), fuel("innerTank"), fuel("innerTank#2") }, { 360, 360, 360 })
  assert(fuel("outerTank") < 360)
  assert_near(fuel("outerTank#2"), fuel("outerTank"))
end)
