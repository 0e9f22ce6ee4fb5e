local Motor = part_module {
  doc = "A wheel motor that also works to turn the vessel.",
  extends = "ModuleWheelMotor",
}

function Motor.axes()
  return { z = true, yaw = true }
end

return Motor
