scenario("neither another scenario file's definitions nor a stray file's are loaded", function()
  for _, name in ipairs { "Private", "Unused" } do
    spawn("Hero"):give(name)
    expect(errors()[1]:find("no item '" .. name, 1, true) ~= nil, true)
  end
end)
