-- Each test has a fresh world. Paths start from the mod's folder.

test("it charges its battery once its stage has fired", function()
  local ship = launch("vessels/dynamo.toml")
  wait(5)
  assert_equal(ship:amount("ElectricCharge"), 0)
  ship:stage()
  wait(10)
  assert_near(ship:amount("ElectricCharge"), 20)
  assert_near(ship:part("dynamo"):module("__Name__Dynamo").delivered, 20)
end)
