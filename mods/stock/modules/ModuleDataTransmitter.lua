-- What is left to send falls at a steady rate between two changes of supply, so it is kept as an
-- amount at a time, and a timer marks its end.

local function data_left(self)
  return math.max(self.dataQueued - self.sendRate * math.max(world.time - self.queuedAt, 0), 0.0)
end

local Transmitter = part_module {
  doc = "Draws power while it sends data, and sends more slowly on less.",
  fields = {
    packetSize = { default = 2, min = 0, units = "Mit" },
    packetInterval = { default = 0.5, min = 0, units = "s" },
    packetResourceCost = { default = 10, min = 0 },
    requiredResource = { default = "ElectricCharge", doc = "What it draws." },
    dataQueued = { default = 0, min = 0, units = "Mit", persistent = true, visible = false },
    queuedAt = { default = 0, persistent = true, visible = false },
    sendRate = { default = 0, min = 0, persistent = true, visible = false },
    isSending = { default = false, persistent = true },
    dataLeft = { units = "Mit", get = data_left },
  },
}

local function packets_a_second(self)
  return 1 / math.max(self.packetInterval, 0.02)
end

function Transmitter:on_start(state)
  if self.sendRate > 0 then self.queuedAt = self.queuedAt + (state.away or 0) end
  self:refresh()
end

-- An unloaded vessel has no timer to end the transmission, so it waits.
function Transmitter:on_destroy()
  if self.draw then self.draw.running = false end
end

function Transmitter:refresh()
  local left = data_left(self)
  self.isSending = self.isSending and left > 0
  if self.timer then self.timer:cancel() end
  -- Most antennas never send, and should cost the solver nothing.
  if self.isSending and not self.draw then
    local rate = self.packetResourceCost * packets_a_second(self)
    self.draw = self.part:process { inputs = { [self.requiredResource] = rate } }
  end
  if self.draw then self.draw.running = self.isSending end
  local rate = self.draw and self.draw.pace * self.packetSize * packets_a_second(self) or 0
  if rate ~= self.sendRate then
    self.dataQueued, self.queuedAt, self.sendRate = left, rate > 0 and world.time or 0, rate
  end
  self.timer = rate > 0 and self:after(left / rate, "finish") or nil
end

Transmitter.on_process = Transmitter.refresh

function Transmitter:finish()
  self.dataQueued = 0
  self:refresh()
end

local function set_sending(self, sending)
  self.isSending = sending
  self:refresh()
end

-- There are no experiments, so a script or a module says how many Mits there are to send.
function Transmitter:Transmit(mits)
  self:refresh()
  self.dataQueued = self.dataQueued + math.max(mits, 0)
  set_sending(self, true)
end

Transmitter:event("StartTransmission", { label = "Transmit", scene = "flight" }, function(self)
  set_sending(self, true)
end)
Transmitter:event("StopTransmission", { label = "Stop transmitting", scene = "flight" }, function(self)
  set_sending(self, false)
end)
Transmitter:action("StartTransmissionAction", { label = "Transmit" }, Transmitter.StartTransmission)

return Transmitter
