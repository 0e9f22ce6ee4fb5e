local FuelLine = part_module {
  doc = "Lets its part's target reach whatever its part's parent reaches.",
}

function FuelLine:on_start(state)
  local from, to = self.part.parent, self.part.target
  if from and to then
    from:link(to)
  elseif state.scene == "flight" and world.time == 0 then
    -- Later on, it may simply have been cut.
    log.warn("this duct carries nothing: it needs both a parent and a `target`")
  end
end

return FuelLine
