local Decoupler = part_module {
  doc = "Cuts one of its part's joints, or all of them, when its stage fires.",
  fields = {
    explosiveNodeID = { default = "top", doc = "The node that lets go; `srf` is the surface joint." },
    isOmniDecoupler = { default = false, doc = "Every joint lets go." },
    isDecoupled = { default = false, persistent = true },
  },
}

local function node_to_cut(self)
  return not self.isOmniDecoupler and self.explosiveNodeID or nil
end

function Decoupler:on_start()
  if not self.isDecoupled then self.part:separate_on_stage(node_to_cut(self)) end
end

function Decoupler:on_active()
  self.isDecoupled = true
end

Decoupler:event("Decouple", { scene = "flight" }, function(self)
  self.isDecoupled = true
  self.part:separate(node_to_cut(self))
end)

Decoupler:action("DecoupleAction", { label = "Decouple" }, function(self) self:Decouple() end)

return Decoupler
